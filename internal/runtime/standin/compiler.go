package standin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// launcherVariable holds a command for the shell, such as ccache, that runs between coarsen and nvcc.
const launcherVariable = "COARSEN_LAUNCHER"

var (
	// inputFile matches the names that nvcc takes as input, some of which may be executable.
	inputFile     = regexp.MustCompile(`(?i)\.(cu|c|cc|cpp|cxx|i|ii|ptx|cubin|fatbin|o|obj|a|lib|res|so(\.\d+)*)$`)
	endsInSccache = regexp.MustCompile(`(^|[/'"\s])sccache['"\s]*$`)
)

// readCommand takes the programs off the front of some arguments. The last is nvcc, under any name, and the others launch it.
func (n *Nvcc) readCommand(args []string) (err error) {
	count := 0
	for ; count < len(args) && !strings.HasPrefix(args[count], "-") && !inputFile.MatchString(args[count]); count++ {
		if _, err := exec.LookPath(args[count]); err != nil && filepath.Base(args[count]) != string(toolchain.Nvcc) {
			break
		}
	}
	if n.path, n.args = string(toolchain.Nvcc), args[count:]; count > 0 {
		n.launchers, n.path = slices.Clone(args[:count-1]), args[count-1]
	}
	if n.path, err = findNvcc(n.path, os.Getenv("PATH")); err != nil {
		return err
	}
	if posing, _ := filepath.EvalSymlinks(n.path); endsInSccache.MatchString(posing) {
		_, behind, _ := strings.Cut(os.Getenv("PATH"), filepath.Dir(n.path))
		n.launchers = append(n.launchers, posing)
		n.path, err = findNvcc(string(toolchain.Nvcc), behind)
	}
	command := os.Getenv(launcherVariable)
	// A client leaves to coarsen a command that it does not understand, and a server is at work on it already.
	switch n.throughSccache = endsInSccache.MatchString(strings.Join(append([]string{command}, n.launchers...), " ")); {
	case n.caller.kind == sccacheClient && !n.throughSccache:
		n.launchers, n.throughSccache = append(n.launchers, n.caller.path), true
	case n.caller.kind == sccacheServer && n.throughSccache:
		n.launchers, n.throughSccache, command = nil, false, ""
	}
	if command != "" {
		n.launchers = append([]string{"/bin/sh", "-c", "exec " + command + ` "$@"`, launcherVariable}, n.launchers...)
	}
	return err
}

// findNvcc passes over links to this program.
func findNvcc(name, folders string) (string, error) {
	if path, err := exec.LookPath(name); name != string(toolchain.Nvcc) && !toolchain.IsSelf(path) {
		return path, err
	}
	if path := toolchain.FindIn(folders, string(toolchain.Nvcc)); path != "" && os.Getenv(toolchain.Nvcc.Variable()) == "" {
		return path, nil
	}
	return toolchain.Find(toolchain.Nvcc)
}

// caller is a compiler cache that stands in front of this program.
type caller struct {
	kind callerKind
	path string
}

type callerKind int

const (
	noCache callerKind = iota
	ccache
	sccacheClient
	sccacheServer
)

func findCaller() caller {
	parent := fmt.Sprint("/proc/", os.Getppid())
	path, _ := os.Readlink(parent + "/exe") // another user's process is none of these
	switch filepath.Base(strings.TrimSuffix(path, " (deleted)")) {
	case "ccache":
		return caller{ccache, path}
	case "sccache":
		// A client has the compiler's command, and a server has no arguments.
		if command, _ := os.ReadFile(parent + "/cmdline"); strings.Count(string(command), "\x00") > 1 {
			return caller{sccacheClient, path}
		}
		return caller{sccacheServer, path}
	}
	return caller{}
}
