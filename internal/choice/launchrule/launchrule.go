// Package launchrule ranks the configs of a kernel that launches others. It prices each by the launches that are left.
// The constants come from benchmarks/nested, and docs/launches.md gives their evidence.
package launchrule

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Prices are in launches.
const (
	// work is the price of all that is not launching.
	work = 400
	// descendants is how many launches a child that launches is taken to lead to.
	descendants = 256
	// large is the share of children that are taken to be over the threshold.
	large = 0.1
	// A child without loops is done sooner in its parent than in a merged grid, and one with loops later.
	lightInside, heavyInside = 0.7, 1.5
	// doubling is what it costs to double the threshold beyond one block, or the child factor.
	doubling = 1.05
	// leastGain covers the merging's own cost where there is little to merge.
	leastGain = 1.2
	// loopGain is that of a chain of short stages. One of long stages gains less, and loses nothing.
	loopGain = 6
)

// Decide is model.Decide for such a kernel.
func Decide(plan *transform.Plan, launch kernels.Launch, configs []transform.Config) model.Decision {
	if len(configs) == 0 {
		return model.Rank(nil, nil)
	}
	parent := nest.Of((*analysis.Kernel)(plan))[0]
	original, forecasts := price(parent, launch, transform.Launches{}), make([]model.Forecast, len(configs))
	for i, c := range configs {
		forecasts[i].Gain = math.Log(original / price(parent, launch, c.Launches))
		if c.Launches.Loop && launch.Grid.Count() == 1 {
			forecasts[i].Gain = math.Log(loopGain)
		}
	}
	d := model.Rank(nil, forecasts)
	if d.Verdict, d.LeastWorth = model.GainUnlikely, math.Log(leastGain); forecasts[d.Ranking[0]].Gain >= d.LeastWorth {
		d.Chosen, d.Verdict = d.Ranking[0], model.GainLikely
	}
	return d
}

func price(parent *nest.Member, launch kernels.Launch, c transform.Launches) float64 {
	blocks := float64(launch.Grid.Count())
	groups := [...]float64{
		transform.Unmerged: math.Inf(1), transform.PerWarp: blocks * math.Ceil(float64(launch.Block.Count())/gpu.WarpSize),
		transform.PerBlock: blocks, transform.PerGrid: 1,
	}[c.Granularity]
	launches, scale := 0.0, math.Pow(doubling, math.Log2(float64(max(c.Factor, 1))))
	for _, s := range parent.Sites {
		made := blocks * float64(parent.Launches(s))
		if s.NoInline == nil && c.Threshold >= s.Child.LeastThreads() {
			made *= large
			scale *= inside(s.Child, c.Threshold)
		}
		left := made
		if s.NoMerge == nil {
			left = min(made, groups)
		}
		launches += left
		if s.Child == nil || !slices.ContainsFunc(s.Child.Sites, func(s *nest.Site) bool { return s.NoMerge == nil }) {
			continue
		}
		// Below the first level, groups smaller than a grid hold too few launches to gain.
		if c.Granularity == transform.PerGrid {
			launches += left * math.Log2(descendants)
		} else {
			launches += made * descendants
		}
	}
	return launches + work*scale
}

// inside returns what running a child in its parent does to the price of the work.
func inside(child *nest.Member, threshold uint32) float64 {
	scale := math.Pow(doubling, math.Log2(float64(threshold)/float64(max(child.LeastThreads(), gpu.WarpSize))))
	if slices.Max(child.Graph().Depth) > 0 {
		return scale * heavyInside
	}
	return scale * lightInside
}
