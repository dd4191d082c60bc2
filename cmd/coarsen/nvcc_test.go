package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/internal/native/testenv"
)

// TestNvcc builds programs against a fake CUDA, which prints launches. TestNvccOnGPU runs the same scripts for real.
func TestNvcc(t *testing.T) {
	t.Parallel()
	fake := filepath.Join(t.TempDir(), "libcuda.so.1")
	if printed, err := exec.Command(testenv.CC(t), "-w", "-shared", "-fPIC", "-o", fake, "testdata/nvcc/files/fakecuda.c", "-Wl,-soname,libcuda.so.1").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	t.Run("cuda13", func(t *testing.T) { runNvccScripts(t, testenv.Nvcc(t), fake, "*") })
	t.Run("cuda12", func(t *testing.T) {
		runNvccScripts(t, testenv.Nvcc12(t), fake, "launches", "builds", "ptxas", "attributes", "extended")
	})
}

// runNvccScripts runs scripts with an nvcc on PATH. They link the fake library in place of CUDA's, unless that is "".
func runNvccScripts(t *testing.T, nvcc, fake string, names ...string) {
	testenv.CMake(t)
	var scripts []string
	for _, name := range names {
		matches, _ := filepath.Glob("testdata/nvcc/" + name + ".txtar")
		scripts = append(scripts, matches...)
	}
	cache, nvrtc := t.TempDir(), testenv.NVRTC(t)
	testscript.Run(t, testscript.Params{
		Files: scripts, RequireExplicitExec: true,
		Condition: func(name string) (bool, error) {
			if tool, ok := strings.CutPrefix(name, "tool:"); ok {
				_, err := exec.LookPath(tool)
				return err == nil || os.Getenv("CI") == "true", nil
			}
			switch name {
			case "fake":
				return fake != "", nil
			case "listed":
				return cuda.List().Model != "", nil
			}
			return false, fmt.Errorf("unknown condition %s", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"launches": launchesVariant, "unset": unset, "port": setPort, "invent": inventTimes, "profiled": profiled},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(nvcc)+":"+env.Getenv("PATH"))
			env.Setenv("COARSEN_CACHE", cache)
			env.Setenv("LD_LIBRARY_PATH", os.Getenv("LD_LIBRARY_PATH"))
			env.Setenv("COARSEN_NVRTC", nvrtc)
			folders, cudart := fmt.Sprintf("-L%s/../lib64 -L%[1]s/../lib ", filepath.Dir(nvcc)), "-lcudart_static -ldl -lrt -lpthread"
			if fake != "" {
				cudart = fake
				env.Setenv("LD_LIBRARY_PATH", filepath.Dir(fake))
				env.Setenv("NVCC_APPEND_FLAGS", "--no-compress -cudart none -Xlinker "+fake)
			}
			module, err := os.ReadFile("../../cmake/Coarsen.cmake")
			return errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, "Coarsen.cmake"), module, 0o666),
				os.WriteFile(filepath.Join(env.WorkDir, "cudart.flags"), []byte(folders+cudart), 0o666),
				os.CopyFS(env.WorkDir, os.DirFS("../../examples")), os.CopyFS(env.WorkDir, os.DirFS("testdata/nvcc/files")))
		},
	})
}

// launches PROGRAM ARGUMENTS... runs a program that must launch the variant of brighten.jsonl, and print plain.out.
func launchesVariant(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec(args[0], args[1:]...))
	if !regexp.MustCompile(`(?m)^coarsen: brighten<3> .*: w128-f8$`).MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("the variant was not launched")
	}
	if got, want := ts.ReadFile("stdout"), ts.ReadFile("plain.out"); got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}

// port VARIABLE sets a variable to a port of this machine that is free.
func setPort(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Setenv(args[0], fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	ts.Check(listener.Close())
}

// unset VARIABLE... empties variables.
func unset(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Setenv(name, "")
	}
}
