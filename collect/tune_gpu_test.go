//go:build gpu

package collect

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
)

func TestTuningOutlivesEveryFailureOnGPU(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"fill.cu": `extern "C" __global__ void fill(int *out, int mode) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (MODE == 3) out += 1ll << 40;
			while (MODE == 4 && ((volatile int *)out)[i] != 7) {}
			out[i] = MODE == 0 ? i : 2 * i + mode - MODE;
			static_assert(MODE != 2, "");
		}`,
		"fill.yaml": `{version: 1, source: fill.cu, parameters: {MODE: {from: 0, to: 5}}, grid: 4096, block: 256, search: {strategy: full},
arguments: [{type: int, count: 2^20, output: true, expected: {pattern: 2 * i}}, {type: int, value: MODE}]}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	w := must(kernels.LoadWorkloads(filepath.Join(folder, "fill.yaml")))[0]
	tuning, err := Tune(t.Context(), w, filepath.Join(folder, "fill.tuning"), TuneOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]datasets.Status{}
	for _, trial := range tuning.Run.Latest() {
		got[trial.Setting[0]] = trial.Status
	}
	want := map[string]datasets.Status{
		"0": datasets.Mismatch, "1": datasets.Exact, "2": datasets.CompileFailed, "3": datasets.Faulted, "4": datasets.Hung, "5": datasets.Exact,
	}
	if best, ok := tuning.Run.Best(); !maps.Equal(got, want) || !ok || best.Round != 1 {
		t.Errorf("got %v, and the best %+v", got, best)
	}
}
