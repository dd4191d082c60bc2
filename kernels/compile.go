package kernels

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// defaultArch is the architecture that source is compiled for unless another is asked for.
const defaultArch = 90

// Compiler chooses how CUDA C++ becomes PTX.
type Compiler string

// The compilers.
const (
	// AnyCompiler is NVRTC, which is faster, or nvcc for what NVRTC does not
	// take, such as host code.
	AnyCompiler Compiler = ""
	NVRTC       Compiler = "nvrtc"
	Nvcc        Compiler = "nvcc"
)

// CompileOptions say how source is compiled. The zero value is a plain optimised build.
type CompileOptions struct {
	// Includes are folders, as for -I. Defines are NAME or NAME=VALUE, as for -D.
	Includes, Defines []string
	// Arch is 90 for sm_90, which is the default.
	Arch     int
	Compiler Compiler
	// Standard is a language version, such as "c++20" or "CL2.0".
	Standard string
	// FastMath trades accuracy for speed, and LineInfo keeps source lines in the PTX.
	FastMath, LineInfo bool
	// NVRTCFlags are given to NVRTC as they are, which must then take the source.
	NVRTCFlags []string
}

func (o CompileOptions) program(path string, data []byte) (toolchain.Program, error) {
	text, err := decodeText(path, data)
	return toolchain.Program{
		Path: path, Text: string(text), Includes: o.Includes, Defines: o.Defines,
		Arch: cmp.Or(o.Arch, defaultArch), Standard: o.Standard, FastMath: o.FastMath, LineInfo: o.LineInfo, NVRTCFlags: o.NVRTCFlags,
	}, err
}

// compiledName is what messages call the PTX of a source file, whose lines are not the source's.
func compiledName(path string) string { return filepath.Base(path) + " (as PTX)" }

func compileCUDA(ctx context.Context, path string, data []byte, name string, options CompileOptions) (*Kernel, error) {
	program, err := options.program(path, data)
	if err != nil {
		return nil, err
	}
	var instanceErr error
	if strings.HasSuffix(strings.TrimSpace(name), ">") {
		instantiating := program
		instantiating.Instance = name
		compiled, err := options.Compiler.compile(ctx, instantiating)
		if err == nil {
			return Parse(compiledName(path), []byte(compiled.PTX), compiled.Instance)
		}
		// The fault may be in the name or in the file. Compiling the file alone
		// tells which, and finds an instance that is named without its namespace.
		instanceErr = err
	}
	compiled, err := options.Compiler.compile(ctx, program)
	if err != nil {
		return nil, err
	}
	module, err := parseModule(compiledName(path), []byte(compiled.PTX))
	if err != nil {
		return nil, err
	}
	k, err := selectKernel(path, module, name)
	if err != nil && instanceErr != nil {
		return nil, instanceError(module, name, instanceErr)
	}
	return k, err
}

func instanceError(module *ptx.Module, name string, cause error) error {
	known := ""
	if entries := entryNames(module); len(entries) > 0 {
		known = "\nthe kernels that the file has already are:" + choices(entries)
	}
	return fault.Inputf("cannot instantiate %q: %w%s", name, cause, known)
}

// compile builds plain code, or relocatable code if the program needs it. Only a compiler can tell a launch from
// the device from one by the host, so plain code is tried first. If both fail, the second error is the one that
// has no complaint about the launches among it.
func (c Compiler) compile(ctx context.Context, program toolchain.Program) (toolchain.Compiled, error) {
	compiled, err := c.compileOnce(ctx, program)
	rejected := errors.As(err, new(*toolchain.CompileError))
	if rejected && mayLaunch(program) || err == nil && toolchain.DeclaresLaunch(compiled.PTX) {
		program.Relocatable = true
		return c.compileOnce(ctx, program)
	}
	return compiled, err
}

// mayLaunch is false for a program that cannot use the device runtime, itself or through a header.
func mayLaunch(program toolchain.Program) bool {
	text := program.Text + strings.Join(program.Defines, "\n")
	return strings.Contains(text, "<<<") || strings.Contains(text, "cuda") || strings.Contains(text, "include")
}

func (c Compiler) compileOnce(ctx context.Context, program toolchain.Program) (toolchain.Compiled, error) {
	if len(program.NVRTCFlags) > 0 {
		if c == Nvcc {
			return toolchain.Compiled{}, fault.Inputf("flags for NVRTC do not go with the compiler %s", Nvcc)
		}
		c = cmp.Or(c, NVRTC)
	}
	switch c {
	case NVRTC:
		return toolchain.CompileNVRTC(ctx, program)
	case Nvcc:
		return toolchain.CompileNvcc(ctx, program)
	case AnyCompiler:
		compiled, first := toolchain.CompileNVRTC(ctx, program)
		if first == nil {
			return compiled, nil
		}
		compiled, second := toolchain.CompileNvcc(ctx, program)
		var missing *toolchain.MissingError
		if !errors.As(second, &missing) {
			return compiled, second
		}
		if errors.As(first, new(*toolchain.CompileError)) {
			return compiled, fault.Inputf("%w\nif the file has host code, it needs nvcc, and %w", first, missing)
		}
		return compiled, first
	}
	return toolchain.Compiled{}, fault.Inputf("unknown compiler %q: use %s or %s", c, NVRTC, Nvcc)
}

func compileOpenCL(ctx context.Context, path string, data []byte, name string, options CompileOptions) (*Kernel, error) {
	program, err := options.program(path, data)
	if err != nil {
		return nil, err
	}
	if len(options.NVRTCFlags) > 0 {
		return nil, fault.Inputf("flags for NVRTC do not go with %s, which is OpenCL C", path)
	}
	compiled, err := toolchain.CompileOpenCL(ctx, program)
	if err != nil {
		return nil, err
	}
	module, err := parseModule(compiledName(path), []byte(compiled.PTX))
	if err != nil {
		return nil, err
	}
	return selectKernel(path, module, name)
}
