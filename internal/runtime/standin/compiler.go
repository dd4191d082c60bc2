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

// inputFile matches the names that nvcc takes as input, some of which may be executable.
var inputFile = regexp.MustCompile(`(?i)\.(cu|c|cc|cpp|cxx|i|ii|ptx|cubin|fatbin|o|obj|a|lib|res|so(\.\d+)*)$`)

// splitCommand takes the programs off the front of some arguments. The last is nvcc, under any name, and the others launch it.
func splitCommand(args []string) (launchers []string, nvcc string, rest []string, err error) {
	count := 0
	for ; count < len(args) && !strings.HasPrefix(args[count], "-") && !inputFile.MatchString(args[count]); count++ {
		if _, err := exec.LookPath(args[count]); err != nil && filepath.Base(args[count]) != string(toolchain.Nvcc) {
			break
		}
	}
	if nvcc = string(toolchain.Nvcc); count > 0 {
		launchers, nvcc = args[:count-1], args[count-1]
	}
	if command := os.Getenv(launcherVariable); command != "" {
		launchers = append([]string{"/bin/sh", "-c", "exec " + command + ` "$@"`, launcherVariable}, launchers...)
	}
	nvcc, err = findNvcc(nvcc)
	return launchers, nvcc, args[count:], err
}

// findNvcc passes over links to this program.
func findNvcc(name string) (string, error) {
	if path, err := exec.LookPath(name); name != string(toolchain.Nvcc) && !isSelf(path) {
		return path, err
	}
	if os.Getenv(toolchain.Nvcc.Variable()) == "" {
		for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
			if path := findIn(folder, string(toolchain.Nvcc)); path != "" && !isSelf(path) {
				return path, nil
			}
		}
	}
	return toolchain.Find(toolchain.Nvcc)
}

func isSelf(path string) bool {
	self, selfErr := os.Stat("/proc/self/exe")
	other, err := os.Stat(path)
	return selfErr == nil && err == nil && os.SameFile(self, other)
}

// keysCcache reports whether a ccache in front of coarsen wants these arguments' output for its key. That would hold
// none of the settings.
func keysCcache(args []string) bool {
	parent, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", os.Getppid()))
	return filepath.Base(parent) == "ccache" && slices.Contains(args, "-E")
}
