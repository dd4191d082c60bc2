// Package toolchain finds and drives the native tools that coarsen can use:
// NVRTC, nvcc, ptxas or the driver's assembler, nvlink with libcudadevrt, clang with
// libclc, LightGBM and a C compiler. None is needed until it is asked for.
package toolchain

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/fault"
)

// Tool names a native program or library.
type Tool string

// The tools.
const (
	NVRTC        Tool = "NVRTC"
	Nvcc         Tool = "nvcc"
	Ptxas        Tool = "ptxas"
	Ptxjit       Tool = "ptxjit"
	Nvlink       Tool = "nvlink"
	Libcudadevrt Tool = "libcudadevrt"
	Clang        Tool = "clang"
	Libclc       Tool = "libclc"
	LightGBM     Tool = "LightGBM"
	CC           Tool = "cc"
)

// Variable is the environment variable that gives the tool's path: COARSEN_NVCC.
func (t Tool) Variable() string { return "COARSEN_" + strings.ToUpper(string(t)) }

// Purpose says what the tool is needed for.
func (t Tool) Purpose() string {
	return map[Tool]string{
		NVRTC:        "compiles .cu kernels",
		Nvcc:         "compiles .cu files that have host code",
		Ptxas:        "assembles variants for measuring",
		Ptxjit:       "is the driver's own assembler, with which coarsen run needs no ptxas",
		Nvlink:       "links kernels that launch kernels, for measuring",
		Libcudadevrt: "has the functions that launch kernels from the device",
		Clang:        "compiles .cl kernels",
		Libclc:       "has OpenCL's built-in functions",
		LightGBM:     "trains models",
		CC:           "builds the run-time pieces of coarsen run and coarsen runtime",
	}[t]
}

// Remedy says how to get the tool.
func (t Tool) Remedy() string {
	install := "either run scripts/setup in coarsen's source, or install the CUDA toolkit and set CUDA_HOME"
	switch t {
	case Clang, Libclc:
		install = "run apt-get install clang-19 libclc-19"
	case Ptxjit:
		install = "install NVIDIA's driver, which has " + ptxjitName
	case CC:
		install = "run apt-get install gcc"
	case LightGBM:
		install = "either run scripts/setup in coarsen's source, or install liblightgbm from conda-forge"
	}
	return fmt.Sprintf("%s, or set %s to its path", install, t.Variable())
}

// MissingError says that a tool was not found.
type MissingError struct {
	Tool Tool
	// Setting is the value of the tool's variable, if that is what led nowhere.
	Setting string
}

func (e *MissingError) Error() string {
	if e.Setting != "" {
		return fmt.Sprintf("%s was not found: %s is %q, which is not a file; correct or unset it", e.Tool, e.Tool.Variable(), e.Setting)
	}
	return fmt.Sprintf("%s was not found: %s", e.Tool, e.Tool.Remedy())
}

// Find returns a tool's absolute path, or a *MissingError. It tries the tool's
// variable, the cache folder, CUDA_HOME, PATH and the usual places, in that order.
// The linker and its library must suit ptxas, so after their variables they are sought beside it.
func Find(t Tool) (string, error) {
	setting := os.Getenv(t.Variable())
	candidates := []string{setting}
	if setting == "" {
		candidates = t.candidates()
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return filepath.Abs(path)
		}
	}
	return "", fault.Input(&MissingError{t, setting})
}

func (t Tool) candidates() []string {
	switch t {
	case Clang:
		return []string{onPath("clang-19"), onPath("clang")}
	case CC:
		return []string{onPath("cc"), onPath("gcc"), onPath("clang")}
	case Libclc:
		return under([]string{"/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc"}, "nvptx64--nvidiacl.bc")
	case Ptxjit:
		return []string{loadersPtxjit()}
	case NVRTC:
		return under(libraryFolders(), "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so")
	case LightGBM:
		return under(libraryFolders(), "lib_lightgbm.so")
	case Libcudadevrt:
		beside := under([]string{ptxasPrefix()}, "lib64", "lib", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib")
		return under(append(beside, libraryFolders()...), "libcudadevrt.a")
	}
	preferred, usual := prefixes()
	if t == Nvlink {
		preferred = append([]string{ptxasPrefix()}, preferred...)
	}
	name := filepath.Join("bin", string(t))
	return slices.Concat(under(preferred, name), []string{onPath(string(t))}, under(usual, name))
}

// ptxasPrefix returns the installation that ptxas belongs to, or "".
func ptxasPrefix() string {
	path, _ := Find(Ptxas) // without one, the other places remain
	return prefixOf(path)
}

// prefixes returns the installations to try before PATH, and those to try after it.
func prefixes() (preferred, usual []string) {
	if folder, err := cache.Folder(); err == nil {
		preferred = append(preferred, filepath.Join(folder, "tools"))
	}
	preferred = append(preferred, cmp.Or(os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH")))
	return preferred, []string{prefixOf(onPath("nvcc")), os.Getenv("CONDA_PREFIX"), "/usr/local/cuda", "/usr/local", "/usr"}
}

func libraryFolders() []string {
	preferred, usual := prefixes()
	folders := []string{"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}
	return slices.Concat(under(preferred, folders...), filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), under(usual, folders...))
}

// under joins each name to each folder that is not "".
func under(folders []string, names ...string) []string {
	var paths []string
	for _, folder := range folders {
		if folder == "" {
			continue
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// onPath returns where PATH has a program, or "".
func onPath(name string) string { return FindIn(os.Getenv("PATH"), name) }

// FindIn returns the path of a program in a list of folders, or "". It passes over links to this program, which may stand in for the other.
func FindIn(folders, program string) string {
	for _, folder := range filepath.SplitList(folders) {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(path) && !IsSelf(path) {
			return path
		}
	}
	return ""
}

// IsSelf reports whether a path leads to this program.
func IsSelf(path string) bool {
	self, selfErr := os.Stat("/proc/self/exe")
	other, err := os.Stat(path)
	return selfErr == nil && err == nil && os.SameFile(self, other)
}

// prefixOf returns the installation that a program or library belongs to, or "".
func prefixOf(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if path == "" || err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(resolved))
}
