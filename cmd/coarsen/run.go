package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/internal/choice/profile"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/runtime/interpose"
)

type runFlags struct {
	policyFlags
	gpu              parsed[string]
	profile, summary string
	check, noMeasure bool
	noEarly          bool
	// helper is set in the second process that run starts, which has the same arguments.
	helper bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run -- PROGRAM [ARGUMENTS...]",
		Short: "Run a CUDA, Python or OpenCL program with faster variants of its kernels",
		Long: `Run starts a program, and tries variants of its kernels on the program's own launches. The fastest stays, and is
remembered for the next run. At the end it says what each kernel gained, and ends as the program does.
It needs no rebuild and no CUDA toolkit, but a C compiler the first time.

COARSEN_LOG=1 says what each launch ran. COARSEN_DISABLE=1 leaves the program alone.`,
		Example: "  coarsen run -- ./app\n  coarsen run --check --profile app.profile -- python simulate.py --steps 100",
		Args:    some("argument: the program to run"),
		RunE:    action(f.run),
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the program is the program's
	flags.StringVar(&f.profile, "profile", "", "also keep what was measured in this `FILE`, for --tuned, train and report")
	flags.StringVar(&f.summary, "summary", "", "write the summary to this `FILE` as JSON")
	flags.BoolVar(&f.check, "check", false, "run each variant beside its original once, on copies of the data, and name any that differ")
	flags.BoolVar(&f.noMeasure, "no-measure", false, "time nothing, and run the model's choice from the first launch")
	flags.BoolVar(&f.noEarly, "no-early", false, "never try to start a kernel while the one before it drains")
	flags.BoolVar(&f.helper, "helper", false, "")
	flags.Lookup("helper").Hidden = true
	defineGPU(cmd, &f.gpu)
	f.definePolicy(cmd)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	policy, err := f.policy()
	if err != nil {
		return err
	}
	options := interpose.Options{
		GPU: f.gpu.value, Policy: policy, ModelName: f.model, NoMeasure: f.noMeasure, NoEarly: f.noEarly, Check: f.check, Profile: f.profile != "",
		Warn: func(text string) { warn(cmd, text) },
	}
	if f.helper {
		return interpose.Help(cmd.Context(), options)
	}
	program := exec.Command(args[0], args[1:]...)
	program.Stdin, program.Stdout, program.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	if err := f.checkOutputs(program); err != nil {
		return err
	}
	helper := exec.Command("/proc/self/exe")
	helper.Args = slices.Insert(slices.Clone(os.Args), slices.Index(os.Args, cmd.Name())+1, "--helper")

	outcome, err := interpose.Run(cmd.Context(), program, helper, options)
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	if outcome != nil {
		_, _ = fmt.Fprint(cmd.ErrOrStderr(), runSummary(outcome.Summary)) // there is nowhere else to say it
		if failure := f.writeOutputs(outcome); failure != nil && err == nil {
			return failure
		} else if failure != nil {
			warn(cmd, failure.Error())
		}
	}
	interpose.ExitLike(program.ProcessState)
	return nil
}

// checkOutputs finds out before the program starts whether they can be written.
func (f *runFlags) checkOutputs(program *exec.Cmd) (err error) {
	if f.profile != "" {
		if f.noMeasure {
			return fault.Inputf("--profile keeps what is measured, so it does not go with --no-measure")
		}
		if err := profile.Check(f.profile); err != nil {
			return err
		}
	}
	if f.summary != "" {
		f.summary, err = output.Check(f.summary, slices.Concat([]string{program.Path, f.profile, f.launches.text}, program.Args[1:])...)
	}
	return err
}

func (f *runFlags) writeOutputs(outcome *interpose.Outcome) error {
	var failures []error
	if f.profile != "" {
		failures = append(failures, profile.Update(f.profile, outcome.Profile))
	}
	if f.summary != "" {
		text, err := json.MarshalIndent(outcome.Summary, "", "  ")
		if err == nil {
			err = output.Write(output.File{Path: f.summary, Text: string(text) + "\n"})
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
