package transform

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/kernels"
)

func TestLaunchesMergeOnlyWhereOrderCannotMatter(t *testing.T) {
	t.Parallel()
	const flag = "--independent-launches"
	module := loadKernel(t, filepath.Join("testdata/refused", "launches.cu"), "tail").PTX()
	for name, refusal := range map[string]string{
		"one_thread": "", "own_stream": "", "new_stream_each": "", "counting": "", "scattering": "",

		"every_thread": flag, "one_thread_twice": flag, "two_threads": flag, "own_stream_in_loop": flag,
		"new_stream_reused": flag, "new_stream_shared": flag, "counting_then_raising": flag,
		"scattering_in_turns": flag, "scattering_aliased": flag, "taking_tickets": flag,

		"tail":                "a tail launch",
		"with_event":          "cudaEventRecord is not handled",
		"telling_grids_apart": "the child read_grid_id stays as it is",
		"other_module":        "another module",
		"waiting":             "a loop ends on what this reads",
	} {
		k, err := kernels.Parse("launches.ptx", []byte(module), name)
		if err != nil {
			t.Fatal(err)
		}
		for _, independent := range []bool{false, true} {
			s := subjectOf(t, k, kernels.Launch{Grid: kernels.Dim3{6, 1, 1}, Block: kernels.Dim3{128, 1, 1}, IndependentLaunches: independent})
			for _, id := range []string{"block", "i128"} {
				_, err := s.plan.Apply(config(t, id))
				if refusal == "" || refusal == flag && independent {
					if err != nil {
						t.Errorf("%s, %s, independent %v: %v", name, id, independent, err)
					}
				} else if err == nil || !strings.Contains(err.Error(), refusal) || len(s.plan.Candidates()) > 0 {
					t.Errorf("%s, %s, independent %v: got %v and %d candidates, want a refusal with %q", name, id, independent, err, len(s.plan.Candidates()), refusal)
				}
			}
			if _, err := s.plan.Apply(config(t, "b2")); err == nil {
				t.Errorf("%s: its blocks, and so their streams, were merged", name)
			}
		}
	}
}

func TestNoChildRunsInAParentThatMustMakeFailingLaunches(t *testing.T) {
	t.Parallel()
	module := loadKernel(t, filepath.Join("testdata/refused", "launches.cu"), "tail").PTX()
	for name, refusal := range map[string]string{
		"checking": "checks for errors", "taking_status": "checks for errors", "beside_other_module": "cannot be checked beforehand",
	} {
		k, err := kernels.Parse("launches.ptx", []byte(module), name)
		if err != nil {
			t.Fatal(err)
		}
		plan := subjectOf(t, k, kernels.Launch{Grid: kernels.Dim3{6, 1, 1}, Block: kernels.Dim3{128, 1, 1}}).plan
		if _, err := plan.Apply(config(t, "block")); err != nil {
			t.Errorf("%s is not merged: %v", name, err)
		}
		if _, err := plan.Apply(config(t, "i128")); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want a refusal with %q", name, err, refusal)
		}
	}
}
