package train

import (
	"maps"
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/tuning/search"
	"github.com/coarsen/coarsen/internal/tuning/space"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Method is a way of choosing a config.
type Method string

// The methods. Evaluate compares all but Predictions.
const (
	Original         Method = "original"       // the author's launch
	BestConstant     Method = "best-constant"  // one config for every workload on a GPU, chosen in the training folds
	OccupancyAPI     Method = "occupancy-api"  // the block size with the highest occupancy, and no coarsening
	OccupancyRule    Method = "occupancy-rule" // model.OccupancyRule, with the registers that ptxas reported
	Cascade          Method = "cascade"        // model.Cascade
	Tree             Method = "tree"           // model.Tree
	Default          Method = "default"        // the model and its rule, with an assembler at hand
	DefaultStatic    Method = "default-static" // the same without one
	DefaultArguments Method = "default-args"   // the default, told the arguments
	DefaultTop5      Method = "default-top5"   // the fastest of the model's first five and the original
	Shortlist4       Method = "shortlist-4"    // the fastest of the first four that live trials time, and the original
	Tuned10          Method = "tune-10"        // the fastest of the ten that the tuner measures first, the original among them
	Predictions      Method = "predictions"    // choices that were made elsewhere
	Oracle           Method = "oracle"         // the fastest of all that were measured
)

var methods = [...]Method{Original, BestConstant, OccupancyAPI, OccupancyRule, Cascade, Tree, Default, DefaultStatic, DefaultArguments, DefaultTop5, Shortlist4, Tuned10, Predictions, Oracle}

// These are the numbers of configs that DefaultTop5 and Shortlist4 measure.
const favourites, shortlist = 5, 4

// result is a method's pick on a problem.
type result struct {
	*problem
	picked int // index into choices, or model.KeepOriginal
}

func (r result) outcome() outcome {
	if r.picked == model.KeepOriginal {
		return outcome{}
	}
	return r.choices[r.picked].outcome
}

func (r result) config() string {
	if r.picked == model.KeepOriginal {
		return transform.Original.ID()
	}
	return r.choices[r.picked].config
}

func decide(rule model.Rule, p scored) result {
	d := rule.Decide(p.vectors(), p.forecasts)
	if p.revised == nil {
		return result{p.problem, d.Chosen}
	}
	return settle(p.problem, d, func(i int) model.Forecast { return p.revised[i] })
}

// settle assembles a decision's favourites in turn, as a prediction does.
func settle(p *problem, d model.Decision, revise func(candidate int) model.Forecast) result {
	for assembled := map[int]model.Forecast{}; ; {
		standing := d.Standing(assembled)
		if len(standing) == 0 {
			return result{p, model.KeepOriginal}
		}
		if _, done := assembled[standing[0]]; done {
			return result{p, standing[0]}
		}
		assembled[standing[0]] = revise(standing[0])
	}
}

func bestOfFavourites(p scored) result {
	ranking := model.Rank(nil, p.forecasts).Ranking
	return fastest(p.problem, ranking[:min(favourites, len(ranking))])
}

func bestOfShortlist(p scored) result {
	return fastest(p.problem, model.Rank(p.vectors(), p.forecasts).Shortlist(shortlist, func(int) bool { return true }))
}

// tuningBudget is the number of measurements of Tuned10.
const tuningBudget = 10

// bestOfTuning replays the tuner's default strategy on the first timings.
func bestOfTuning(p scored) result {
	variants := make([]search.Variant, p.offered)
	for i := range variants {
		variants[i] = search.Variant{Vector: p.choices[i].vector, Score: p.forecasts[i].Gain}
	}
	var measured []int
	search.Run(search.Problem{
		Space:    space.New(nil, nil, nil, nil),
		Variants: func(space.Setting) []search.Variant { return variants },
		Measure: func(at search.Point) search.Outcome {
			if at.Variant == 0 {
				return search.Outcome{Time: 1}
			}
			measured = append(measured, at.Variant-1)
			if c := &p.choices[at.Variant-1]; !c.outcome.failed {
				return search.Outcome{Time: math.Exp(-c.seen)}
			}
			return search.Outcome{}
		},
	}, search.Guided, 1, tuningBudget)
	return fastest(p.problem, measured)
}

func oracle(p *problem) result {
	all := make([]int, len(p.choices))
	for i := range all {
		all[i] = i
	}
	return fastest(p, all)
}

// fastest picks by the first timings. The pick is scored on later ones, where its luck does not repeat.
func fastest(p *problem, among []int) result {
	r, best := result{p, model.KeepOriginal}, 0.0
	for _, i := range among {
		if seen := p.choices[i].seen; seen > best {
			r.picked, best = i, seen
		}
	}
	return r
}

// constant picks the given config, or the original where that config was not measured.
func constant(p *problem, config string) result {
	if i := slices.IndexFunc(p.choices, func(c choice) bool { return c.config == config }); i >= 0 {
		return result{p, i}
	}
	return result{p, model.KeepOriginal}
}

// bestConstants finds, for each GPU, the config with the best mean gain over families. None is best if all lose.
func bestConstants(problems []*problem) map[string]string {
	type group struct{ gpu, family string }
	sizes := map[group]float64{}
	for _, p := range problems {
		sizes[group{p.gpu, p.workload.Family}]++
	}
	gains := map[string]map[string]float64{}
	for _, p := range problems {
		if gains[p.gpu] == nil {
			gains[p.gpu] = map[string]float64{}
		}
		for i := range p.choices {
			gains[p.gpu][p.choices[i].config] += p.choices[i].outcome.gain / sizes[group{p.gpu, p.workload.Family}]
		}
	}
	best := map[string]string{}
	for gpu, byConfig := range gains {
		most := 0.0
		for _, config := range slices.Sorted(maps.Keys(byConfig)) {
			if byConfig[config] > most {
				best[gpu], most = config, byConfig[config]
			}
		}
	}
	return best
}
