package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/native/testenv"
)

// TestACloneInstallsAndReleases commits the working tree to a repository of its own, and clones that.
func TestACloneInstallsAndReleases(t *testing.T) {
	t.Parallel()
	cmake, root, top := testenv.CMake(t), must(filepath.Abs("../..")), t.TempDir()
	in := func(path ...string) string { return filepath.Join(top, filepath.Join(path...)) }
	env := append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+in("installed"), "COARSEN_CACHE="+in("cache"), "GIT_CONFIG_GLOBAL="+os.DevNull)
	run := func(folder string, status int, program string, args ...string) string {
		t.Helper()
		command := exec.Command(program, args...)
		command.Dir, command.Env = folder, env
		printed, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() != status {
			t.Fatalf("%s: %v, want exit status %d\n%s", command, err, status, printed)
		}
		return string(printed)
	}
	run(top, 0, "git", "init", "origin")
	run(in("origin"), 0, "git", "--work-tree", root, "add", "--all")
	run(in("origin"), 0, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--message=all")
	run(top, 0, "git", "clone", "origin", "clone")
	clone := in("clone")
	run(clone, 0, "go", "install", "./cmd/coarsen")

	untagged := run(clone, 2, "scripts/release")
	run(clone, 0, "git", "tag", "v0.7.1")
	name := "coarsen-v0.7.1-linux-" + runtime.GOARCH
	run(clone, 0, "scripts/release")
	run(in("clone/build/release"), 0, "sha256sum", "--check", name+".tar.gz.sha256")
	run(top, 0, "tar", "-xzf", in("clone/build/release", name+".tar.gz"))
	must(0, os.Remove(in("clone/LICENSE")))
	if changed := run(clone, 2, "scripts/release"); !strings.Contains(untagged, "has no version") || !strings.Contains(changed, "is not as v0.7.1 has it") {
		t.Errorf("the refusals are %q and %q", untagged, changed)
	}
	must(0, os.RemoveAll(clone))

	for file, want := range map[string]string{
		"doc/coarsen/LICENSE": "Apache License", "doc/coarsen/licences/github.com/spf13/pflag/LICENSE": "Copyright",
		"bash-completion/completions/coarsen": "__start_coarsen", "zsh/site-functions/_coarsen": "#compdef coarsen", "fish/vendor_completions.d/coarsen.fish": "complete -c coarsen",
	} {
		if !strings.Contains(string(must(os.ReadFile(in(name, "share", file)))), want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}
	must(0, os.WriteFile(in("CMakeLists.txt"), []byte("cmake_minimum_required(VERSION 3.18)\nproject(p C)\nmessage(\"${COARSEN_EXECUTABLE}\")\n"), 0o666))
	path := "-DCMAKE_IGNORE_PATH=" + filepath.Dir(must(exec.LookPath("coarsen"))) // that one is this test
	if printed := run(top, 0, cmake, "-B", "build", path, "-DCMAKE_PROJECT_INCLUDE="+in(name, "share/coarsen/Coarsen.cmake")); !strings.Contains(printed, in(name, "bin/coarsen")) {
		t.Errorf("the CMake module did not find the binary beside it:\n%s", printed)
	}

	env = []string{}
	for _, coarsen := range []string{in("installed/coarsen"), in(name, "bin/coarsen")} {
		empty := t.TempDir()
		run(empty, 0, coarsen, "verify", "saxpy", "--device", "emulator", "--sample", "1")
		run(empty, 0, coarsen, "apply", in(name, "share/doc/coarsen/examples/matmul.ptx"), "--grid", "128,128", "--block", "16,16", "--gpu", "h100", "-o", "out.ptx")
		if !strings.Contains(string(must(os.ReadFile(filepath.Join(empty, "out.ptx")))), ".entry matmul_coarse") {
			t.Errorf("%s wrote no variant", coarsen)
		}
	}
}
