package main

import (
	"maps"
	"slices"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/transform"
)

const (
	thresholding contest.Column = "thresholding"
	aggregation  contest.Column = "aggregation"
	predicted    contest.Column = "predicted"
	best         contest.Column = "best"
	flat         contest.Column = "flat"
)

// techniques gives, for each column of one technique, the part of a config that belongs to it.
var techniques = map[contest.Column]func(transform.Launches) transform.Launches{
	thresholding: func(l transform.Launches) transform.Launches { return transform.Launches{Threshold: l.Threshold} },
	aggregation:  func(l transform.Launches) transform.Launches { return transform.Launches{Granularity: l.Granularity} },
}

// optional are the columns for which a kernel may have no config.
var optional = slices.Collect(maps.Keys(techniques))

// fastest returns the configs of the columns that the sweep decides. The best may be the original, but a technique
// alone shows its own fastest config even if that loses.
func fastest(row *contest.Row) map[contest.Column]transform.Config {
	winners := map[contest.Column]transform.Config{}
	winners[best], _ = row.Fastest(1, func(contest.Entry) bool { return true })
	for column, part := range techniques {
		alone := func(e contest.Entry) bool {
			l := e.Config.Launches
			return l != transform.Launches{} && l == part(l)
		}
		if config, found := row.Fastest(0, alone); found {
			winners[column] = config
		}
	}
	return winners
}

// settleBest gives the best column to another column's config, if that was faster when both were timed again.
func settleBest(row *contest.Row) {
	for _, column := range []contest.Column{thresholding, aggregation, predicted} {
		if row.Best[column].Speedup > row.Best[best].Speedup {
			row.Best[best] = row.Best[column]
		}
	}
}
