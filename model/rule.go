package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coarsen/coarsen/features"
)

// Rule keeps the original unless a candidate's gain outweighs its risk by a margin. Training tunes it on families that
// the trees did not see.
type Rule struct {
	// MinSpeedup is the least speedup that is worth acting on, once the cost of the risk is taken off.
	MinSpeedup float64 `json:"min_speedup"`
	// MinSavingUS is the least saving that is, in microseconds of the launch's statically estimated time. It stands in
	// for the risk where there is none: in the readable tree, and in a model file of version 1.
	MinSavingUS float64 `json:"min_saving_us"`
}

// String says what the rule acts on.
func (r Rule) String() string {
	if r.MinSavingUS > 0 {
		return fmt.Sprintf("a predicted speedup over %.2fx that saves %g µs", r.MinSpeedup, r.MinSavingUS)
	}
	return fmt.Sprintf("a predicted speedup over %.2fx, net of its risk", r.MinSpeedup)
}

// ForUnseenGPU is the rule for a GPU that the model was not trained on, where only a clear win is taken.
func (r Rule) ForUnseenGPU() Rule {
	const clearSpeedup = 1.2
	return Rule{MinSpeedup: max(r.MinSpeedup, clearSpeedup), MinSavingUS: 2 * r.MinSavingUS}
}

// Verdict is the reason for a decision.
type Verdict int

// A model gives NoCandidates, GainUnlikely, LaunchTooSmall, GainLikely and BaselineChose. The others are given by
// package predict, whatever the scores. Only GainLikely, BaselineChose, Tuned and Recorded may go with a variant.
const (
	NoCandidates Verdict = iota
	GainUnlikely
	LaunchTooSmall
	GainLikely
	WaitsForOtherBlocks
	// BaselineChose is the verdict of the occupancy rule and the cascade, whatever they choose.
	BaselineChose
	// SharedLeftOut is for a launch that fails kernels.Kernel.CheckShared.
	SharedLeftOut
	DoesNothing
	MayRelyOnLockstep
	MayRoundDifferently
	// RuledOut is for a launch whose favourites disappoint once they are assembled, or cannot be built or launched.
	RuledOut
	Tuned
	Recorded
	// TooMuchWork is for a launch whose favourites do not fit the limit that a build has on its time.
	TooMuchWork
)

// String gives the verdict in words.
func (v Verdict) String() string {
	switch v {
	case NoCandidates:
		return "no config applies to this kernel and launch"
	case GainUnlikely:
		return "no config is predicted to gain enough to be worth its risk"
	case LaunchTooSmall:
		return "the launch is too small to gain a microsecond"
	case GainLikely:
		return "the best config is likely to gain"
	case WaitsForOtherBlocks:
		return "the kernel may wait for other blocks, so a variant should be measured before it is used"
	case BaselineChose:
		return "that is the baseline's choice"
	case SharedLeftOut:
		return "the kernel uses dynamic shared memory, and its size was left out"
	case DoesNothing:
		return "the kernel does nothing"
	case MayRelyOnLockstep:
		return "code for a GPU before sm_70 may rely on lockstep"
	case MayRoundDifferently:
		return "a variant might round differently"
	case RuledOut:
		return "the configs that would gain are ruled out"
	case Tuned:
		return "tuning measured it to be the fastest"
	case Recorded:
		return "the launch record says so"
	case TooMuchWork:
		return "its variants would take too long to build, which COARSEN_EFFORT can allow"
	}
	return "unknown verdict"
}

// Decide applies the rule to the candidates of one kernel and launch, given their vectors and forecasts.
func (r Rule) Decide(vectors [][]float64, forecasts []Forecast) Decision {
	d := Rank(vectors, forecasts)
	if len(forecasts) == 0 {
		return d
	}
	best := slices.MaxFunc(d.Ranking, func(a, b int) int { return cmp.Compare(forecasts[a].Worth(), forecasts[b].Worth()) })
	worth, microseconds := forecasts[best].Worth(), features.EstimatedMicroseconds(vectors[best])
	d.LeastWorth = math.Log(max(r.MinSpeedup, 1))
	switch {
	case microseconds < r.MinSavingUS:
		d.Verdict = LaunchTooSmall
	case worth <= d.LeastWorth:
		d.Verdict = GainUnlikely
	case microseconds*(1-math.Exp(-worth)) < r.MinSavingUS:
		d.Verdict = LaunchTooSmall
	default:
		d.Chosen, d.Verdict = best, GainLikely
		if r.MinSavingUS > 0 {
			d.LeastWorth = min(max(d.LeastWorth, -math.Log(1-r.MinSavingUS/microseconds)), worth)
		}
	}
	return d
}
