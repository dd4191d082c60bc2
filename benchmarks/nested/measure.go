package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

// measure adds a row for each size of one benchmark. A column that cannot be filled does not hold up the others.
func measure(ctx context.Context, r *contest.Results, sizes []*kernels.Workload) error {
	before := len(r.Rows)
	var unpredicted error
	err := r.Measure(ctx, sizes, collect.Candidates, func(row *contest.Row) map[contest.Column]transform.Config {
		winners := fastest(row)
		if config, err := choose(ctx, row.Workload, r.Device.Arch); err != nil {
			unpredicted = errors.Join(unpredicted, fmt.Errorf("predicting for %s: %w", row.Workload, err))
		} else {
			winners[predicted] = config
		}
		return winners
	})
	err = errors.Join(err, unpredicted)
	for _, row := range r.Rows[before:] {
		if row.Author > 0 {
			settleBest(row)
			if flatErr := addFlat(ctx, row); flatErr != nil {
				err = errors.Join(err, fmt.Errorf("%s with no child launches: %w", row.Workload, flatErr))
			}
		}
	}
	return err
}

// choose returns the config that a user gets without measuring.
func choose(ctx context.Context, w *kernels.Workload, arch int) (transform.Config, error) {
	k, err := w.Kernel(ctx, arch)
	if err != nil {
		return transform.Original, err
	}
	prediction, err := predict.Choose(k, w.Launch, predict.Options{Scalars: w.Scalars()})
	if err != nil {
		return transform.Original, err
	}
	return prediction.Chosen.Config, nil
}
