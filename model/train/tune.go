package train

import (
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// cautiousSpeedup is the rule's for data with too few families to tune one on.
const cautiousSpeedup = 1.10

// treeSavings are the values of MinSavingUS to try for the readable tree, which has no risk to go by.
var treeSavings = []float64{1, 4, 2, 0.5}

// scored is a problem with the forecasts of a model that did not see its family.
type scored struct {
	*problem
	forecasts []model.Forecast
	// revised has those of the assembled variants, or is nil where there is no assembler.
	revised []model.Forecast
}

// unassembled scores a problem as a machine with no assembler does.
func unassembled(s stage.Stage, p *problem) scored {
	return scored{problem: p, forecasts: s.Forecast(p.vectors())}
}

// unseen scores each written problem outside the folds in outer with stages that saw neither those folds nor its own.
func unseen(problems []*problem, fits map[heldOut]*stages, outer heldOut) []scored {
	training, _ := outer.split(problems)
	var all []scored
	for _, p := range written(training) {
		if fit, ok := fits[outer|only(p.fold)]; ok {
			all = append(all, fit.score(p))
		}
	}
	return all
}

// tune finds the rule with the best gain net of harm. It leaves the cautious rule, which has the first of the savings,
// only for one that does better, and of those that do equally well it takes the strictest speedup.
func tune(problems []scored, savings ...float64) model.Rule {
	best := model.Rule{MinSpeedup: cautiousSpeedup, MinSavingUS: savings[0]}
	bestWorth := worth(best, problems)
	// Other people's kernels are less like the corpus than its families are like each other, so some margin always stays.
	for _, speedup := range []float64{2, 1.5, 1.3, 1.2, 1.15, 1.1, 1.07, 1.05} {
		for _, saving := range savings {
			rule := model.Rule{MinSpeedup: speedup, MinSavingUS: saving}
			if w := worth(rule, problems); w > bestWorth {
				best, bestWorth = rule, w
			}
		}
	}
	return best
}

func worth(rule model.Rule, problems []scored) float64 {
	results := make([]result, len(problems))
	for i, p := range problems {
		results[i] = decide(rule, p)
	}
	mean := meanOf(byFamily(results))
	return mean.gain - stage.HarmCost*mean.harm
}
