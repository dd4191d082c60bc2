package collect

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// sanitizerVariable holds a command to run Verify's worker under. compute-sanitizer
// cannot be put around the whole program, as it does not see Go start a process.
const sanitizerVariable = "COARSEN_SANITIZER"

// Result is the check of one variant on one workload.
type Result struct {
	Workload *kernels.Workload
	Config   transform.Config
	// Status is Matched if the variant gave the original's results.
	Status datasets.Status
	// Detail says what went wrong, or where a tolerance was needed.
	Detail string
}

// Verify checks the selected variants against their originals, with one launch
// each, on every one of the workloads. It times and stores nothing.
//
// Results come in the order of the workloads, and then of the configs' IDs. If
// the original fails on a workload, its own result says so, and stands in for
// those of the variants. After an error, the results so far are returned too.
//
// If COARSEN_SANITIZER holds a command, such as "compute-sanitizer
// --error-exitcode 1", the worker runs under it, and its failure is an error.
func Verify(ctx context.Context, workloads []*kernels.Workload, options Options) ([]Result, error) {
	sanitizer := strings.Fields(os.Getenv(sanitizerVariable))
	c, err := start(ctx, options, sanitizer)
	if err != nil {
		return nil, err
	}
	defer c.session.Close()
	if workloads, err = c.Shard.of(ctx, workloads); err != nil {
		return nil, err
	}
	groups, err := c.groups(ctx, workloads)
	if err != nil {
		return nil, err
	}
	var results []Result
	c.keep = func(s *size, config transform.Config, m datasets.Measurement) error {
		if config != transform.Original || s.wantsOriginal || !m.Status.Matched() {
			results = append(results, Result{s.Workload, config, m.Status, m.Detail})
		}
		return nil
	}
	c.meter.expect(groups)
	err = c.run(ctx, groups)
	if c.session.Close(); err == nil && len(sanitizer) > 0 && c.session.EndedBadly {
		err = fmt.Errorf("%s ended with a failure: see its report above", sanitizer[0])
	}

	position := make(map[*kernels.Workload]int, len(workloads))
	for i, w := range workloads {
		position[w] = i
	}
	slices.SortStableFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(position[a.Workload], position[b.Workload]), cmp.Compare(a.Config.ID(), b.Config.ID()))
	})
	return results, err
}
