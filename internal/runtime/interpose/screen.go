package interpose

import (
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// The registers in which NVIDIA's OpenCL describes a launch. The offsets of groups are 0 unless the
// driver runs the launch in parts, and the interposer leaves such a launch alone.
var (
	groupOffsets  = []string{"%envreg0", "%envreg1", "%envreg2"}
	globalOffsets = []string{"%envreg3", "%envreg4", "%envreg5"}
	groupCounts   = []string{"%envreg6", "%envreg7", "%envreg8"}
)

const (
	workDim = "%envreg9"
	// localAlign is the alignment that the engine gives each merged block's memory.
	localAlign = 128
	// mathTable starts the names of the math library's tables, which are never written.
	mathTable = "__cudart_"
)

// screen returns why a kernel cannot be moved into another program and enqueued with another range, or "".
func screen(k *ptx.Kernel, launch kernels.Launch, anyBlock bool) string {
	if !analysis.FromOpenCLDriver(k.Module()) {
		return "NVIDIA's OpenCL compiler did not write its PTX"
	}
	for _, p := range k.Entry().Params {
		if slices.Contains([]ptx.Type{"texref", "surfref", "samplerref"}, p.Type) {
			return "it takes an image or a sampler"
		}
		if p.PointsToShared() && p.Pointer.Align > localAlign {
			return "a __local argument is aligned to over 128 bytes"
		}
	}
	names := reached(k)
	if slices.Contains(names, "vprintf") {
		return "it calls printf"
	}
	for _, name := range names {
		if v := k.Module().Variable(name); v != nil && v.Space == ptx.Global && !strings.HasPrefix(name, mathTable) {
			return "it uses the program-scope variable " + name + ", of which a variant would have its own copy"
		}
		if strings.HasPrefix(name, "%envreg") && !slices.Contains(slices.Concat(groupOffsets, globalOffsets, groupCounts, []string{workDim}), name) {
			return "it reads " + name + ", whose meaning is not known"
		}
	}
	if (*kernels.Kernel)(k).CheckLaunch(launch) != nil {
		return "its work-group size or local memory is beyond the kernel's limits"
	}
	if anyBlock && seesItsGroup(k, launch) {
		return "the local size is null, and the result may depend on it"
	}
	return ""
}

func reads(k *ptx.Kernel, register string) bool { return slices.Contains(reached(k), register) }

// reached lists the kernel, and the functions, variables and special registers that it may come to use.
func reached(k *ptx.Kernel) []string {
	names := []string{k.Entry().Name}
	seen := map[string]bool{"": true, names[0]: true}
	add := func(name string) {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		if f := k.Module().Function(names[i]); f != nil {
			for in := range f.Instructions() {
				in.Inputs(func(o *ptx.Operand) { add(o.Name) })
				if in.Op == ptx.Call {
					add(in.Callee().Name)
				}
			}
		}
		if v := k.Module().Variable(names[i]); v != nil {
			for _, name := range v.Init.Symbols() {
				add(name)
			}
		}
	}
	return names
}

func seesItsGroup(k *ptx.Kernel, launch kernels.Launch) bool {
	plan, err := transform.Analyse((*kernels.Kernel)(k), launch)
	return err != nil || (*analysis.Kernel)(plan).SeesItsBlock()
}
