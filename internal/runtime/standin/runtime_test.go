package standin

import (
	"io/fs"
	"testing"

	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/internal/runtime/ccore"
)

func TestRuntimeCompilesCleanly(t *testing.T) {
	t.Setenv("COARSEN_CACHE", t.TempDir())
	if _, err := toolchain.BuildC(t.Context(), testenv.CC(t), []fs.FS{runtimeSources, ccore.Sources}, "strict.o",
		"-std=gnu11", "-Wall", "-Wextra", "-Werror", "-O1", "-D_FORTIFY_SOURCE=2", "-c", "runtime.c"); err != nil {
		t.Error(err)
	}
}
