// Command everyday measures what the engine can gain on the everyday kernels,
// on this machine's GPU. It prints a Markdown table; docs/measuring.md explains
// the columns.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
)

// everyday names the benchmark's kernels in the corpus, in the table's order.
var everyday = strings.Fields(`saxpy scale addhalf gray gelu option gather strided transpose transtile matmul
	mattile conv7 jacobi nbody kmeans reduce warpsum histo spmv mandel rmsnorm`)

// settings are the command's flags.
type settings struct {
	kernels, sizes, jsonPath string
	candidatesOnly           bool
}

func main() {
	var s settings
	flag.StringVar(&s.kernels, "kernels", strings.Join(everyday, ","), "corpus kernels, separated by commas")
	flag.StringVar(&s.sizes, "sizes", "reference", "size labels separated by commas, \"reference\" or \"all\"")
	flag.BoolVar(&s.candidatesOnly, "candidates", false, "measure only the candidates, not the whole sweep")
	flag.StringVar(&s.jsonPath, "json", "", "write every config's time, registers and spills to this `file`")
	contest.Main("everyday", func(ctx context.Context) error { return run(ctx, s) })
}

func run(ctx context.Context, s settings) error {
	workloads, err := choose(strings.Split(s.kernels, ","), strings.Split(s.sizes, ","))
	if err != nil {
		return err
	}
	selector := collect.Sweep
	if s.candidatesOnly {
		selector = collect.Candidates
	}
	r := &results{Results: contest.NewResults()}
	if err := r.Measure(ctx, workloads, selector, judge(s.candidatesOnly)); err != nil {
		return err
	}
	// What was measured is reported even if the manual kernels cannot be.
	err = measureManual(ctx, r.Rows)
	r.summarize()
	fmt.Print(r.markdown())
	return errors.Join(err, contest.WriteJSON(s.jsonPath, r), r.Err())
}

// choose returns the corpus's workloads of the named kernels and sizes.
func choose(names, sizes []string) ([]*kernels.Workload, error) {
	corpus, err := kernels.Corpus()
	if err != nil {
		return nil, err
	}
	var chosen []*kernels.Workload
	for _, name := range names {
		var labels []string
		before := len(chosen)
		for _, w := range collect.GPU.Sizes(corpus) {
			if w.Name != name {
				continue
			}
			labels = append(labels, w.Size)
			if slices.Contains(sizes, w.Size) || slices.Contains(sizes, "all") || w.Reference && slices.Contains(sizes, "reference") {
				chosen = append(chosen, w)
			}
		}
		if labels == nil {
			return nil, fault.Inputf("the corpus has no kernel %q; the everyday kernels are %s", name, strings.Join(everyday, ", "))
		}
		if len(chosen) == before {
			return nil, fault.Inputf("%s has no size %s; it has %s", name, strings.Join(sizes, " or "), strings.Join(labels, ", "))
		}
	}
	return chosen, nil
}
