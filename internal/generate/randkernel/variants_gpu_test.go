//go:build gpu

package randkernel_test

import (
	"os"
	"slices"
	"testing"

	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/generate/randkernel"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

func TestMain(m *testing.M) {
	collect.ServeWorker()
	os.Exit(m.Run())
}

// ptxas takes seconds over each variant with more copies, so those are left to the emulator.
func ofFewCopies(_ *kernels.Workload, plan *transform.Plan) []transform.Config {
	return slices.DeleteFunc(plan.Sweep(), func(c transform.Config) bool { return c.Copies() > 4 })
}

func TestOverlappingArgumentsOnGPU(t *testing.T) {
	var workloads []*kernels.Workload
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		workloads = append(workloads, workloadOf(t, randkernel.Overlapping(seed)))
	}
	results, err := collect.Verify(t.Context(), workloads, collect.Options{Select: collect.Sample(ofFewCopies, *configCount, 1)})
	if err != nil || len(results) < len(workloads) {
		t.Errorf("%d results for %d kernels: %v", len(results), len(workloads), err)
	}
	for _, r := range results {
		if r.Status != datasets.Exact {
			t.Errorf("%s, %s: %s: %s", r.Workload.Name, r.Config, r.Status, r.Detail)
		}
	}
	t.Logf("checked %d variants of %d kernels", len(results), len(workloads))
}
