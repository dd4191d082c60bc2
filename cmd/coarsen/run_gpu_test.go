//go:build gpu

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/runtime/interpose"
)

func TestRunKeepsStateOnGPU(t *testing.T) {
	// -arch=native would embed no PTX.
	arch := fmt.Sprint("-arch=sm_", must(cuda.ProbeAll())[0].SM)
	for name, flags := range map[string]string{
		"static cudart":                     arch,
		"shared cudart, per-thread streams": arch + " -cudart=shared -default-stream=per-thread",
		"only PTX":                          "-arch=compute_80",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), "state")
			nvcc := exec.CommandContext(t.Context(), testenv.Nvcc(t), append(strings.Fields(flags), "-o", program, "testdata/run/state.cu")...)
			if printed, err := nvcc.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, printed)
			}
			sameUnderRun(t, []string{program}, "weigh", "fetch", "extended", "threaded", "captured")
		})
	}
}

func TestRunServesPythonOnGPU(t *testing.T) {
	for script, changed := range map[string][]string{
		"cupy_arrays": {"cupy_add", "cupy_exp", "cupy_maximum"}, "numba_matmul": {"matmul"}, "triton_blend": {"blend"},
		"torch_training": nil, "jax_training": nil,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			library, _, _ := strings.Cut(script, "_")
			if exec.CommandContext(t.Context(), "python3", "-c", "import "+library).Run() != nil {
				t.Skipf("%s is not installed", library)
			}
			sameUnderRun(t, []string{"python3", "-B", "../../examples/python/" + script + ".py", "2"}, changed...)
		})
	}
}

// sameUnderRun runs a program that prints digests: alone, with --check, and then with what that has left in the cache.
// With --check, variants are there from the first launch, so each changed kernel must have run one. Without it they are
// loaded only while the GPU is idle, which a kernel that several threads launch may never see.
func sameUnderRun(t *testing.T, program []string, changed ...string) {
	t.Helper()
	folder := t.TempDir()
	cache, summaryFile := filepath.Join(folder, "cache"), filepath.Join(folder, "summary.json")
	t.Cleanup(func() { _ = exec.Command("flock", filepath.Join(cache, "helpers"), "true").Run() }) // there may be no cache
	digests := func(before ...string) []string {
		args := slices.Concat(before, program)
		command := exec.CommandContext(t.Context(), args[0], args[1:]...)
		command.Env = append(os.Environ(), "COARSEN_CACHE="+cache)
		printed, err := command.CombinedOutput()
		if t.Logf("%s\n%s", args, printed); err != nil || strings.Contains(string(printed), "coarsen: warning") {
			t.Fatalf("the run failed or warned: %v", err)
		}
		return regexp.MustCompile(`digest \w+`).FindAllString(string(printed), -1)
	}
	want := digests()
	for _, flag := range []string{"--check=true", "--check=false"} {
		if got := digests("coarsen", "run", flag, "--summary", summaryFile, "--"); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("with %s: got %q, want %q", flag, got, want)
		}
		var summary interpose.Summary
		must(0, json.Unmarshal(must(os.ReadFile(summaryFile)), &summary))
		for _, name := range changed {
			if (flag == "--check=true" || name != "threaded") && !slices.ContainsFunc(summary.Kernels, func(k interpose.Kernel) bool { return strings.Contains(k.Name, name) && k.VariantLaunches > 0 }) {
				t.Errorf("with %s, %s ran no variant: %+v", flag, name, summary)
			}
		}
	}
}
