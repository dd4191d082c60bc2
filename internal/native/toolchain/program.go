package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/coarsen/coarsen/internal/fault"
)

// Program is source code to compile to PTX.
type Program struct {
	// Path names the source in messages, and its folder is searched for headers.
	Path, Text string
	// Includes are folders. Defines are NAME or NAME=VALUE.
	Includes, Defines []string
	// Arch is 90 for sm_90. A compiler that is older takes the newest that it knows.
	Arch int
	// Standard is a language version, or "" for the compiler's own.
	Standard           string
	FastMath, LineInfo bool
	// Relocatable asks for relocatable device code, which launches from the device need.
	Relocatable bool
	// Instance is a CUDA kernel template with its arguments, to be instantiated.
	Instance string
	// NVRTCFlags are given to NVRTC after all others.
	NVRTCFlags []string
}

// Compiled is the result of compiling a Program.
type Compiled struct {
	PTX string
	// Instance is the entry name of the Program's Instance.
	Instance string
}

// CompileError is a tool's refusal of its input.
type CompileError struct {
	Tool Tool
	File string
	// Log is what the tool printed.
	Log string
	// StoppedAfter, if not 0, is the time limit that the tool ran past.
	StoppedAfter time.Duration
}

func (e *CompileError) Error() string {
	if e.StoppedAfter > 0 {
		return fmt.Sprintf("%s took over %v on %s, and was stopped", e.Tool, e.StoppedAfter, e.File)
	}
	const most = 30
	lines := strings.Split(strings.TrimSpace(e.Log), "\n")
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("(%d more lines)", len(lines)-most))
	}
	return fmt.Sprintf("%s does not compile; %s says:\n%s", e.File, e.Tool, strings.Join(lines, "\n"))
}

// check refuses options that a compiler would misread.
func (p Program) check() error {
	macro := regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, .]*\))?(=[^\r\n\x00]*)?$`)
	for _, define := range p.Defines {
		if !macro.MatchString(define) {
			return fault.Inputf("cannot define %q: write NAME or NAME=VALUE, on one line", define)
		}
	}
	for _, folder := range p.Includes {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fault.Inputf("include path %q is not a folder: check the path", folder)
		}
	}
	if !regexp.MustCompile(`^[\w+.]*$`).MatchString(p.Standard) {
		return fault.Inputf("%q is not a language standard: write it like c++20 or CL2.0", p.Standard)
	}
	if strings.ContainsAny(p.Instance, ";#\r\n\x00") {
		return fault.Inputf("%q is not a kernel's name: write it like scale<float, 4>", p.Instance)
	}
	return nil
}

// preprocessorFlags returns -I and -D flags that hold in any working folder.
func (p Program) preprocessorFlags() ([]string, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	var flags []string
	for _, folder := range append([]string{filepath.Dir(p.Path)}, p.Includes...) {
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-I"+absolute)
	}
	for _, define := range p.Defines {
		flags = append(flags, "-D"+define)
	}
	return flags, nil
}

// cudaFlags returns the flags that NVRTC and nvcc share.
func (p Program) cudaFlags() []string {
	flags := []string{fmt.Sprintf("-arch=compute_%d", p.Arch), "-w"}
	if p.Standard != "" {
		flags = append(flags, "-std="+p.Standard)
	}
	if p.FastMath {
		flags = append(flags, "--use_fast_math")
	}
	if p.LineInfo {
		flags = append(flags, "-lineinfo")
	}
	if p.Relocatable {
		flags = append(flags, "-rdc=true")
	}
	return flags
}

// located returns the text, marked so that messages name the user's file and lines.
func (p Program) located() string { return "#line 1 " + quote(p.Path) + "\n" + p.Text + "\n\n" }

// quote writes text as a C string, which a compiler's response file reads too.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}

// job is one run of a tool in a scratch folder.
type job struct {
	tool Tool
	// path is the program, or "" to find the tool.
	path string
	// subject names the input in messages.
	subject string
	// files are written into the folder first, and output is read from it afterwards.
	files  map[string]string
	args   []string
	output string
	// limit, if not 0, is the longest that the tool may run.
	limit time.Duration
	// urgent is set if it is to have as much of the cores as this process.
	urgent bool
}

const toolNiceness = 10

// run returns the output file and the log. A tool that exits with a failure, or runs past
// its limit, gives a *CompileError.
func (j job) run(ctx context.Context) (output []byte, log string, err error) {
	path := j.path
	if path == "" {
		if path, err = Find(j.tool); err != nil {
			return nil, "", err
		}
	}
	folder, err := os.MkdirTemp("", "coarsen-")
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	for name, text := range j.files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return nil, "", err
		}
	}
	var printed bytes.Buffer
	limited := ctx
	if j.limit > 0 {
		var cancel func()
		limited, cancel = context.WithTimeout(ctx, j.limit)
		defer cancel()
	}
	command := exec.CommandContext(limited, path, j.args...)
	command.Dir, command.Stdout, command.Stderr = folder, &printed, &printed
	// After a cancellation, the tool's children may hold its output open.
	command.WaitDelay = time.Second
	command.Env = append(command.Environ(), "TMPDIR="+folder)
	if err = command.Start(); err == nil {
		// A GPU's worker must not wait for a core behind the assemblers. The tool may have ended already.
		if !j.urgent {
			_ = syscall.Setpriority(syscall.PRIO_PROCESS, command.Process.Pid, toolNiceness)
		}
		err = command.Wait()
	}
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, "", ctx.Err()
	case err != nil && limited.Err() != nil:
		return nil, "", &CompileError{Tool: j.tool, File: j.subject, StoppedAfter: j.limit}
	case errors.As(err, &exit) && exit.Exited():
		return nil, "", &CompileError{Tool: j.tool, File: j.subject, Log: printed.String()}
	case err != nil:
		return nil, "", fmt.Errorf("running %s: %w", path, err)
	}
	output, err = os.ReadFile(filepath.Join(folder, j.output))
	return output, printed.String(), err
}

// blameInput marks a *CompileError as the user's to mend.
func blameInput(err error) error {
	if errors.As(err, new(*CompileError)) {
		return fault.Input(err)
	}
	return err
}
