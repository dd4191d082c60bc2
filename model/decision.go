package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/coarsen/coarsen/model/internal/baseline"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// Forecast is a config's expected gain, and the risk that it harms.
type Forecast = stage.Forecast

// Failed is the forecast of a variant that cannot be built.
var Failed = Forecast{Gain: math.Inf(-1), Risk: 1}

// KeepOriginal is Decision.Chosen when no candidate is chosen.
const KeepOriginal = baseline.None

// Decision is a ranking of candidates and the choice among them, before any is assembled. Candidates are known by their index.
type Decision struct {
	Forecasts []Forecast
	Ranking   []int // by gain, best first; candidates that tie keep their order
	Chosen    int   // KeepOriginal, or the candidate of most worth, unless a baseline chose
	Verdict   Verdict
	// LeastWorth is what another candidate must reach to take the place of the chosen one.
	LeastWorth float64

	vectors [][]float64
}

// Rank returns a decision that keeps the original. vectors may be nil.
func Rank(vectors [][]float64, forecasts []Forecast) Decision {
	d := Decision{Forecasts: forecasts, Ranking: make([]int, len(forecasts)), Chosen: KeepOriginal, Verdict: NoCandidates, vectors: vectors}
	for i := range d.Ranking {
		d.Ranking[i] = i
	}
	slices.SortStableFunc(d.Ranking, func(a, b int) int { return cmp.Compare(forecasts[b].Gain, forecasts[a].Gain) })
	return d
}

// Speedup is a candidate's predicted speedup over the author's launch.
func (d Decision) Speedup(candidate int) float64 { return math.Exp(d.Forecasts[candidate].Gain) }

const (
	// assemblyCost is what a candidate must promise over one that has been assembled, to be assembled too.
	assemblyCost = 0.03
	// patience is how many variants may disappoint. After that only those with fewer copies are assembled.
	patience = 3
)

// Standing lists the candidates that may run, best first, given the revised forecasts of those that have been assembled.
// Once the first is among those, or none is left, the decision is final. A baseline has no second choice.
func (d Decision) Standing(assembled map[int]Forecast) (standing []int) {
	if d.Chosen == KeepOriginal {
		return nil
	}
	disappointing, fewestCopies := 0, math.Inf(1)
	for i, revised := range assembled {
		if revised.Worth() < max(d.Forecasts[i].Worth()-assemblyCost, d.LeastWorth) {
			disappointing, fewestCopies = disappointing+1, min(fewestCopies, d.copies(i))
		}
	}
	worth := make([]float64, len(d.Forecasts))
	for _, i := range d.Ranking {
		f, known := assembled[i]
		if !known {
			f = d.Forecasts[i]
		}
		wanted := known || disappointing < patience || d.copies(i) < fewestCopies
		if worth[i] = f.Worth(); wanted && worth[i] >= d.LeastWorth && (d.Verdict != BaselineChose || i == d.Chosen) {
			standing = append(standing, i)
		}
		if known {
			worth[i] += assemblyCost
		}
	}
	slices.SortStableFunc(standing, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	return standing
}

func (d Decision) copies(candidate int) float64 {
	if d.vectors == nil {
		return 1
	}
	return d.vectors[candidate][columns()["copies"]]
}
