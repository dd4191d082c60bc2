package standin

import (
	"bytes"
	"context"
	"debug/elf"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"unsafe"

	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/internal/runtime/ccore"
)

//go:embed runtime
var runtimeSources embed.FS

// RuntimeObject returns the run-time for a link, compiled by a C or C++ compiler, or by the usual one if that is "".
func RuntimeObject(ctx context.Context, compiler string) ([]byte, error) {
	// A first build waits for this, and a launch spends its time in the driver, so more optimisation is not worth it.
	return toolchain.BuildC(ctx, compiler, []fs.FS{runtimeSources, ccore.Sources}, "coarsen_runtime.o", "-x", "c", "-std=gnu11", "-O1", "-fPIC", "-c", "runtime.c")
}

// weaken makes every definition of an object weak.
func weaken(object []byte) error {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	for i, s := range symbols {
		if elf.ST_BIND(s.Info) == elf.STB_GLOBAL && s.Section != elf.SHN_UNDEF {
			// Symbols leaves out the null symbol.
			at := file.SectionByType(elf.SHT_SYMTAB).Offset + uint64(i+1)*elf.Sym64Size + uint64(unsafe.Offsetof(elf.Sym64{}.Info))
			object[at] = elf.ST_INFO(elf.STB_WEAK, elf.ST_TYPE(s.Info))
		}
	}
	return err
}

// addRuntime links a weak copy of the run-time into each object that nvcc left, so that any linker will do.
func addRuntime(ctx context.Context, scratch string, steps steps) error {
	if steps.hostLTO {
		return nil
	}
	weak, err := RuntimeObject(ctx, steps.hostCompiler)
	if err == nil {
		err = weaken(weak)
	}
	if err != nil {
		return err
	}
	runtime := filepath.Join(scratch, "coarsen_runtime.o")
	if err := os.WriteFile(runtime, weak, 0o600); err != nil {
		return err
	}
	for _, object := range steps.objects {
		if info, err := os.Lstat(object); err != nil || !info.Mode().IsRegular() {
			continue
		}
		// An absolute path is never taken for a flag. An object need not end in .o, so it goes straight to the linker.
		if object, err = filepath.Abs(object); err != nil {
			return err
		}
		joined := object + ".coarsen"
		wrap := "-Wl," + wrapOptions(driverCallsOf(object)...)
		printed, err := exec.CommandContext(ctx, steps.hostCompiler, "-r", "-nostdlib", "-Xlinker", object, runtime, wrap, "-o", joined).CombinedOutput()
		if err == nil {
			err = os.Rename(joined, object)
		}
		if err != nil {
			_ = os.Remove(joined) // it may not exist
			return fmt.Errorf("%s -r: %w\n%s", steps.hostCompiler, err, printed)
		}
	}
	return nil
}
