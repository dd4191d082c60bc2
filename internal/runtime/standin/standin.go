// Package standin stands in for nvcc, and gives a program variants of its kernels.
//
// The real nvcc does the build, with the user's arguments. Its front end, cicc, is replaced by a script that runs the
// real one and then Prepare. That adds variants to the PTX, and a table of them to the host code. A run-time in C,
// which the linker puts before CUDA's launch functions, picks from the table.
//
//	standin.go, steps.go, tools.go    run nvcc, and stop.go stops it
//	prepare.go                        follows cicc: shapes.go and guess.go list launches, budget.go bounds the work on
//	                                  them, decide.go asks what runs, store.go keeps that, and table.go writes it down
//	key.go, ccache.go, sccache.go     let a compiler cache tell apart all that changes an object
//	report.go, tally.go, review.go    say what a file got, and what a link has
package standin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// activeVariable is set for every nvcc that is run, to catch one that leads back here.
const activeVariable = "COARSEN_STANDIN"

// Nvcc is one command line of nvcc.
type Nvcc struct {
	// launchers is a command that takes nvcc and its arguments, and throughSccache is set if that ends in sccache.
	launchers      []string
	throughSccache bool
	path           string
	args           []string
	// caller is the compiler cache that runs this program, if one does.
	caller         caller
	stdout, stderr io.Writer
	// scratch, if not "", is a folder for all temporary files, nvcc's too.
	scratch string
}

// New finds the nvcc that the user would have run. The first arguments may be its path, as from a compiler launcher, and further launchers before that.
func New(args []string, stdout, stderr io.Writer) (*Nvcc, error) {
	if os.Getenv(activeVariable) != "" {
		return nil, fault.Inputf("nvcc leads back to coarsen: set %s to the path of the real one", toolchain.Nvcc.Variable())
	}
	n := &Nvcc{caller: findCaller(), stdout: stdout, stderr: stderr}
	return n, fault.Input(n.readCommand(args))
}

func (n *Nvcc) has(flags ...string) bool {
	return slices.ContainsFunc(n.args, func(arg string) bool { return slices.Contains(flags, arg) })
}

// Plain runs nvcc and nothing else, and returns its exit status. It is for when the settings cannot be read.
func (n *Nvcc) Plain(ctx context.Context) (int, error) {
	if n.caller.kind == ccache && n.has("-E") {
		return 1, nil // it then stores nothing, so no plain object is taken for one with variants
	}
	return n.inScratch(ctx, n.plain)
}

func (n *Nvcc) plain(ctx context.Context) (int, error) {
	return n.run(ctx, nil, nil, n.stdout, n.stderr)
}

// Build runs nvcc with variants added, and returns its exit status. If that fails for any reason, plain nvcc has the last word.
func (n *Nvcc) Build(ctx context.Context, options Options) (int, error) {
	switch dryRun := n.has("-dryrun", "--dryrun"); {
	case dryRun && n.caller.kind == sccacheServer:
		return n.listForSccache(ctx, options)
	case dryRun || n.has("-"): // standard input can be read only once
		return n.plain(ctx)
	}
	return n.inScratch(ctx, func(ctx context.Context) (int, error) {
		if n.has("-E") && (n.caller.kind == ccache || n.caller.kind == sccacheServer) {
			return n.preprocessForCache(ctx, options)
		}
		return n.build(ctx, options)
	})
}

// steps returns what nvcc would do with some arguments, which is nothing if it refuses them.
func (n *Nvcc) steps(ctx context.Context, args []string) steps {
	var listing bytes.Buffer
	direct := *n
	direct.launchers, direct.args = nil, args
	if status, err := direct.run(ctx, []string{"--dryrun"}, nil, io.Discard, &listing); err != nil || status != 0 {
		return steps{}
	}
	return readSteps(listing.String())
}

