package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/cmd/coarsen/internal/settings"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/runtime/standin"
	"github.com/coarsen/coarsen/internal/text/onoff"
)

// buildSettings are flags that only the settings can set, since every argument is nvcc's.
type buildSettings struct {
	policyFlags
	gpu              parsed[string]
	include, exclude parsed[standin.Patterns]
	embedPTX         parsed[bool]
	log              parsed[standin.Log]
	effort           parsed[int]
	independent      parsed[bool]
}

func (s *buildSettings) define(cmd *cobra.Command) {
	cmd.DisableFlagParsing = true
	defineGPU(cmd, &s.gpu)
	s.definePolicy(cmd)
	s.include.defineSetting(cmd, "include", "", standin.ParsePatterns, "")
	s.exclude.defineSetting(cmd, "exclude", "", standin.ParsePatterns, "")
	s.independent.defineSetting(cmd, "independent-launches", "", onoff.Parse, "")
	s.embedPTX.defineSetting(cmd, "embed-ptx", "", onoff.Parse, "")
	s.log.defineSetting(cmd, "log", "", standin.ParseLog, "")
	s.effort.defineSetting(cmd, "effort", "", atLeast(1), "")
	cmd.InitDefaultHelpFlag()
	cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Hidden = true })
}

func (s *buildSettings) read(cmd *cobra.Command) (standin.Options, error) {
	if err := settings.Apply(cmd); err != nil {
		return standin.Options{}, err
	}
	policy, err := s.policy()
	return standin.Options{
		GPU: s.gpu.value, Policy: policy, Profiled: tuned.NamesProfile(s.tuned.text), Effort: s.effort.value,
		Include: s.include.value, Exclude: s.exclude.value, EmbedPTX: s.embedPTX.value, Log: s.log.value,
		IndependentLaunches: s.independent.value, Inputs: s.inputs(cmd),
	}, err
}

func (s *buildSettings) inputs(cmd *cobra.Command) standin.Inputs {
	in := standin.Inputs{Files: append(tuned.Files(s.tuned.text), s.launches.text, settings.File), ModelName: s.model}
	in.ModelFile, _ = splitModel(s.model)
	cmd.Flags().VisitAll(func(f *pflag.Flag) { in.Settings = append(in.Settings, f.Name+"="+f.Value.String()) })
	return in
}

func nvccCommand() *cobra.Command {
	var s buildSettings
	cmd := &cobra.Command{
		Use:   "nvcc NVCC-ARGUMENTS...",
		Short: "Stand in for nvcc, and build a program that launches faster variants of its kernels",
		Long: `Nvcc runs NVIDIA's nvcc with the same arguments, adds the predicted variants beside each kernel,
and links a small run-time that picks one at each launch. Messages and the exit status are nvcc's.

While building (these are also keys of ` + settings.File + `):
  COARSEN_GPU=NAME                the GPU to predict for
  COARSEN_MODEL=MODEL             the model
  COARSEN_LAUNCHES=FILE           prepare just the launches in this record
  COARSEN_TUNED=FILE              prepare just the winners in a profile of coarsen run, or add those of coarsen tune
  COARSEN_EFFORT=N                spend up to N times as long on a file's guessed launches
  COARSEN_INCLUDE=A,B*            prepare only these kernels
  COARSEN_EXCLUDE=A,B*            leave these alone
  COARSEN_INEXACT=1               allow variants that may round a float differently
  COARSEN_INDEPENDENT_LAUNCHES=1  the grids that kernels launch may run in any order
  COARSEN_EMBED_PTX=1             let the program record workloads
  COARSEN_LOG=1                   say what each kernel got, and why; as summary, only each file
and only as a variable:
  COARSEN_LAUNCHER=ccache         a command to run nvcc with, such as ccache or sccache

While the program runs:
  COARSEN_DISABLE=1               launch only the originals
  COARSEN_LOG=1                   say what each launch used; as summary, a few lines at exit
  COARSEN_RECORD=FILE             append its launches to a record
  COARSEN_RECORD_WORKLOADS=DIR    save them as workloads, with their data
  COARSEN_GRAPHS=1                use variants in captured graphs too

A switch is on as 1, on, yes or true, and off as 0, off, no or false.`,
		Example: `  make NVCC="coarsen nvcc"
  coarsen nvcc -arch=sm_90 -o app app.cu`,
		RunE: func(cmd *cobra.Command, args []string) error {
			nvcc, err := standin.New(args, cmd.OutOrStdout(), cmd.ErrOrStderr())
			if err != nil {
				return actionError{err}
			}
			return exitWith(s.build(cmd, nvcc))
		},
	}
	s.define(cmd)
	return cmd
}

