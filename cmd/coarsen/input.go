package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/kernels"
)

const inputHelp = `FILE is a .ptx, .cu or .cl file, with --grid and --block as its author launches it,
or a workload file (.yaml, .json), which supplies them.`

// inputFlags name a kernel, its launch and a GPU.
type inputFlags struct {
	kernel, size string
	grid, block  parsed[kernels.Dim3]
	shared       parsed[int]
	cooperative  bool
	independent  parsed[bool]
	arguments    []string
	gpu          parsed[string]
	compile      kernels.CompileOptions
}

// input is what inputFlags name.
type input struct {
	kernel *kernels.Kernel
	launch kernels.Launch
	// scalars are the arguments that are known.
	scalars kernels.Scalars
	// files lists all that the kernel and its launch are read from.
	files func() []string
}

// suppliedByWorkload lists the flags for what a workload file says itself.
var suppliedByWorkload = []string{"kernel", "grid", "block", "shared", "cooperative", "arg", "include", "define", "std", "fast-math", "nvrtc-flag"}

func (f *inputFlags) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.kernel, "kernel", "", "the entry's or the C++ `NAME`, if there are several kernels")
	f.grid.define(cmd, "grid", "X[,Y[,Z]]", kernels.ParseDim3, "the author's grid, in blocks")
	f.block.define(cmd, "block", "X[,Y[,Z]]", kernels.ParseDim3, "the author's block, in threads")
	f.shared.define(cmd, "shared", "BYTES", atLeast(0), "the author's dynamic shared memory, which a kernel that uses any needs")
	flags.BoolVar(&f.cooperative, "cooperative", false, "the launch is cooperative")
	defineIndependentLaunches(cmd, &f.independent)
	flags.StringArrayVar(&f.arguments, "arg", nil, "a known argument, as `NAME=VALUE` or PLACE=VALUE; it may sharpen the prediction")
	flags.StringVar(&f.size, "size", "", "the `NAME` of a workload file's size (default: its reference size)")
	defineGPU(cmd, &f.gpu)
	flags.StringArrayVarP(&f.compile.Includes, "include", "I", nil, "search a `FOLDER` for headers")
	flags.StringArrayVarP(&f.compile.Defines, "define", "D", nil, "define a macro, as `NAME[=VALUE]`")
	flags.StringVar(&f.compile.Standard, "std", "", "the language `VERSION`, such as c++20 or CL2.0")
	flags.BoolVar(&f.compile.FastMath, "fast-math", false, "compile with fast math")
	flags.StringArrayVar(&f.compile.NVRTCFlags, "nvrtc-flag", nil, "give NVRTC a `FLAG`, as in --nvrtc-flag=--fmad=false; give it again for each")
}

func (f *inputFlags) load(cmd *cobra.Command, path string) (in input, err error) {
	if f.compile.Arch, err = target.Arch(f.gpu.value); err != nil {
		return in, err
	}
	if kernels.IsWorkloadFile(path) {
		return f.loadWorkload(cmd, path)
	}
	if f.size != "" {
		return in, fault.Inputf("--size picks a size of a workload file, and %s is not one: give --grid and --block", path)
	}
	if in.kernel, err = kernels.Load(cmd.Context(), path, f.kernel, f.compile); err != nil {
		return in, err
	}
	if !f.grid.given || !f.block.given {
		return in, fault.Inputf("%s needs its launch: give both --grid and --block, as in --grid 4096 --block 256", in.kernel.Name())
	}
	in.files = func() []string { return kernels.SourceFiles(path, f.compile) }
	in.launch = kernels.Launch{Grid: f.grid.value, Block: f.block.value, SharedBytes: uint32(f.shared.value), Cooperative: f.cooperative}
	in.launch.NoShared = f.shared.given && f.shared.value == 0
	in.launch.IndependentLaunches = f.independent.value && in.kernel.Launches()
	if err := in.kernel.CheckLaunch(in.launch); err != nil {
		return in, err
	}
	in.scalars, err = f.scalars(cmd, in, path)
	return in, err
}

// scalars reads --arg. A name that cannot be looked up is only a hint lost, and gets a warning.
func (f *inputFlags) scalars(cmd *cobra.Command, in input, path string) (kernels.Scalars, error) {
	if len(f.arguments) == 0 {
		return nil, nil
	}
	known, names := kernels.Scalars{}, kernels.ParameterNames(in.kernel, path)
	for _, assignment := range f.arguments {
		switch err := known.Set(in.kernel, names, assignment); {
		case errors.Is(err, kernels.ErrNoNames):
			warn(cmd, fmt.Sprintf("--arg %s is not used: %v", assignment, err))
		case err != nil:
			return nil, fmt.Errorf("--arg: %w", err)
		}
	}
	return known, nil
}

func (f *inputFlags) loadWorkload(cmd *cobra.Command, path string) (input, error) {
	for _, name := range suppliedByWorkload {
		if cmd.Flags().Changed(name) {
			return input{}, fault.Inputf("--%s does not go with a workload file: set it in %s, or give the kernel's own file", name, path)
		}
	}
	sizes, err := kernels.LoadWorkloads(path)
	if err != nil {
		return input{}, err
	}
	w, err := kernels.SelectSize(sizes, f.size)
	if err != nil {
		return input{}, err
	}
	k, err := w.Kernel(cmd.Context(), f.compile.Arch)
	if err != nil {
		return input{}, err
	}
	return input{k, independentIf(f.independent.value, w).For(k).Launch, w.Scalars(), w.Files}, nil
}

func warnIfSharedLeftOut(cmd *cobra.Command, in input) {
	if err := in.kernel.CheckShared(in.launch); err != nil {
		warn(cmd, err.Error())
	}
}
