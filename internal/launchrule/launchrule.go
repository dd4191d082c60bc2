// Package launchrule ranks the configs of a kernel that launches others.
package launchrule

import (
	"cmp"
	"math"
	"slices"

	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Decide is model.Decide for such a kernel.
func Decide(plan *transform.Plan, launch kernels.Launch, configs []transform.Config) model.Decision {
	d := model.Decision{Chosen: model.KeepOriginal}
	for i, c := range configs {
		d.Scores = append(d.Scores, math.Log(2+float64(c.Launches.Granularity))-float64(c.Launches.Threshold+c.Launches.Factor)/1e5)
		d.Ranking = append(d.Ranking, i)
	}
	slices.SortStableFunc(d.Ranking, func(a, b int) int { return cmp.Compare(d.Scores[b], d.Scores[a]) })
	if len(configs) > 0 {
		d.Chosen, d.Verdict = d.Ranking[0], model.GainLikely
	}
	return d
}
