package contest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Judge gives each column its config, from a row that holds the sweep.
type Judge func(*Row) map[Column]transform.Config

// Measure adds a row for each workload. It sweeps the selected configs, then times each column's winner again: the
// least of many noisy times would flatter it. If only that second round fails, the rows keep the sweep.
func (r *Results) Measure(ctx context.Context, workloads []*kernels.Workload, selector collect.Selector, judge Judge) error {
	folder, err := os.MkdirTemp("", "contest-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }() // it is only temporary
	path := filepath.Join(folder, "records.jsonl")

	isCandidate := map[*kernels.Workload]map[transform.Config]bool{}
	for _, w := range workloads {
		isCandidate[w] = map[transform.Config]bool{}
	}
	sweep, err := r.round(ctx, workloads, path, 0, func(w *kernels.Workload, plan *transform.Plan) []transform.Config {
		for _, c := range collect.Candidates(w, plan) {
			isCandidate[w][c] = true
		}
		return selector(w, plan)
	})
	if err != nil {
		return err
	}

	rows, winners := map[*kernels.Workload]*Row{}, map[*kernels.Workload]map[Column]transform.Config{}
	for _, w := range workloads {
		row := &Row{Kernel: w.Name, Size: w.Size, Best: map[Column]Winner{}, Workload: w}
		if err := row.AddSweep(sweep[w], isCandidate[w]); err != nil {
			return err
		}
		r.Rows, rows[w], winners[w] = append(r.Rows, row), row, judge(row)
	}
	again, err := r.round(ctx, workloads, path, 1, func(w *kernels.Workload, _ *transform.Plan) []transform.Config {
		return slices.Collect(maps.Values(winners[w]))
	})
	if err != nil {
		return err
	}
	for w, row := range rows {
		row.AddWinners(winners[w], again[w])
	}
	return nil
}

// round measures the selected configs, and reads their records back.
func (r *Results) round(ctx context.Context, workloads []*kernels.Workload, path string, round int, selector collect.Selector) (map[*kernels.Workload]Records, error) {
	summary, err := collect.Run(ctx, workloads, path, collect.Options{Select: selector, Round: round, Warn: func(text string) { fmt.Fprintln(os.Stderr, text) }})
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(os.Stderr, summary)
	r.Device = summary.Device
	dataset, err := datasets.Open(path)
	if err != nil {
		return nil, err
	}
	byKey, byWorkload := map[datasets.Key]Records{}, map[*kernels.Workload]Records{}
	for _, w := range workloads {
		k, err := w.Kernel(ctx, r.Device.Arch)
		if err != nil {
			return nil, err
		}
		byWorkload[w] = Records{}
		byKey[datasets.Key{Kernel: k.Hash(), Workload: w.Hash(), Device: r.Device.ID(), Round: round}] = byWorkload[w]
	}
	for _, m := range dataset.Measurements {
		key := m.Key
		key.Config, key.Variant = "", ""
		if found := byKey[key]; found != nil {
			found[m.Config] = m
		}
	}
	return byWorkload, nil
}
