// Package cupy tests the Python example of this folder.
package cupy

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

const (
	config  = "w32x4-f4x4"
	applied = "testdata/matmul.json"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// variantPTX spares the GPU test the command, which a machine without Go cannot build.
func variantPTX(t *testing.T) []byte {
	k := must(kernels.Load(t.Context(), "../matmul.ptx", "", kernels.CompileOptions{}))
	launch := kernels.Launch{Grid: kernels.Dim3{128, 128, 1}, Block: kernels.Dim3{16, 16, 1}}
	return []byte(must(predict.Apply(k, launch, must(transform.ParseConfig(config)))).Variant.PTX)
}

func TestInputsAreWhatApplyWrites(t *testing.T) {
	ptx := filepath.Join(t.TempDir(), "matmul.coarse.ptx")
	apply := exec.CommandContext(t.Context(), "go", "run", "../../cmd/coarsen",
		"apply", "../matmul.ptx", "--grid", "128,128", "--block", "16,16", "--config", config, "-o", ptx, "--json")
	apply.Stderr = t.Output()
	if got := must(apply.Output()); !bytes.Equal(got, must(os.ReadFile(applied))) {
		t.Errorf("%s should be\n%s", applied, got)
	}
	if !bytes.Equal(must(os.ReadFile(ptx)), variantPTX(t)) {
		t.Error("the command writes other PTX than the GPU test loads")
	}
}

func TestDocsShowTheTestedLines(t *testing.T) {
	_, function, found := strings.Cut(string(must(os.ReadFile("coarsened.py"))), "def load")
	if !found || !strings.Contains(string(must(os.ReadFile("../../docs/library.md"))), function) {
		t.Error("docs/library.md does not have the function load of coarsened.py")
	}
}
