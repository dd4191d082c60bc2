package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/datasets/published"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "nvcc" { // a script's link to coarsen
		main()
	}
	testscript.Main(m, map[string]func(){"coarsen": main})
}

// fixtureModel has two splits: it likes any coarsening, and dislikes a low occupancy. It was trained on nothing.
const fixtureModel = "../../model/testdata/v1.model"

// TestScripts runs each script in a folder that has the examples, testdata/files and fixture.model, and with any GPU hidden.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "need": need, "cut": cut, "await": await, "excerpt": excerpt, "invent": inventTimes, "relabel": relabel,
			"profiled": profiled,
		},
	})
}

type testKey struct{}

func setUp(env *testscript.Env) error {
	env.Values[testKey{}] = env.T()
	env.Setenv("CUDA_VISIBLE_DEVICES", "")
	env.Setenv("COARSEN_CACHE", filepath.Join(env.WorkDir, ".cache"))
	model, err := os.ReadFile(fixtureModel)
	return errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, "fixture.model"), model, 0o666),
		os.CopyFS(env.WorkDir, os.DirFS("../../examples")), os.CopyFS(env.WorkDir, os.DirFS("testdata/files")))
}

// status N PROGRAM ARGUMENTS... runs a program that must end with that exit status, one message and no stack trace.
func status(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	printed := ts.ReadFile("stderr")
	if strings.Count(printed, "coarsen: ")-strings.Count(printed, "coarsen: warning: ") != 1 || strings.Contains(printed, "goroutine") {
		ts.Fatalf("want one message")
	}
}

// need TOOL... makes tools available to the script, which is skipped if one is missing.
func need(ts *testscript.TestScript, _ bool, args []string) {
	finders := map[toolchain.Tool]func(testing.TB) string{
		toolchain.NVRTC: testenv.NVRTC, toolchain.Nvcc: testenv.Nvcc, toolchain.Ptxas: testenv.Ptxas,
		toolchain.Clang: testenv.Clang, toolchain.LightGBM: testenv.LightGBM,
	}
	for _, name := range args {
		tool := toolchain.Tool(name)
		ts.Setenv(tool.Variable(), finders[tool](ts.Value(testKey{}).(testing.TB)))
	}
	ts.Setenv(toolchain.Libclc.Variable(), os.Getenv(toolchain.Libclc.Variable()))
}

// cut FROM TO copies the first half of a file.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text[:len(text)/2]), 0o666))
}

// await FILE TEXT waits until a file has the text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(ts.MkAbs(args[0])); strings.Contains(string(text), args[1]) {
			return
		}
	}
	ts.Fatalf("%s never had %q", args[0], args[1])
}

// excerpt FILE WORKLOAD... saves the published measurements of some workloads.
func excerpt(ts *testscript.TestScript, _ bool, args []string) {
	d, err := published.Open()
	ts.Check(err)
	part, err := d.Filter(func(m datasets.Measurement) bool {
		w, _ := d.Workload(m.Kernel, m.Workload)
		return slices.Contains(args[1:], w.Name)
	})
	ts.Check(err)
	ts.Check(part.Save(ts.MkAbs(args[0])))
}

// relabel FILE [SMS] says that a dataset's H200 was a made-up GPU.
func relabel(ts *testscript.TestScript, _ bool, args []string) {
	d, fixture := must(datasets.Open(ts.MkAbs(args[0]))), datasets.Device{GPU: "test fixture", Arch: 90}
	if len(args) > 1 {
		fixture.Figures.SMs = must(strconv.Atoi(args[1]))
	}
	ts.Check(d.AddDevice(fixture))
	for i, m := range d.Measurements {
		if strings.Contains(m.Device, "H200") {
			d.Measurements[i].Device = fixture.ID()
		}
	}
	ts.Check(d.Save(ts.MkAbs(args[0])))
}

// invent FROM TO WINNER copies the emulator's last tuning run as one of a made-up GPU, with made-up times.
// The trial whose setting and config, joined by commas, are WINNER, or the "last", takes 50 µs, and the others 100 µs or a little more.
func inventTimes(ts *testscript.TestScript, _ bool, args []string) {
	d, err := datasets.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	run := d.TuningRuns()[len(d.TuningRuns())-1]
	run.Device = datasets.Device{GPU: "test fixture", Arch: 90}
	w, err := datasets.Append(ts.MkAbs(args[1]))
	ts.Check(err)
	_, err = w.AddTuningRun(run)
	ts.Check(err)
	for i, t := range run.Trials {
		if t.Status.Matched() {
			t.Time = 100*time.Microsecond + time.Duration(i)
		}
		if strings.Join(append(slices.Clone(t.Setting), t.Config), ",") == args[2] || args[2] == "last" && i == len(run.Trials)-1 {
			t.Time = 50 * time.Microsecond
		}
		ts.Check(w.AddTrial(t))
	}
	ts.Check(w.Close())
}
