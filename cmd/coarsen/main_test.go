package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/kernels"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// decode runs a command, whose JSON must have exactly the fields of T.
func decode[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	root := rootCommand()
	root.SetArgs(append(args, "--json", "--model", fixtureModel, "--gpu", "h100"))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	if status := execute(t.Context(), root, &stderr); status != statusDone {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	var printed, expected any
	must(0, json.Unmarshal(stdout.Bytes(), &result))
	must(0, json.Unmarshal(stdout.Bytes(), &printed))
	must(0, json.Unmarshal(must(json.Marshal(result)), &expected))
	if !reflect.DeepEqual(printed, expected) || strings.Contains(stdout.String(), "null") {
		t.Fatalf("got %s, want %v with no null", &stdout, expected)
	}
	return result
}

// These repeat the interface that scripts rely on, so that a change to the command's own types is caught.
type (
	predictJSON struct {
		Kernel     string `json:"kernel"`
		Chosen     string `json:"chosen"`
		Stage      string `json:"stage,omitempty"`
		Candidates []struct {
			ID      string  `json:"id"`
			Speedup float64 `json:"predicted_speedup"`
		} `json:"candidates"`
		Refusals []struct {
			Reason string `json:"reason"`
			Line   int    `json:"line"`
		} `json:"refusals"`
	}
	applyJSON struct {
		Kernel string `json:"kernel"`
		Entry  string `json:"entry"`
		ID     string `json:"id"`
		Launch struct {
			Grid        [3]uint32 `json:"grid"`
			Block       [3]uint32 `json:"block"`
			SharedBytes uint32    `json:"shared_bytes"`
			ExtraArgs   []uint32  `json:"extra_args"`
		} `json:"launch"`
	}
)

const example = "../../examples/matmul.yaml"

func TestApplyTakesWhatPredictChose(t *testing.T) {
	all, top := decode[predictJSON](t, "predict", example, "--top", "0"), decode[predictJSON](t, "predict", example, "--top", "3")
	if all.Kernel != "matmul" || len(all.Candidates) < 10 || all.Chosen != all.Candidates[0].ID || !reflect.DeepEqual(top.Candidates, all.Candidates[:3]) {
		t.Fatalf("got %+v and %+v", all, top)
	}
	if applied := decode[applyJSON](t, "apply", example, "-o", os.DevNull); applied.ID != all.Chosen {
		t.Errorf("applied %s, but predicted %s", applied.ID, all.Chosen)
	}
}

func TestRefusalsInJSON(t *testing.T) {
	p := decode[predictJSON](t, "predict", "testdata/files/unknown.ptx", "--grid", "4096", "--block", "256")
	if p.Chosen != "original" || len(p.Candidates) != 1 || p.Candidates[0].Speedup != 1 || len(p.Refusals) != 1 || p.Refusals[0].Line != 8 {
		t.Errorf("got %+v", p)
	}
}

// A user who launches the file as the JSON says gets the original's results.
func TestPrintedLaunchIsRight(t *testing.T) {
	w := must(kernels.FindWorkload(example, "matmul", "tiny"))
	reference := must(equivalence.Reference(t.Context(), w, must(w.Kernel(t.Context(), 0))))
	candidates := decode[predictJSON](t, "predict", example, "--size", "tiny", "--top", "0").Candidates
	ids := []string{"original"}
	for i := 0; i < len(candidates); i += 1 + len(candidates)/5 {
		ids = append(ids, candidates[i].ID)
	}
	for _, id := range ids {
		path := filepath.Join(t.TempDir(), "out.ptx")
		a := decode[applyJSON](t, "apply", example, "--size", "tiny", "--config", id, "-o", path)
		launch := kernels.Launch{Grid: a.Launch.Grid, Block: a.Launch.Block, SharedBytes: a.Launch.SharedBytes}
		got, err := reference.Check(t.Context(), string(must(os.ReadFile(path))), a.Entry, launch, a.Launch.ExtraArgs)
		if err != nil || got.Verdict != equivalence.Exact || a.ID != id {
			t.Errorf("%s: %+v gives %v, %v", id, a, got, err)
		}
	}
}

func TestPanicLeavesNoStackTrace(t *testing.T) {
	var stderr strings.Builder
	root := &cobra.Command{Run: func(*cobra.Command, []string) { panic("a bug") }}
	root.SetArgs([]string{})
	if status := execute(t.Context(), root, &stderr); status != statusFailed || strings.Count(stderr.String(), "\n") != 1 ||
		!strings.Contains(stderr.String(), "internal error: a bug") {
		t.Errorf("exit status %d: %s", status, &stderr)
	}
}

func TestInterruptedApplyWritesNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stderr strings.Builder
	root, folder := rootCommand(), t.TempDir()
	root.SetArgs([]string{"apply", example, "--config", "original", "-o", filepath.Join(folder, "out.ptx")})
	if status := execute(ctx, root, &stderr); status != statusFailed || stderr.String() != "coarsen: interrupted\n" || len(must(os.ReadDir(folder))) > 0 {
		t.Errorf("exit status %d: %s", status, &stderr)
	}
}

func TestDoctorTellsDriverFromGPU(t *testing.T) {
	for err, want := range map[error][2]bool{nil: {true, true}, cuda.ErrNoGPU: {true, false}, cuda.ErrNoDriver: {false, false}} {
		if got := deviceFindings(cuda.Device{Name: "NVIDIA H200", SM: 90}, err); [2]bool{got[0].Found, got[1].Found} != want {
			t.Errorf("after %v: %+v", err, got)
		}
	}
}

func TestExampleIsTheBundledKernel(t *testing.T) {
	for copied, original := range map[string]string{"matmul.cu": "matmul.cu", "matmul.ptx": "ptx/matmul.ptx"} {
		if !bytes.Equal(must(os.ReadFile("../../examples/"+copied)), must(os.ReadFile("../../kernels/corpus/"+original))) {
			t.Errorf("examples/%s differs from kernels/corpus/%s: copy it again", copied, original)
		}
	}
}
