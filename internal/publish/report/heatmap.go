package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/transform"
)

// heatMap has a row for each factor and a column for each workgroup size.
type heatMap struct {
	Sizes []int
	Rows  []heatRow
}

type heatRow struct {
	Factor int
	Cells  []*sample // nil where nothing was measured
}

// sample is one config on its way into a heat map, where it stands for its cell if it ranks first.
type sample struct {
	factor, threads int
	rank            float64
	Config          string
	Speedup         float64
	Failed          bool
	Predicted, Best bool
}

// Shade names the cell's colour, from s4 for much slower to f6 for much faster.
func (s *sample) Shade() string {
	steps := func(ratio float64, bounds ...float64) int {
		at, _ := slices.BinarySearch(bounds, ratio)
		return at
	}
	if s.Speedup < 1 {
		return fmt.Sprint("s", steps(1/s.Speedup, 1.02, 1.1, 1.3, 2))
	}
	return fmt.Sprint("f", steps(s.Speedup, 1.02, 1.1, 1.25, 1.5, 2, 3))
}

func newHeatMap(samples []sample) heatMap {
	cells, sizes := map[int]map[int]*sample{}, map[int]bool{}
	for _, s := range samples {
		if sizes[s.threads] = true; cells[s.factor] == nil {
			cells[s.factor] = map[int]*sample{}
		}
		if other := cells[s.factor][s.threads]; other != nil {
			predicted := s.Predicted || other.Predicted
			if other.Best || !s.Best && other.rank >= s.rank {
				s = *other
			}
			s.Predicted = predicted
		}
		cells[s.factor][s.threads] = &s
	}
	m := heatMap{Sizes: slices.Sorted(maps.Keys(sizes))}
	for _, factor := range slices.Sorted(maps.Keys(cells)) {
		row := heatRow{Factor: factor}
		for _, size := range m.Sizes {
			row.Cells = append(row.Cells, cells[factor][size])
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

var threadsAt = slices.Index(features.Names(), "workgroup_threads")

// Map draws the task.
func (p pick) Map() heatMap {
	var samples []sample
	for _, c := range p.Choices {
		config, _ := transform.ParseConfig(c.Config) // it has features, so it parses
		samples = append(samples, sample{
			config.Copies(), int(c.Features[threadsAt]), c.FirstGain, c.Config, math.Exp(c.Gain), c.Failed, c.Config == p.Chosen.Config, c.Config == p.Oracle.Config,
		})
	}
	return newHeatMap(samples)
}

// kernelView is the heat maps of the workloads that share a name.
type kernelView struct {
	Name, Kernel, Family string
	FamilyNumber         int
	Best                 float64
	Picks                []pick
	// Omitted counts the tasks that have no map.
	Omitted int
}

// The most maps for one kernel. A tuning run has a task for each setting, and generated kernels are many and sparsely measured.
const (
	mostMaps          = 16
	mostGeneratedMaps = 1
)

// kernelViews returns the written kernels and the generated ones. The listed picks are sure to have a map.
func kernelViews(d *datasets.Dataset, picks, listed []pick) (written, generated []kernelView) {
	byName := map[string][]pick{}
	for _, p := range picks {
		byName[p.Workload.Name] = append(byName[p.Workload.Name], p)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		own := byName[name]
		slices.SortStableFunc(own, func(a, b pick) int { return cmp.Compare(b.Oracle.Gain, a.Oracle.Gain) })
		w := own[0].Workload
		kernel, _ := d.Kernel(w.Kernel)
		view, list, most := kernelView{Name: name, Kernel: kernel.Name, Family: w.Family, Best: own[0].BestSpeedup()}, &written, mostMaps
		if w.Origin == datasets.Generated {
			list, most = &generated, mostGeneratedMaps
		}
		for i, p := range own {
			if i < most || slices.ContainsFunc(listed, func(other pick) bool { return other.Task == p.Task }) {
				view.Picks = append(view.Picks, p)
			}
		}
		view.Omitted = len(own) - len(view.Picks)
		slices.SortStableFunc(view.Picks, func(a, b pick) int { return cmp.Or(cmp.Compare(a.GPU, b.GPU), cmp.Compare(a.Fills, b.Fills)) })
		*list = append(*list, view)
	}
	return written, generated
}
