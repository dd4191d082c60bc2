// Coarsen makes NVIDIA GPU kernels faster by thread coarsening. Run "coarsen help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/settings"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/internal/runtime/standin"
)

// The exit statuses.
const (
	statusDone = iota
	statusFailed
	statusBadInput
)

func main() {
	toolchain.ServeAssembler()
	collect.ServeWorker()
	postponeFirstCollection()
	if filepath.Base(os.Args[0]) == string(toolchain.Nvcc) { // a link, for builds that take only a path
		os.Args = slices.Insert(os.Args, 1, string(toolchain.Nvcc))
	} else if standin.IsAskedAsCompiler(os.Args[1:]) {
		os.Args = slices.Insert(os.Args, 1, standin.CompilerCommand)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	root := rootCommand()
	root.SetArgs(withArchAsGPU(root, os.Args[1:]))
	os.Exit(execute(ctx, root, os.Stderr))
}

// postponeFirstCollection lets the heap reach 32 MiB before garbage is first collected, and not 4 MiB.
// A typical apply ends before that, and so saves about a fifth of its time. A larger job then goes on as usual.
func postponeFirstCollection() {
	const postponed = 800
	runtime.AddCleanup(new(*byte), func(usual int) {
		if now := debug.SetGCPercent(usual); now != postponed { // the command has set its own
			debug.SetGCPercent(now)
		}
	}, debug.SetGCPercent(postponed))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "coarsen",
		Short: "Make NVIDIA GPU kernels faster by thread coarsening",
		Long: `Coarsen makes NVIDIA GPU kernels faster by giving each thread the work of several.
A model that was trained on measurements chooses how.

Settings come from a flag, then COARSEN_*, then ` + settings.File + ` in the current folder.
The exit status is 0 when done, 1 after a failure, and 2 for bad usage or input.`,
		Example:       "  coarsen apply matmul.ptx --grid 128,128 --block 16,16 -o matmul.coarse.ptx",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(predictCommand(), applyCommand(), verifyCommand(), tuneCommand(), nvccCommand(), runCommand(), featuresCommand(), generateCommand(),
		collectCommand(), datasetCommand(), trainCommand(), evaluateCommand(), reportCommand(), modelCommand(), runtimeCommand(), doctorCommand(),
		versionCommand(), afterCiccCommand(), asPtxasCommand(), asCompilerCommand())
	return root
}

// execute runs the command line, reports any error once, and returns the exit status.
func execute(ctx context.Context, root *cobra.Command, stderr io.Writer) int {
	status, message := outcome(ctx, root)
	if status != statusDone {
		_, _ = fmt.Fprintln(stderr, "coarsen:", message) // there is nowhere else to say it
	}
	return status
}

func outcome(ctx context.Context, root *cobra.Command) (status int, message string) {
	defer func() {
		if cause := recover(); cause != nil {
			status, message = statusFailed, fmt.Sprintf("internal error: %v; please report it, with the command and its input", cause)
		}
	}()
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return statusDone, ""
	case ctx.Err() != nil:
		return statusFailed, "interrupted"
	case !errors.As(err, new(actionError)):
		return statusBadInput, fmt.Sprintf("%v\nRun '%s --help' for usage.", err, cmd.CommandPath())
	case fault.IsInput(err):
		return statusBadInput, err.Error()
	}
	return statusFailed, err.Error()
}

// actionError comes from a command that ran. Any other error is cobra's, and is about usage.
type actionError struct{ error }

func (e actionError) Unwrap() error { return e.error }

// action makes a command's RunE, which applies the settings and then calls run.
func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := settings.Apply(cmd)
		if err == nil {
			err = run(cmd, args)
		}
		if err != nil {
			return actionError{err}
		}
		return nil
	}
}
