package main

import (
	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/transform"
)

// results is the JSON file.
type results struct {
	contest.Results
	// PruningCost is how much longer the best candidates take than the best of the sweep: 0.01 is 1%.
	PruningCost *float64 `json:"pruning_cost,omitempty"`
}

const (
	blockSize  contest.Column = "block_size"
	serialOnly contest.Column = "serial_only"
	candidates contest.Column = "candidates"
	wholeSweep contest.Column = "sweep"
	manual     contest.Column = "manual"
)

// judge gives each column its fastest config, which is the original if none beats it.
func judge(candidatesOnly bool) contest.Judge {
	return func(r *contest.Row) map[contest.Column]transform.Config {
		hasSerial := false
		for _, e := range r.Configs {
			hasSerial = hasSerial || e.Config.Lowering == transform.Serial
		}
		admits := map[contest.Column]func(contest.Entry) bool{
			blockSize:  func(e contest.Entry) bool { return e.Config.Copies() == 1 },
			candidates: func(e contest.Entry) bool { return e.Candidate },
		}
		if !candidatesOnly {
			admits[wholeSweep] = func(contest.Entry) bool { return true }
			// Without a branch that depends on the copy, the lowerings are the same.
			admits[serialOnly] = func(e contest.Entry) bool {
				return !hasSerial || e.Config.Lowering == transform.Serial || e.Config.Copies() == 1
			}
		}
		best := map[contest.Column]transform.Config{}
		for c, admit := range admits {
			best[c], _ = r.Fastest(1, admit)
		}
		return best
	}
}

func (r *results) summarize() {
	r.Summarize()
	if r.Means[wholeSweep] > 0 && r.Means[candidates] > 0 {
		r.PruningCost = new(r.Means[wholeSweep]/r.Means[candidates] - 1)
	}
}
