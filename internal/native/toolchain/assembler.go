package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Assembler is a ptxas or the driver's own assembler, with the flags that a build gives it.
type Assembler struct {
	Path string
	// Flags may name another GPU than the module's target, and for a ptxas files in the current folder.
	Flags []string
	// OfDriver is set if Path is the driver's library.
	OfDriver bool
	// InBuild is set if the outcome must not depend on how busy the machine is. A ptxas is then limited in its own CPU
	// time, and only so far as to end one that hangs.
	InBuild bool
}

// Relocatable is the flag for code that must be linked before it is loaded.
const Relocatable = "--compile-only"

// AssemblerFor returns the ptxas that Find does, set to make of a module what Assemble would for an architecture.
// Where none is installed, and no setting names one, it returns the driver's.
func AssemblerFor(ptxText string, arch int) (Assembler, error) {
	a, err := FindAssembler(Ptxas)
	if missing, ok := errors.AsType[*MissingError](err); ok && missing.Setting == "" {
		if drivers, driversErr := FindAssembler(Ptxjit); driversErr == nil {
			a, err = drivers, nil
		}
	}
	a.Flags = FlagsFor(ptxText, fmt.Sprint("sm_", arch))
	return a, err
}

// FindAssembler returns Ptxas or Ptxjit, with no flags.
func FindAssembler(t Tool) (Assembler, error) {
	path, err := Find(t)
	if err == nil && t == Ptxjit {
		_, err = openPtxjit(path)
	}
	return Assembler{Path: path, OfDriver: t == Ptxjit}, err
}

// FlagsFor returns the flags that a module needs for a GPU, such as "sm_90".
func FlagsFor(ptxText, target string) []string {
	flags := []string{"-arch", targetFor(ptxText, target)}
	if NeedsDeviceRuntime(ptxText) {
		flags = append(flags, Relocatable)
	}
	return flags
}

// Build returns what the assembler says of its version.
func (a Assembler) Build(ctx context.Context) (string, error) {
	if a.OfDriver {
		return ptxjitVersion(a.Path)
	}
	printed, err := exec.CommandContext(ctx, a.Path, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", a.Path, err)
	}
	return string(printed), nil
}

// inFolder is a script that runs its arguments in the folder $0, on the files of a job.
const inFolder = `cd "$0" && exec "$@" --options-file "$OLDPWD/` + flagsFile + `" -o "$OLDPWD/` + cubinFile + `" "$OLDPWD/` + ptxFile + `"`

// Assemble assembles some entries of a module, and returns the cubin and what each entry needs.
func (a Assembler) Assemble(ctx context.Context, ptxText string, entries []string) ([]byte, map[string]Report, error) {
	target, suffix := targetOf(ptxText)
	if target == "" {
		return nil, nil, errors.New("the PTX has no target")
	}
	if !slices.ContainsFunc(a.Flags, archFlag().MatchString) { // ptxas rejects a GPU that it has dropped, though a later flag names another
		a.Flags = append([]string{"-arch", target + suffix}, a.Flags...)
	}
	image, log, err := a.run(ctx, ptxText, entries)
	if err != nil {
		return nil, nil, err
	}
	reports, err := readReports(log, entries)
	return image, reports, err
}

func (a Assembler) run(ctx context.Context, ptxText string, entries []string) (image []byte, log string, err error) {
	const subject = "the PTX with variants"
	// Of two values for one flag ptxas takes the last. With -w, flags that make a warning an error cannot hide the report.
	flags, scope := slices.Concat(a.Flags, []string{"-v", "-w"}), "--entry="+strings.Join(entries, ",")
	limit := timeLimit(ptxText, len(entries))
	if a.OfDriver {
		return assembleByDriver(ctx, a.Path, subject, ptxText, append(flags, scope), limit)
	}
	current, err := os.Getwd()
	if err != nil {
		return nil, "", err
	}
	script := inFolder
	if a.InBuild {
		const margin = 10
		script, limit = fmt.Sprintf("ulimit -St %.0f 2>/dev/null; %s", margin*limit.Seconds(), inFolder), 0
	}
	return job{
		tool: Ptxas, path: "/bin/sh", subject: subject, output: cubinFile, limit: limit, urgent: a.InBuild,
		args:  append([]string{"-c", script, current, a.Path}, flags...),
		files: map[string]string{ptxFile: ptxText, flagsFile: scope},
	}.run(ctx)
}

var releaseNumber = lazyRegexp(`(\d{1,4})\.\d`)

// Major returns the major version of the assembler's CUDA release, or 0 if it does not tell.
func (a Assembler) Major(ctx context.Context) int {
	build, _ := a.Build(ctx)
	m := releaseNumber().FindStringSubmatch(build)
	if m == nil {
		return 0
	}
	major, _ := strconv.Atoi(m[1]) // four digits always convert
	return major
}
