package standin

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// sccache would run nvcc's steps itself, and so pass coarsen by. It is given a C compiler instead, which is this
// program, with the real command and its key in two macros.
const jobMacro, keyMacro = "-DCOARSEN_JOB=", "-DCOARSEN_KEY="

// CompilerCommand is the subcommand of this program that must call AsCompiler.
const CompilerCommand = "as-cc"

// job is a command of nvcc that makes one object.
type job struct {
	Nvcc string
	Args []string
	// Bundled lists files that it writes, which all go into the one output that sccache keeps.
	Bundled []string
}

func (j job) keeps() bool {
	return slices.ContainsFunc(j.Args, func(arg string) bool {
		return slices.Contains([]string{"keep", "save-temps"}, strings.TrimLeft(arg, "-"))
	})
}

// command returns that of the C compiler, and whether sccache can keep all that the steps leave.
func (j job) command(ctx context.Context, steps steps, options Options, output string) (_ []string, possible bool) {
	// The most that Linux takes in one argument is twice this.
	const longest = 64 << 10
	self, err := os.Executable()
	text, _ := json.Marshal(j) // strings always encode
	if err != nil || len(steps.objects) != 1 || steps.links || steps.leavesMore || j.keeps() || len(text) > longest {
		return nil, false
	}
	key, err := options.key(ctx, steps, io.Discard)
	return []string{self, "-x", "c", "-c", steps.source, "-o", output, keyMacro + key, jobMacro + base64.RawURLEncoding.EncodeToString(text)}, err == nil
}

// bySccache has the sccache behind coarsen build an object, if it can.
func (n *Nvcc) bySccache(ctx context.Context, steps steps, options Options) (status int, served bool) {
	j, bundle := job{n.path, n.args, slices.Concat(steps.objects, steps.dependencies)}, filepath.Join(n.scratch, "bundle.o")
	command, possible := j.command(ctx, steps, options, bundle)
	if !possible || n.scratch == "" {
		return 0, false
	}
	status, err := runCommand(ctx, slices.Concat(n.launchers, command), nil, n.stdout, n.stderr)
	if status == 0 && err == nil {
		err = unbundle(bundle, j.Bundled)
	}
	if err != nil && ctx.Err() == nil {
		Warn(n.stderr, fmt.Errorf("sccache is passed over: %w", err))
	}
	return status, err == nil || ctx.Err() != nil
}

// listForSccache answers the dry run of an sccache in front of a link named nvcc, with the C compiler as the only step.
func (n *Nvcc) listForSccache(ctx context.Context, options Options) (int, error) {
	// It asks twice: for the steps of NVIDIA's tools, and with a folder for the others.
	args := slices.DeleteFunc(slices.Clone(n.args), func(arg string) bool { return arg == "--dryrun" || arg == "--keep" })
	forOthers := len(args) > 2 && args[len(args)-2] == "--keep-dir"
	if forOthers {
		args = args[:len(args)-2]
	}
	steps := n.steps(ctx, args)
	switch {
	case len(steps.objects) != 1:
		return n.plain(ctx)
	case !forOthers:
		return 0, nil
	}
	command, possible := job{Nvcc: n.path, Args: args}.command(ctx, steps, options, steps.objects[0])
	if !possible {
		return 0, fmt.Errorf("sccache cannot run this command in front of coarsen: put it behind, with %s=sccache", launcherVariable)
	}
	// It passes over a step that does not look like CUDA's.
	quoted := each(append(command, "-D__CUDACC__"), func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" })
	_, err := fmt.Fprintln(n.stderr, "#$", strings.Join(quoted, " "))
	return 0, err
}

// IsAskedAsCompiler reports whether sccache has run this program as a C compiler.
func IsAskedAsCompiler(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "-") && (macroOf(args, jobMacro) != "" || findCaller().kind == sccacheServer)
}

func macroOf(args []string, macro string) string {
	if at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, macro) }); at >= 0 {
		return args[at][len(macro):]
	}
	return ""
}

// AsCompiler does what sccache asks of the C compiler, and returns the exit status. It builds with the given function.
func AsCompiler(ctx context.Context, args []string, stdout, stderr io.Writer, build func(*Nvcc) (int, error)) (int, error) {
	encoded := macroOf(args, jobMacro)
	if encoded == "" { // it is finding out what kind of compiler this is
		cc, err := toolchain.Find(toolchain.CC)
		if err != nil {
			return 0, err
		}
		return runCommand(ctx, append([]string{cc}, args...), nil, stdout, stderr)
	}
	if slices.Contains(args, "-E") {
		_, err := fmt.Fprintln(stdout, macroOf(args, keyMacro), encoded)
		return 0, err
	}
	var j job
	if err := json.NewDecoder(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded))).Decode(&j); err != nil {
		return 0, err
	}
	status, err := build(&Nvcc{path: j.Nvcc, args: j.Args, stdout: stdout, stderr: stderr})
	if at := slices.Index(args, "-o"); status == 0 && err == nil && j.Bundled != nil && at >= 0 && at+1 < len(args) {
		err = bundle(args[at+1], j.Bundled)
	}
	return status, err
}

func bundle(path string, files []string) (err error) {
	contents := make([][]byte, len(files))
	for i := 0; i < len(files) && err == nil; i++ {
		contents[i], err = os.ReadFile(files[i])
	}
	var all bytes.Buffer
	return errors.Join(err, gob.NewEncoder(&all).Encode(contents), os.WriteFile(path, all.Bytes(), 0o600))
}

func unbundle(path string, files []string) error {
	all, err := os.ReadFile(path)
	var contents [][]byte
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(all)).Decode(&contents)
	}
	for i := 0; i < min(len(contents), len(files)) && err == nil; i++ {
		err = os.WriteFile(files[i], contents[i], 0o666)
	}
	return err
}
