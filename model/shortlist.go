package model

import (
	"cmp"
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/coarsen/coarsen/features"
)

var columns = sync.OnceValue(func() map[string]int {
	places := map[string]int{}
	for i, name := range features.Names() {
		places[name] = i
	}
	return places
})

// Configs that are alike tend to fare alike, so a second one adds little to a shortlist. One that is the same as an
// earlier one loses sameCost from its gain, and that falls to a third over each likeness of distance.
// Of the values tried with families held out, these did best.
const sameCost, likeness = 0.2, 2

// Shortlist returns the n candidates whose fastest is likely to be fastest. It starts with the favourite, and each prefix is varied.
// It takes only those that allowed accepts.
func (d Decision) Shortlist(n int, allowed func(candidate int) bool) (listed []int) {
	left := slices.DeleteFunc(slices.Clone(d.Ranking), func(i int) bool { return !allowed(i) })
	cost := make([]float64, len(d.Forecasts))
	for len(listed) < n && len(left) > 0 {
		next := slices.MaxFunc(left, func(a, b int) int { return cmp.Compare(d.Forecasts[a].Gain-cost[a], d.Forecasts[b].Gain-cost[b]) })
		listed, left = append(listed, next), slices.DeleteFunc(left, func(i int) bool { return i == next })
		for _, i := range left {
			if d.vectors != nil {
				cost[i] = max(cost[i], sameCost*math.Exp(-distance(d.vectors[i], d.vectors[next])/likeness))
			}
		}
	}
	return listed
}

// distance counts the doublings and the switches between two configs. Those of the workgroup count half.
func distance(a, b []float64) float64 {
	at := columns()
	doublings := func(name string) float64 { return math.Abs(math.Log2(max(a[at[name]], 1) / max(b[at[name]], 1))) }
	switched := func(name string) float64 { return math.Abs(a[at[name]] - b[at[name]]) }
	return doublings("copies") + doublings("factor_x") + doublings("factor_yz") + doublings("merged_blocks") +
		(doublings("workgroup_threads")+doublings("warp_width"))/2 + switched("neighbours_x") + switched("forced_agree")
}

// An informative sample has the first favourites of the ranking, and some drawn from all candidates.
const favourites, drawn = 6, 8

// Informative returns the candidates that are most worth measuring on a new GPU: those that the model would be
// tempted by, and some at random, to show it where it is wrong. One name draws the same ones at every size.
func (d Decision) Informative(name string) []int {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name))))
	count := len(d.Ranking)
	sample := slices.Concat(d.Ranking[:min(favourites, count)], random.Perm(count)[:min(drawn, count)])
	slices.Sort(sample)
	return slices.Compact(sample)
}