func (n *Nvcc) build(ctx context.Context, options Options) (int, error) {
	steps := n.steps(ctx, n.args)
	if n.throughSccache && (len(steps.objects) > 0 || steps.links) {
		if status, served := n.bySccache(ctx, steps, options); served {
			return status, ctx.Err()
		}
		n.launchers = nil
	}
	// If this build has no variants, a change to the inputs may still give the next one some.
	defer n.addDependencies(ctx, steps, options)
	if len(steps.objects) == 0 && !steps.links {
		return n.plain(ctx)
	}
	status, failure := n.withVariants(ctx, steps, options)
	if failure == nil || ctx.Err() != nil {
		if steps.links && ctx.Err() == nil {
			// An output that cannot be read back, such as /dev/null, does not fail a build.
			_ = Review(n.stderr, options, steps.linked, append(librariesOf(steps.link), steps.linked))
		}
		return status, ctx.Err()
	}
	status, err := n.plain(ctx)
	if status == 0 && err == nil {
		Warn(n.stderr, fmt.Errorf("this step was built without variants: %w", failure))
	}
	return status, err
}

// Warn tells of a failure that the build goes on after.
func Warn(w io.Writer, err error) { _, _ = fmt.Fprintln(w, "coarsen: warning:", err) }

func (n *Nvcc) withVariants(ctx context.Context, steps steps, options Options) (status int, err error) {
	if n.scratch == "" {
		return 0, errors.New("no temporary folder can be made: check TMPDIR")
	}
	var flags, env []string
	if len(steps.objects) > 0 {
		if flags, env, err = replaceTools(n.scratch, steps); err != nil {
			return 0, err
		}
		key, err := options.forCcache(n.scratch)
		if err != nil {
			return 0, err
		}
		env = append(env, key)
	}
	if steps.links {
		object, err := RuntimeObject(ctx, steps.hostCompiler)
		if err != nil {
			return 0, err
		}
		// nvcc splits this at commas and hands it to a shell. It needs a plain name for its own temporary files too.
		link := filepath.Join(n.scratch, "runtime.o")
		if err := os.WriteFile(link, object, 0o600); err != nil {
			return 0, err
		}
		wrap := wrapOptions()
		if steps.linksDriver {
			wrap = wrapOptions(driverCalls...)
		}
		flags = append(flags, "-Xlinker", `"`+link+`"`, "-Xlinker", wrap)
	}
	// The program's output must not wait, and its failure must not run it again.
	if n.runsProgram() {
		return n.run(ctx, flags, env, n.stdout, n.stderr)
	}
	var stdout, stderr bytes.Buffer
	if status, err = n.run(ctx, flags, env, &stdout, &stderr); err != nil || status != 0 {
		return 0, errors.Join(err, fmt.Errorf("with them nvcc says:\n%s", strings.TrimSpace(stderr.String())))
	}
	_, _ = stdout.WriteTo(n.stdout) // a closed output does not fail a build
	_, _ = stderr.WriteTo(n.stderr)
	// Objects that came from a cache have tables too, though none was written here.
	if !steps.links && slices.ContainsFunc(steps.objects, hasTables) {
		if err := addRuntime(ctx, n.scratch, steps); err != nil && ctx.Err() == nil {
			Warn(n.stderr, fmt.Errorf("the variants are used only if coarsen links this object: %w", err))
		}
	}
	return 0, nil
}

func (n *Nvcc) runsProgram() bool { return n.has("-run", "--run") }

func (n *Nvcc) run(ctx context.Context, flags, env []string, stdout, stderr io.Writer) (int, error) {
	env = append(env, activeVariable+"=1")
	// The user's program must not lose its files, and sccache's server outlives the build.
	if n.scratch != "" && !n.runsProgram() && (!n.throughSccache || n.launchers == nil) {
		env = append(env, "TMPDIR="+n.scratch)
	}
	return runCommand(ctx, slices.Concat(n.launchers, []string{n.path}, flags, n.args), env, stdout, stderr)
}

// runCommand returns the exit status, as a shell gives it.
func runCommand(ctx context.Context, words, env []string, stdout, stderr io.Writer) (int, error) {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = append(os.Environ(), env...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, stdout, stderr
	spared := inherited()
	command.Cancel = func() error { stopDescendants(spared); return nil }
	err := command.Run()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || ctx.Err() != nil {
		return 0, errors.Join(err, ctx.Err())
	}
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}
