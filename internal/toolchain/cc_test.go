package toolchain_test

import (
	"errors"
	"os/exec"
	"testing"
	"testing/fstest"

	"github.com/coarsen/coarsen/internal/testenv"
	"github.com/coarsen/coarsen/internal/toolchain"
)

func TestBuildCFollowsItsSources(t *testing.T) {
	testenv.CC(t)
	t.Setenv("COARSEN_CACHE", t.TempDir())
	build := func(header string) (string, error) {
		return toolchain.BuildC(t.Context(), "", fstest.MapFS{
			"c/main.c": {Data: []byte("#include \"status.h\"\nint main(void) { return STATUS; }")}, "c/status.h": {Data: []byte(header)},
		}, "program", "main.c")
	}
	paths := map[string]bool{}
	for _, header := range []string{"#define STATUS 3", "#define STATUS 4", "#define STATUS 3"} {
		path, err := build(header)
		if _, lookErr := exec.LookPath(path); err != nil || lookErr != nil {
			t.Fatal(err, lookErr)
		}
		paths[path] = true
	}
	if len(paths) != 2 {
		t.Errorf("two different programs gave %v", paths)
	}
	if _, err := build(""); !errors.As(err, new(*toolchain.CompileError)) {
		t.Errorf("got %v, want a CompileError", err)
	}
}
