package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
)

// listedTrials is the length of the table for people.
const listedTrials = 10

type tuneResult struct {
	Workload        string          `json:"workload"`
	Size            string          `json:"size"`
	Parameters      []tuneParameter `json:"parameters"`
	ParameterPoints uint64          `json:"parameter_points"`
	Coarsening      bool            `json:"coarsening"`
	Strategy        string          `json:"strategy"`
	*searchResult
}

// tuneResults are those of a folder.
type tuneResults []*tuneResult

func (all tuneResults) String() string {
	texts := make([]string, len(all))
	for i, r := range all {
		texts[i] = r.String()
	}
	return strings.Join(texts, "\n")
}

type tuneParameter struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// searchResult is what a dry run lacks.
type searchResult struct {
	Device   string                  `json:"device"`
	Measured int                     `json:"measured"`
	Resumed  int                     `json:"resumed"`
	Seconds  float64                 `json:"seconds"`
	Statuses map[datasets.Status]int `json:"statuses"`
	Default  *tuneTrial              `json:"default"`
	Best     *tuneTrial              `json:"best"`
	Fastest  []*tuneTrial            `json:"fastest"`
	Variant  *applyResult            `json:"variant,omitempty"`

	// examples has a failed trial of each status.
	examples map[datasets.Status]*tuneTrial
	path     string
}

type tuneTrial struct {
	Parameters   map[string]string `json:"parameters"`
	Config       string            `json:"config"`
	Status       datasets.Status   `json:"status"`
	Microseconds float64           `json:"time_us"`
	// Speedup is over the default, or 0 if that has no time.
	Speedup float64 `json:"speedup"`

	trial datasets.Trial
}

// newTuneResult returns a result even if the settings cannot be counted.
func newTuneResult(w *kernels.Workload, s kernels.Search) (r *tuneResult, err error) {
	r = &tuneResult{Workload: w.Name, Size: w.Size, Parameters: []tuneParameter{}, Coarsening: s.Coarsening, Strategy: s.Strategy}
	for _, p := range w.Space().Parameters() {
		r.Parameters = append(r.Parameters, tuneParameter(p))
	}
	r.ParameterPoints, err = w.Space().Count()
	return r, err
}

func (r *tuneResult) add(tuning collect.Tuning, path string) {
	run := tuning.Run
	baseline, hasBaseline := run.Baseline()
	describe := func(t datasets.Trial) *tuneTrial {
		d := &tuneTrial{Parameters: map[string]string{}, Config: t.Config, Status: t.Status, Microseconds: float64(t.Time) / float64(time.Microsecond), trial: t}
		for i, name := range run.Parameters {
			d.Parameters[name] = t.Setting[i]
		}
		if t.Timed() {
			d.Speedup = float64(baseline.Time) / float64(t.Time)
		}
		return d
	}
	r.searchResult = &searchResult{
		Device: run.Device.GPU, Measured: tuning.Measured, Resumed: tuning.Resumed, Seconds: tuning.Elapsed.Seconds(),
		Statuses: map[datasets.Status]int{}, Fastest: []*tuneTrial{}, examples: map[datasets.Status]*tuneTrial{}, path: path,
	}
	for _, t := range run.Latest() {
		if r.Statuses[t.Status]++; !t.Status.Matched() && r.examples[t.Status] == nil {
			r.examples[t.Status] = describe(t)
		}
	}
	ranking := run.Ranking()
	for _, t := range ranking[:min(len(ranking), listedTrials)] {
		r.Fastest = append(r.Fastest, describe(t))
	}
	if hasBaseline {
		r.Default = describe(baseline)
	}
	if best, ok := run.Best(); ok {
		r.Best = describe(best)
	}
}

// name writes a point as flags of a compiler would, and then its config.
func (r *tuneResult) name(t *tuneTrial) string {
	var parts []string
	for _, p := range r.Parameters {
		parts = append(parts, p.Name+"="+t.Parameters[p.Name])
	}
	if r.Coarsening || len(parts) == 0 || t.Config != "original" {
		parts = append(parts, t.Config)
	}
	return strings.Join(parts, " ")
}

func (r *tuneResult) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s/%s has %s of %s", r.Workload, r.Size,
		counted(int(r.ParameterPoints), "valid setting", "valid settings"), counted(len(r.Parameters), "parameter", "parameters"))
	if r.Coarsening {
		text.WriteString(", and the coarsening configs of each")
	}
	text.WriteString(".\n")
	if r.searchResult == nil {
		var t table
		for _, p := range r.Parameters {
			t.row("%s\t%.100s", p.Name, strings.Join(p.Values, " "))
		}
		return text.String() + t.String()
	}
	if r.path == "" {
		fmt.Fprintf(&text, "Replayed %s from the %s, by the %s strategy.\n", counted(r.Resumed, "trial", "trials"), r.Device, r.Strategy)
	} else {
		fmt.Fprintf(&text, "Made %s on the %s in %.1f s, %.0f a second, by the %s strategy, and took %d from before. %s keeps them.\n",
			counted(r.Measured, "trial", "trials"), r.Device, r.Seconds, float64(r.Measured)/r.Seconds, r.Strategy, r.Resumed, r.path)
	}
	var counts table
	for _, status := range slices.Sorted(maps.Keys(r.Statuses)) {
		example := ""
		if t := r.examples[status]; t != nil {
			example = fmt.Sprintf("as %s: %.200s", r.name(t), strings.Join(strings.Fields(t.trial.Detail), " "))
		}
		counts.row("%d\t%s\t%s", r.Statuses[status], status, example)
	}
	text.WriteString(counts.String())
	if r.Best != nil {
		text.WriteString("\n" + r.table() + "\n" + r.verdict())
	}
	if r.Variant != nil {
		fmt.Fprintf(&text, "\nWrote %s. Load it, and launch:\n%v", r.Variant.ptxPath, r.Variant.launchTable())
	}
	return text.String()
}

func (r *tuneResult) table() string {
	var t table
	names := ""
	for _, p := range r.Parameters {
		names += p.Name + "\t"
	}
	t.row("%sconfig\tµs\tspeedup\tregisters", names)
	for _, trial := range r.Fastest {
		values := strings.Join(append(slices.Clone(trial.trial.Setting), trial.Config), "\t")
		t.row("%s\t%.1f\t%.2fx\t%d", values, trial.Microseconds, trial.Speedup, trial.trial.Registers)
	}
	return t.String()
}

func (r *tuneResult) verdict() string {
	switch {
	case r.Default == nil || !r.Default.trial.Timed():
		return fmt.Sprintf("Best: %s, %.1f µs. The default failed.\n", r.name(r.Best), r.Best.Microseconds)
	case r.Best.trial.Key() == r.Default.trial.Key():
		return fmt.Sprintf("Best: the default, %s, %.1f µs. Nothing beat it by a microsecond.\n", r.name(r.Best), r.Best.Microseconds)
	}
	return fmt.Sprintf("Best: %s, %.1f µs, %.2fx as fast as the default.\n", r.name(r.Best), r.Best.Microseconds, r.Best.Speedup)
}
