package toolchain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/coarsen/coarsen/internal/fault"
)

// nvrtcLibrary holds the functions of a loaded NVRTC. Each returns 0 on success.
type nvrtcLibrary struct {
	path string

	version     func(major, minor *int32) int32
	archCount   func(count *int32) int32
	archs       func(archs *int32) int32
	errorString func(status int32) string
	create      func(program *uintptr, text, name string, headers int32, texts, names uintptr) int32
	destroy     func(program *uintptr) int32
	addName     func(program uintptr, expression string) int32
	compile     func(program uintptr, count int32, options **byte) int32
	loweredName func(program uintptr, expression string, name **byte) int32
	logSize     func(program uintptr, size *uint64) int32
	log         func(program uintptr, text *byte) int32
	ptxSize     func(program uintptr, size *uint64) int32
	ptx         func(program uintptr, text *byte) int32
}

// nvrtcLibraries maps a path to the func that opens it once.
var nvrtcLibraries sync.Map

func openNVRTC(path string) (*nvrtcLibrary, error) {
	open, _ := nvrtcLibraries.LoadOrStore(path, sync.OnceValues(func() (*nvrtcLibrary, error) {
		library, err := loadNVRTC(path)
		if err != nil {
			return nil, fault.Inputf("cannot load NVRTC from %s: %w; %s", path, err, NVRTC.Remedy())
		}
		return library, nil
	}))
	return open.(func() (*nvrtcLibrary, error))()
}

func loadNVRTC(path string) (*nvrtcLibrary, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	l := &nvrtcLibrary{path: path}
	for name, function := range map[string]any{
		"nvrtcVersion": &l.version, "nvrtcGetErrorString": &l.errorString,
		"nvrtcGetNumSupportedArchs": &l.archCount, "nvrtcGetSupportedArchs": &l.archs,
		"nvrtcCreateProgram": &l.create, "nvrtcDestroyProgram": &l.destroy,
		"nvrtcAddNameExpression": &l.addName, "nvrtcCompileProgram": &l.compile, "nvrtcGetLoweredName": &l.loweredName,
		"nvrtcGetProgramLogSize": &l.logSize, "nvrtcGetProgramLog": &l.log, "nvrtcGetPTXSize": &l.ptxSize, "nvrtcGetPTX": &l.ptx,
	} {
		symbol, err := purego.Dlsym(handle, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, symbol)
	}
	// NVRTC opens its built-ins by name, which finds them only if they are on the
	// loader's path or loaded already.
	builtins := filepath.Join(filepath.Dir(path), "libnvrtc-builtins.so."+l.versionText())
	if _, err := os.Stat(builtins); err == nil {
		if _, err := purego.Dlopen(builtins, purego.RTLD_NOW|purego.RTLD_LOCAL); err != nil {
			return nil, err
		}
	}
	keepingSignals(l.warmUp, unix.SIGINT, unix.SIGTERM, unix.SIGXFSZ)
	return l, nil
}

// warmUp makes the process's first compilation, the only one in which NVRTC puts in signal handlers of its own. It
// would put Go's back without their flags, after which Ctrl-C may crash the process.
// A bad option ends it early, before it starts the driver, which must not happen on a restricted thread.
func (l *nvrtcLibrary) warmUp() {
	_, _ = l.run(Program{Path: "empty.cu"}, []string{"--diag-error=999999"})
}

func (l *nvrtcLibrary) versionText() string {
	var major, minor int32
	l.version(&major, &minor)
	return fmt.Sprintf("%d.%d", major, minor)
}

func (l *nvrtcLibrary) architectures() (known []int) {
	var count int32
	l.archCount(&count)
	archs := make([]int32, count+1)
	l.archs(&archs[0])
	for _, arch := range archs[:count] {
		known = append(known, int(arch))
	}
	return known
}

// headerFlags returns -I flags for the toolkit's headers, which NVRTC does not look for.
func (l *nvrtcLibrary) headerFlags() []string {
	preferred, usual := prefixes()
	for _, folder := range under(append([]string{prefixOf(l.path)}, append(preferred, usual...)...), "include") {
		if _, err := os.Stat(filepath.Join(folder, "cuda_fp16.h")); err == nil {
			return []string{"-I" + folder, "-I" + filepath.Join(folder, "cccl")}
		}
	}
	return nil
}

// CompileNVRTC compiles CUDA C++ that has no host code. Source that does not
// compile gives a *CompileError.
func CompileNVRTC(ctx context.Context, p Program) (Compiled, error) {
	flags, err := p.preprocessorFlags()
	if err != nil {
		return Compiled{}, err
	}
	path, err := Find(NVRTC)
	if err != nil {
		return Compiled{}, err
	}
	library, err := openNVRTC(path)
	if err != nil {
		return Compiled{}, err
	}
	// A compilation cannot be interrupted, so a cancelled one is left to finish.
	var compiled Compiled
	done := make(chan error, 1)
	go func() {
		var err error
		compiled, err = forAnyGPU(p, func(p Program) (Compiled, error) {
			return library.run(p, slices.Concat(flags, p.cudaFlags(), library.headerFlags(), p.NVRTCFlags))
		}, library.architectures)
		done <- err
	}()
	select {
	case err := <-done:
		return compiled, err
	case <-ctx.Done():
		return Compiled{}, ctx.Err()
	}
}

func (l *nvrtcLibrary) run(p Program, flags []string) (Compiled, error) {
	var program uintptr
	if status := l.create(&program, p.Text+"\n", p.Path, 0, 0, 0); status != 0 {
		return Compiled{}, l.failure(status)
	}
	defer l.destroy(&program)
	if p.Instance != "" {
		if status := l.addName(program, p.Instance); status != 0 {
			return Compiled{}, l.failure(status)
		}
	}
	options := make([]*byte, len(flags))
	for i, flag := range flags {
		options[i] = &append([]byte(flag), 0)[0]
	}
	status := l.compile(program, int32(len(options)), &options[0])
	runtime.KeepAlive(options)
	if status != 0 {
		log, err := l.text(program, l.logSize, l.log)
		if err != nil || log == "" {
			return Compiled{}, l.failure(status)
		}
		return Compiled{}, fault.Input(&CompileError{Tool: NVRTC, File: p.Path, Log: log})
	}
	text, err := l.text(program, l.ptxSize, l.ptx)
	if err != nil || p.Instance == "" {
		return Compiled{PTX: text}, err
	}
	var name *byte
	if status := l.loweredName(program, p.Instance, &name); status != 0 {
		return Compiled{}, l.failure(status)
	}
	return Compiled{text, unix.BytePtrToString(name)}, nil
}

// text fetches a program's log or PTX.
func (l *nvrtcLibrary) text(program uintptr, size func(uintptr, *uint64) int32, get func(uintptr, *byte) int32) (string, error) {
	var n uint64
	if status := size(program, &n); status != 0 {
		return "", l.failure(status)
	}
	text := make([]byte, n+1)
	if status := get(program, &text[0]); status != 0 {
		return "", l.failure(status)
	}
	return strings.TrimRight(string(text), "\x00"), nil
}

func (l *nvrtcLibrary) failure(status int32) error {
	return fmt.Errorf("NVRTC failed: %s", l.errorString(status))
}
