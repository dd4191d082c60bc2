//go:build gpu

package cupy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The script launches the entry that the JSON names, which is the variant, and fails unless the results match.
func TestGPUCuPyLaunchesTheVariant(t *testing.T) {
	ptx := filepath.Join(t.TempDir(), "matmul.coarse.ptx")
	if err := os.WriteFile(ptx, variantPTX(t), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "python3", "-B", "matmul.py", ptx, applied).CombinedOutput()
	switch {
	case strings.Contains(string(output), "No module named 'cupy'"):
		t.Skip("CuPy is not installed")
	case err != nil || !strings.Contains(string(output), "the results match"):
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("%s", output)
}