func (s *buildSettings) build(cmd *cobra.Command, nvcc *standin.Nvcc) (int, error) {
	options, err := s.read(cmd)
	if err != nil {
		standin.Warn(cmd.ErrOrStderr(), fmt.Errorf("this step is built without variants: %w", err))
		return nvcc.Plain(cmd.Context())
	}
	return nvcc.Build(cmd.Context(), options)
}

// exitWith ends the process with a tool's status, unless there is an error.
func exitWith(status int, err error) error {
	if err != nil {
		return actionError{err}
	}
	os.Exit(status)
	return nil
}

func asPtxasCommand() *cobra.Command {
	return &cobra.Command{
		Use: standin.AssembleCommand, Hidden: true, DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			return exitWith(standin.Assemble(cmd.Context(), args, cmd.OutOrStdout(), cmd.ErrOrStderr()))
		},
	}
}

func asCompilerCommand() *cobra.Command {
	var s buildSettings
	cmd := &cobra.Command{
		Use: standin.CompilerCommand, Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			build := func(nvcc *standin.Nvcc) (int, error) { return s.build(cmd, nvcc) }
			return exitWith(standin.AsCompiler(cmd.Context(), args, cmd.OutOrStdout(), cmd.ErrOrStderr(), build))
		},
	}
	s.define(cmd)
	return cmd
}

func afterCiccCommand() *cobra.Command {
	var s buildSettings
	cmd := &cobra.Command{
		Use:    standin.PrepareCommand,
		Hidden: true,
		Run: func(cmd *cobra.Command, args []string) {
			// Many of these may run at once, so garbage must not double the memory of a large module.
			const roomy = 768 << 20
			debug.SetMemoryLimit(roomy)
			options, err := s.read(cmd)
			if err == nil {
				err = standin.Prepare(cmd.Context(), args, options, cmd.ErrOrStderr())
			}
			if err != nil {
				standin.Warn(cmd.ErrOrStderr(), err)
			}
		},
	}
	s.define(cmd)
	return cmd
}

func runtimeCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:   "runtime -o OBJECT",
		Short: "Write the run-time of coarsen nvcc, for a link that nvcc does not make",
		Long: `Runtime writes the run-time as an object file, and prints the flag that the link needs beside it.
Only calls of cudaLaunchKernel in files that nvcc does not compile as CUDA, and archives from nvcc -lib, need this.`,
		Example: "  g++ main.o kernels.o runtime.o $(coarsen runtime -o runtime.o) -lcudart",
		Args:    cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			resolved, err := output.Check(path)
			if err != nil {
				return err
			}
			object, err := standin.RuntimeObject(cmd.Context(), "")
			if err == nil {
				err = output.Write(output.File{Path: resolved, Text: string(object)})
			}
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), standin.LinkFlag())
			}
			return err
		}),
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "the `OBJECT` to write")
	cmd.AddCommand(runtimeCheckCommand())
	return cmd
}

func runtimeCheckCommand() *cobra.Command {
	var s buildSettings
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Warn of the settings of coarsen nvcc that match no kernel in some programs and libraries",
		Long: `Check warns of each name in COARSEN_INCLUDE or COARSEN_EXCLUDE, line of COARSEN_LAUNCHES and result in COARSEN_TUNED
that matches no kernel in any of the files.
With COARSEN_LOG=summary it also counts their variants. A link by coarsen nvcc and the CMake module do this themselves.`,
		Example: "  COARSEN_EXCLUDE=blur coarsen runtime check app libfilters.so",
		Args:    some("program or library"),
		RunE: func(cmd *cobra.Command, files []string) error {
			options, err := s.read(cmd)
			if err == nil {
				err = standin.Review(cmd.ErrOrStderr(), options, "this build", files)
			}
			if err != nil {
				return actionError{err}
			}
			return nil
		},
	}
	s.define(cmd)
	cmd.DisableFlagParsing = false
	return cmd
}
