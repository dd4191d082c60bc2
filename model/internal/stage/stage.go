// Package stage turns a vector into a forecast. A model has a stage for the features, and may have a second for those
// together with the features of machine code.
package stage

import (
	"math"
	"slices"
	"sync"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/model/internal/forest"
)

// Forecast is what a config is expected to do.
type Forecast struct {
	// Gain is the natural logarithm of its speedup over the author's launch.
	Gain float64
	// Risk is the chance that it is slower by over 5% and a microsecond.
	Risk float64
}

// HarmCost is what a slowed launch costs beyond its own loss: it cancels one that was made twice as fast.
const HarmCost = math.Ln2

// Worth is the gain less the cost of the risk.
func (f Forecast) Worth() float64 { return f.Gain - HarmCost*f.Risk }

// Bounded limits a gain below. Telling a bad config from a dreadful one changes no choice, but would take most of the
// trees' effort.
func Bounded(gain float64) float64 { return max(gain, -math.Log(1.3)) }

// Stage is some trees and the cost model. The zero value forecasts nothing.
type Stage struct {
	// Gain regresses the gain, and Risk, which may be empty, the log odds of harm.
	Gain, Risk forest.Forest
	// CostShare is the cost model's part in the gain. Unlike the trees, that holds for kernels unlike any in training.
	CostShare float64
}

// Names lists the features of a vector for the second stage. One for the first has only those of features.Names.
func Names() []string { return append(features.Names(), features.MachineNames()...) }

var costColumns = sync.OnceValues(func() (static, machine int) {
	return slices.Index(Names(), "estimated_speedup"), slices.Index(Names(), "machine_speedup")
})

// costColumn is the place of the best estimate of the speedup that a vector has.
func costColumn(vector []float64) int {
	static, machine := costColumns()
	if machine < len(vector) {
		return machine
	}
	return static
}

// costed is the cost model's part in a gain.
func (s Stage) costed(vector []float64) float64 {
	return s.CostShare * Bounded(math.Log(vector[costColumn(vector)]))
}

// Forecast has a result for each vector.
func (s Stage) Forecast(vectors [][]float64) []Forecast {
	all, odds := make([]Forecast, len(vectors)), s.Risk.Predict(vectors)
	for i, gain := range s.Gain.Predict(vectors) {
		all[i].Gain = (1-s.CostShare)*gain + s.costed(vectors[i])
		if len(s.Risk) > 0 {
			all[i].Risk = 1 / (1 + math.Exp(-odds[i]))
		}
	}
	return all
}

// Attribute gives each feature's part in a gain.
func (s Stage) Attribute(vector []float64) []float64 {
	shares, _ := s.Gain.Attribute(vector)
	for i := range shares {
		shares[i] *= 1 - s.CostShare
	}
	shares[costColumn(vector)] += s.costed(vector)
	return shares
}

// Revise returns the forecast of a variant that has been assembled, given that of the first stage. The two stages
// count alike: the outline of machine code can mislead, and only the first learns from profiles.
func (s Stage) Revise(first Forecast, vector, machine []float64, spillCost float64) Forecast {
	if len(s.Gain) == 0 || machine == nil {
		return Forecast{first.Gain - spillCost, first.Risk}
	}
	second := s.Forecast([][]float64{slices.Concat(vector, machine)})[0]
	return Forecast{(first.Gain+second.Gain)/2 - spillCost, (first.Risk + second.Risk) / 2}
}
