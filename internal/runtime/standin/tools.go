package standin

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/native/cubin"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// The variables through which the scripts, and what they run, learn of the build.
const (
	ciccVariable       = "COARSEN_STANDIN_CICC"
	ptxasVariable      = "COARSEN_STANDIN_PTXAS"
	selfVariable       = "COARSEN_STANDIN_SELF"
	folderVariable     = "COARSEN_STANDIN_FOLDER"
	targetsVariable    = "COARSEN_STANDIN_TARGETS"
	assembliesVariable = "COARSEN_STANDIN_ASSEMBLIES"
)

// The subcommands of this program that must call Prepare and Assemble.
const (
	PrepareCommand  = "after-cicc"
	AssembleCommand = "as-ptxas"
)

// variedFile is in the folder once some PTX has variants.
const variedFile = "varied"

// ciccScript succeeds whatever becomes of Prepare, which replaces files whole or not at all.
const ciccScript = `#!/bin/sh
"$` + ciccVariable + `" "$@" || exit
"$` + selfVariable + `" ` + PrepareCommand + ` "$@" || :
`

const ptxasScript = `#!/bin/sh
[ -e "$` + folderVariable + `/` + variedFile + `" ] && exec "$` + selfVariable + `" ` + AssembleCommand + ` "$@"
exec "$` + ptxasVariable + `" "$@"
`

// replaceTools returns the flags and variables with which nvcc does as its profile says, but runs the scripts.
func replaceTools(folder string, steps steps) (flags, env []string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	cicc, ptxas := toolchain.FindIn(steps.profile["CICC_PATH"]+":"+steps.profile["PATH"], "cicc"), toolchain.FindIn(steps.profile["PATH"], "ptxas")
	if cicc == "" || ptxas == "" {
		return nil, nil, errors.New("nvcc's cicc or ptxas was not found")
	}
	assemblies, err := json.Marshal(steps.assemblies)
	if err != nil {
		return nil, nil, err
	}
	tools := filepath.Join(folder, "bin")
	env = append(steps.environment(), "CICC_PATH="+tools, "PATH="+tools+":"+steps.profile["PATH"], ciccVariable+"="+cicc, ptxasVariable+"="+ptxas,
		selfVariable+"="+self, folderVariable+"="+folder, targetsVariable+"="+steps.targets, assembliesVariable+"="+string(assemblies))
	err = errors.Join(os.Mkdir(filepath.Join(folder, tablesFolder), 0o700), os.Mkdir(tools, 0o700),
		os.WriteFile(filepath.Join(tools, "cicc"), []byte(ciccScript), 0o700), os.WriteFile(filepath.Join(tools, "ptxas"), []byte(ptxasScript), 0o700))
	return []string{"--dont-use-profile", "--libdevice-directory", steps.profile["NVVMIR_LIBRARY_DIR"]}, env, err
}

// assembled is what a run of ptxas left.
type assembled struct{ Cubin, Stdout, Stderr string }

// Assemble is the build's own run of ptxas, on PTX with variants. The cache has its result, so to build again takes no
// longer than without them. It returns the exit status.
func Assemble(ctx context.Context, args []string, stdout, stderr io.Writer) (int, error) {
	command := append([]string{os.Getenv(ptxasVariable)}, args...)
	// nvcc ends the line with the input, -o and the output.
	flags := max(0, len(args)-3)
	if flags == 0 || args[flags+1] != "-o" {
		return runCommand(ctx, command, nil, stdout, stderr)
	}
	input, output := args[flags], args[flags+2]
	identity, known := cubin.Assembler{Path: command[0], Flags: slices.Clone(args[:flags])}.Identity(ctx)
	text, err := os.ReadFile(input)
	if !known || err != nil {
		return runCommand(ctx, command, nil, stdout, stderr)
	}
	key := newKey("build", identity, string(text))
	made, found := cache.GetValue[assembled](key)
	status := 0
	if found {
		err = os.WriteFile(output, []byte(made.Cubin), 0o666)
	} else {
		var printed, complaints strings.Builder
		status, err = runCommand(ctx, command, nil, &printed, &complaints)
		image, missing := os.ReadFile(output)
		if made = (assembled{string(image), printed.String(), complaints.String()}); status == 0 && err == nil && missing == nil {
			_ = cache.PutValue(key, made) // to go without only costs time
		}
	}
	_, _ = io.WriteString(stdout, made.Stdout) // a closed output does not fail a build
	_, _ = io.WriteString(stderr, made.Stderr)
	return status, err
}
