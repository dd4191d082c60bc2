// Package standin stands in for nvcc, and gives a program variants of its kernels.
//
// The real nvcc does the build, with the user's arguments. Only its front end, cicc, is replaced, by a script that runs
// the real one and then Prepare. That adds variants to the PTX, and a table of them to the host code. A run-time in C,
// which the linker puts before CUDA's launch functions, picks from the table.
package standin

import (
	"bytes"
	"context"
	"encoding/json"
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

// The variables through which Prepare learns of the build.
const (
	ciccVariable    = "COARSEN_STANDIN_CICC"
	selfVariable    = "COARSEN_STANDIN_SELF"
	folderVariable  = "COARSEN_STANDIN_FOLDER"
	targetsVariable = "COARSEN_STANDIN_TARGETS"
	ptxasVariable   = "COARSEN_STANDIN_PTXAS"
	// activeVariable is set for every nvcc that is run, to catch one that leads back here.
	activeVariable = "COARSEN_STANDIN"
)

// PrepareCommand is the subcommand of this program that must call Prepare.
const PrepareCommand = "after-cicc"

// ciccScript succeeds whatever becomes of Prepare, which replaces files whole or not at all.
const ciccScript = `#!/bin/sh
"$` + ciccVariable + `" "$@" || exit
"$` + selfVariable + `" ` + PrepareCommand + ` "$@" || :
`

// Nvcc is one command line of nvcc.
type Nvcc struct {
	// launchers is a command that takes nvcc and its arguments.
	launchers      []string
	path           string
	args           []string
	stdout, stderr io.Writer
}

// New finds the nvcc that the user would have run. The first arguments may be its path, as from a compiler launcher, and further launchers before that.
func New(args []string, stdout, stderr io.Writer) (*Nvcc, error) {
	if os.Getenv(activeVariable) != "" {
		return nil, fault.Inputf("nvcc leads back to coarsen: set %s to the path of the real one", toolchain.Nvcc.Variable())
	}
	if keysCcache(args) {
		return nil, errors.New("ccache cannot see coarsen's settings, so it must run behind coarsen: set " + launcherVariable + "=ccache")
	}
	launchers, path, args, err := splitCommand(args)
	return &Nvcc{launchers, path, args, stdout, stderr}, fault.Input(err)
}

// Plain runs nvcc and nothing else, and returns its exit status.
func (n *Nvcc) Plain(ctx context.Context) (int, error) {
	return n.run(ctx, nil, nil, n.stdout, n.stderr)
}

// Build runs nvcc with variants added, and returns its exit status. If that fails for any reason, plain nvcc has the last word.
func (n *Nvcc) Build(ctx context.Context, options Options) (int, error) {
	// Standard input can be read only once, and a dry run builds nothing.
	if slices.ContainsFunc(n.args, func(arg string) bool { return slices.Contains([]string{"-", "-dryrun", "--dryrun"}, arg) }) {
		return n.Plain(ctx)
	}
	var listing bytes.Buffer
	direct := *n
	direct.launchers = nil
	if status, err := direct.run(ctx, []string{"--dryrun"}, nil, io.Discard, &listing); err != nil || status != 0 {
		return n.Plain(ctx)
	}
	steps := readSteps(listing.String())
	if len(steps.objects) == 0 && !steps.links {
		return n.Plain(ctx)
	}
	// If this build has no variants, a change to the inputs may still give the next one some.
	defer func() {
		for _, path := range steps.dependencies {
			if err := options.addToDependencies(path); err != nil {
				Warn(n.stderr, err)
			}
		}
	}()
	status, failure := n.withVariants(ctx, steps, options)
	if failure == nil || ctx.Err() != nil {
		if steps.links && ctx.Err() == nil {
			// An output that cannot be read back, such as /dev/null, does not fail a build.
			_ = WarnOfUnmatched(n.stderr, options, steps.linked, append(librariesOf(steps.link), steps.linked))
		}
		return status, ctx.Err()
	}
	status, err := n.Plain(ctx)
	if status == 0 && err == nil {
		Warn(n.stderr, fmt.Errorf("this step was built without variants: %w", failure))
	}
	return status, err
}

// Warn tells of a failure that the build goes on after.
func Warn(w io.Writer, err error) { _, _ = fmt.Fprintln(w, "coarsen: warning:", err) }

func (n *Nvcc) withVariants(ctx context.Context, steps steps, options Options) (status int, err error) {
	folder, err := os.MkdirTemp("", "coarsen-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // a leftover does not fail a build
	var flags, env []string
	if len(steps.objects) > 0 {
		if flags, env, err = replaceCicc(folder, steps); err != nil {
			return 0, err
		}
		key, err := options.forCcache(folder)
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
		link := filepath.Join(folder, "runtime.o")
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
	if slices.Contains(n.args, "-run") || slices.Contains(n.args, "--run") {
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
		if err := addRuntime(ctx, folder, steps); err != nil {
			Warn(n.stderr, fmt.Errorf("the variants are used only if coarsen links this object: %w", err))
		}
	}
	return 0, nil
}

// replaceCicc returns the flags and variables with which nvcc does as its profile says, but runs ciccScript.
func replaceCicc(folder string, steps steps) (flags, env []string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	cicc := findIn(steps.profile["CICC_PATH"]+":"+steps.profile["PATH"], "cicc")
	if cicc == "" {
		return nil, nil, errors.New("nvcc's cicc was not found")
	}
	assemblies, err := json.Marshal(steps.assemblies)
	if err != nil {
		return nil, nil, err
	}
	for name, value := range steps.profile {
		env = append(env, name+"="+value)
	}
	env = append(env, "CICC_PATH="+folder, "PATH="+folder+":"+steps.profile["PATH"],
		ciccVariable+"="+cicc, selfVariable+"="+self, folderVariable+"="+folder, targetsVariable+"="+steps.targets,
		ptxasVariable+"="+string(assemblies))
	err = errors.Join(os.Mkdir(filepath.Join(folder, tablesFolder), 0o700), os.WriteFile(filepath.Join(folder, "cicc"), []byte(ciccScript), 0o700))
	return []string{"--dont-use-profile", "--libdevice-directory", steps.profile["NVVMIR_LIBRARY_DIR"]}, env, err
}

func (n *Nvcc) run(ctx context.Context, flags, env []string, stdout, stderr io.Writer) (int, error) {
	words := slices.Concat(n.launchers, []string{n.path}, flags, n.args)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = slices.Concat(os.Environ(), env, []string{activeVariable + "=1"})
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, stdout, stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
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
