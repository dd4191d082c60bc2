package standin

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"
)

// The calls that runtime.c wraps: those of CUDA's run-time, and those of its driver.
var (
	runtimeCalls = []string{
		"cudaLaunchKernel", "cudaLaunchKernel_ptsz", "__cudaLaunchKernel", "__cudaLaunchKernel_ptsz",
		"cudaLaunchKernelExC", "cudaLaunchKernelExC_ptsz", "cudaLaunchCooperativeKernel", "cudaLaunchCooperativeKernel_ptsz",
		"cudaFuncGetAttributes", "cudaFuncSetCacheConfig",
	}
	// A program that loads the driver itself may give these names to pointers, and would crash if they were wrapped.
	driverCalls = []string{"cuFuncSetCacheConfig", "cuKernelSetCacheConfig"}
)

// wrapOptions has the linker send the calls of CUDA's run-time, and some of the driver's, to runtime.c.
func wrapOptions(ofDriver ...string) string {
	return "--wrap=" + strings.Join(slices.Concat(runtimeCalls, ofDriver), ",--wrap=")
}

// LinkFlag is what a host compiler needs, beside the RuntimeObject, to link a program whose every launch can use variants.
func LinkFlag() string { return "-Wl," + wrapOptions() }

// driverCallsOf returns those of the driverCalls that an object calls as functions, or none if it cannot be read.
func driverCallsOf(object string) (called []string) {
	file, err := elf.Open(object)
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // it is only read
	symbols, _ := file.Symbols()
	for _, name := range driverCalls {
		// Symbols leaves out the null symbol.
		if index := 1 + slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name }); index > 0 && callsSymbol(file, uint32(index)) {
			called = append(called, name)
		}
	}
	return called
}

func callsSymbol(file *elf.File, symbol uint32) bool {
	calls := map[elf.Machine][]uint32{
		elf.EM_X86_64:  {uint32(elf.R_X86_64_PLT32)},
		elf.EM_AARCH64: {uint32(elf.R_AARCH64_CALL26), uint32(elf.R_AARCH64_JUMP26)},
	}[file.Machine]
	return slices.ContainsFunc(file.Sections, func(section *elf.Section) bool {
		if section.Type != elf.SHT_RELA { //nolint:misspell // it is ELF's name
			return false
		}
		relocations := make([]elf.Rela64, section.Size/uint64(binary.Size(elf.Rela64{})))
		return binary.Read(section.Open(), file.ByteOrder, relocations) == nil && slices.ContainsFunc(relocations, func(r elf.Rela64) bool {
			return elf.R_SYM64(r.Info) == symbol && slices.Contains(calls, elf.R_TYPE64(r.Info))
		})
	})
}
