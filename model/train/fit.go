package train

import (
	"context"
	"slices"

	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/internal/baseline"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/lightgbm"
	"github.com/coarsen/coarsen/model/internal/stage"
)

const (
	rounds = 160

	// Kernels are few and their rows many, so the trees are kept from memorising kernels: each split sees a random
	// third of the features, and one random threshold of each. One thread for each forest makes it the same on every machine.
	parameters = " learning_rate=0.11 num_leaves=63 min_data_in_leaf=20 " +
		"extra_trees=true feature_fraction_bynode=0.3 max_bin=63 min_data_in_bin=1 use_missing=false " +
		"seed=1 deterministic=true force_col_wise=true num_threads=1"

	// costShare is the cost model's part in a forecast's gain.
	costShare = 0.4
)

// heldOut is a set of folds, a bit for each.
type heldOut uint

func only(fold int) heldOut { return 1 << fold }

func (h heldOut) has(fold int) bool { return h&only(fold) != 0 }

// split parts the problems into those to learn from and those held out.
func (h heldOut) split(problems []*problem) (training, held []*problem) {
	for _, p := range problems {
		if h.has(p.fold) {
			held = append(held, p)
		} else {
			training = append(training, p)
		}
	}
	return training, held
}

// fitter grows a stage from some rows, of which there is at least one.
type fitter func(context.Context, []row) (stage.Stage, error)

func boostWith(library *lightgbm.Library) fitter {
	return func(ctx context.Context, rows []row) (stage.Stage, error) {
		grow := func(objective string, p lightgbm.Problem) (forest.Forest, error) {
			text, err := library.Train(ctx, p, "objective="+objective+parameters, rounds)
			if err != nil {
				return nil, err
			}
			return forest.FromLightGBM(text)
		}
		s, gains, harms := stage.Stage{CostShare: costShare}, lightgbm.Problem{}, lightgbm.Problem{}
		gains.Features = lightgbm.Matrix{Columns: len(rows[0].vector) + len(rows[0].machine)}
		gains.Features.Values = make([]float64, 0, len(rows)*gains.Features.Columns)
		for _, r := range rows {
			gains.Features.Values = append(append(gains.Features.Values, r.vector...), r.machine...)
			gains.Labels, gains.Weights = append(gains.Labels, float32(r.label)), append(gains.Weights, float32(r.gainWeight))
			harms.Labels, harms.Weights = append(harms.Labels, r.harms()), append(harms.Weights, float32(r.weight))
		}
		harms.Features = gains.Features
		var err error
		if s.Gain, err = grow("regression lambda_l2=10", gains); err == nil {
			// A row counts for a quarter at most in this objective, so the penalty is as much less.
			s.Risk, err = grow("binary lambda_l2=2.5", harms)
		}
		return s, err
	}
}

// stages are the two of a model. The second is zero if no record outlines machine code.
type stages struct{ static, machine stage.Stage }

// score has the stages forecast every candidate.
func (s *stages) score(p *problem) scored {
	result := scored{problem: p, forecasts: s.static.Forecast(p.vectors())}
	for i, first := range result.forecasts {
		c := &p.choices[i]
		result.revised = append(result.revised, s.machine.Revise(first, c.vector, c.machine, c.spillCost))
	}
	return result
}

// fitAll has the stages grown for each set of folds to hold out. A set that leaves nothing to learn from gets none.
// The results are there once the workers have run.
func (w *workers) fitAll(fit fitter, problems []*problem, sets []heldOut) map[heldOut]*stages {
	results := map[heldOut]*stages{}
	for _, set := range sets {
		training, _ := set.split(problems)
		if len(training) == 0 {
			continue
		}
		s := &stages{}
		results[set] = s
		w.add(func(ctx context.Context) (err error) {
			s.static, err = fit(ctx, rowsOf(training, false))
			return err
		})
		w.add(func(ctx context.Context) (err error) {
			if rows := rowsOf(training, true); len(rows) > 0 {
				s.machine, err = fit(ctx, rows)
			}
			return err
		})
	}
	return results
}

// smallModels are the baselines that learn.
type smallModels struct {
	tree     stage.Stage
	treeRule model.Rule
	cascade  *baseline.Cascade
}

// fitSmall tunes the tree's rule on what it was grown from, which so small a tree cannot learn by heart.
func fitSmall(problems []*problem) (smallModels, error) {
	trees, err := fitTree(problems)
	tree := stage.Stage{Gain: trees}
	var seen []scored
	for _, p := range written(problems) {
		seen = append(seen, unassembled(tree, p))
	}
	return smallModels{tree, tune(seen, treeSavings...), fitCascade(problems)}, err
}

// written keeps the problems that count in a score.
func written(problems []*problem) []*problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p *problem) bool { return !p.written })
}

// foldsOf lists the folds that hold any of the problems.
func foldsOf(problems []*problem) []int {
	var folds []int
	for _, p := range problems {
		folds = append(folds, p.fold)
	}
	slices.Sort(folds)
	return slices.Compact(folds)
}
