// Package contest measures the configs of some workloads on a GPU, and times again those that win a column of a table.
package contest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Results is the JSON file. Version changes when a field changes its meaning.
type Results struct {
	Version int                `json:"version"`
	Device  datasets.Device    `json:"device"`
	Engine  int                `json:"engine"`
	Means   map[Column]float64 `json:"geometric_means"`
	Rows    []*Row             `json:"workloads"`
}

// NewResults returns results with no rows.
func NewResults() Results { return Results{Version: 1, Engine: transform.EngineVersion} }

// Column is a set of kernels of which a row shows one.
type Column string

// Row is one kernel at one size.
type Row struct {
	Kernel string `json:"kernel"`
	Size   string `json:"size"`
	// Author is the original's time in microseconds, or 0 if it failed.
	Author  float64           `json:"author_us"`
	Best    map[Column]Winner `json:"best"`
	Configs []Entry           `json:"configs"`
	// Failures describes each measurement that ended in anything but a match or a refusal.
	Failures []string `json:"failures,omitempty"`

	Workload *kernels.Workload `json:"-"`
}

// Winner is what a column shows, with the time that it took when it was measured again.
type Winner struct {
	ID           string  `json:"id"`
	Microseconds float64 `json:"us"`
	Speedup      float64 `json:"speedup"`
}

// Entry is one config, as the sweep measured it.
type Entry struct {
	ID           string          `json:"id"`
	Candidate    bool            `json:"candidate"`
	Status       datasets.Status `json:"status"`
	Microseconds float64         `json:"us,omitempty"`
	Speedup      float64         `json:"speedup,omitempty"`
	Registers    int             `json:"registers"`
	SpillBytes   int             `json:"spill_bytes"`

	Config transform.Config `json:"-"`
}

// Records holds the measurements of one workload in one round, by config ID.
type Records map[string]datasets.Measurement

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// AddSweep adds the first measurement of each config.
func (r *Row) AddSweep(sweep Records, isCandidate map[transform.Config]bool) error {
	for _, id := range slices.Sorted(maps.Keys(sweep)) {
		m := sweep[id]
		config, err := transform.ParseConfig(id)
		if err != nil {
			return err
		}
		e := Entry{ID: id, Candidate: isCandidate[config], Status: m.Status, Registers: m.Registers, SpillBytes: m.SpillBytes, Config: config}
		if m.Timed() {
			e.Microseconds, e.Speedup = microseconds(m.Time), m.Speedup()
		} else if m.Status != datasets.Refused {
			r.Fail(id, m.Status, m.Detail)
		}
		r.Configs = append(r.Configs, e)
	}
	return nil
}

// Fastest returns the admitted config with the greatest speedup above floor. If there is none, it returns the
// original and false.
func (r *Row) Fastest(floor float64, admit func(Entry) bool) (transform.Config, bool) {
	fastest := Entry{Speedup: floor}
	for _, e := range r.Configs {
		if admit(e) && e.Speedup > fastest.Speedup {
			fastest = e
		}
	}
	return fastest.Config, fastest.Speedup > floor
}

// AddWinners fills the columns with the second measurements of their configs.
func (r *Row) AddWinners(winners map[Column]transform.Config, again Records) {
	original := again[transform.Original.ID()]
	if !original.Timed() {
		r.Fail(transform.Original.ID(), original.Status, original.Detail)
		return
	}
	r.Author = microseconds(original.Time)
	for c, config := range winners {
		if m := again[config.ID()]; m.Timed() {
			r.Best[c] = Winner{m.Config, microseconds(m.Time), m.Speedup()}
		} else {
			r.Fail(config.ID()+", timed again", m.Status, m.Detail)
		}
	}
}

// Fail notes a failure, unless it has been noted.
func (r *Row) Fail(what string, status datasets.Status, detail string) {
	if failure := fmt.Sprintf("%s: %s: %s", what, status, detail); !slices.Contains(r.Failures, failure) {
		r.Failures = append(r.Failures, failure)
	}
}

// Summarize sets each column's geometric mean over the rows that have it. A row whose original was timed counts as 1
// in an optional column that it lacks.
func (r *Results) Summarize(optional ...Column) {
	logs, counts := map[Column]float64{}, map[Column]float64{}
	for _, row := range r.Rows {
		for c, w := range row.Best {
			logs[c] += math.Log(w.Speedup)
			counts[c]++
		}
		for _, c := range optional {
			if _, has := row.Best[c]; !has && row.Author > 0 {
				counts[c]++
			}
		}
	}
	r.Means = map[Column]float64{}
	for c := range counts {
		r.Means[c] = math.Exp(logs[c] / counts[c])
	}
}

// Failures lists the failures of all rows.
func (r *Results) Failures() []string {
	var all []string
	for _, row := range r.Rows {
		for _, failure := range row.Failures {
			all = append(all, row.Kernel+"/"+row.Size+" "+failure)
		}
	}
	return all
}

// Err returns an error if any measurement failed.
func (r *Results) Err() error {
	if failures := len(r.Failures()); failures > 0 {
		return fmt.Errorf("%d measurements failed", failures)
	}
	return nil
}
