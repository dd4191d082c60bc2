package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/model"
)

// Review is an evaluation with the detail behind it.
type Review struct {
	*Evaluation
	// Subject is the method under review: Default, or Predictions for a model that was given.
	Subject Method
	// Chosen has, for each task of the benchmark, the place of the subject's choice.
	Chosen []int
	// Importance lists the features that moved a score, those that moved it most first.
	Importance []Importance
}

// Importance is a feature's share of all that features add to or take from the scores of candidates.
type Importance struct {
	Feature features.Feature
	Share   float64
}

// judge is a model as it applies to one problem.
type judge struct {
	choose func(*problem) result
	// credit returns each feature's part in a score.
	credit func(p *problem, vector []float64) []float64
}

// CanHoldOut reports whether there are families enough for Review.
func (b *Benchmark) CanHoldOut() bool { return len(foldsOf(written(b.problems))) > 1 }

// Review evaluates as Evaluate does, without the studies. It needs LightGBM.
func (b *Benchmark) Review(ctx context.Context, options Options) (*Review, error) {
	fit, err := findFitter()
	if err != nil {
		return nil, err
	}
	e, learned, err := crossValidate(ctx, fit, b.problems, EvaluateOptions{Options: options, Quick: true})
	if err != nil {
		return nil, err
	}
	// A fold with no written kernel has no model of its own, and its kernels are not scored.
	spare := foldsOf(written(b.problems))[0]
	modelOf := func(p *problem) *foldModels {
		if learned[p.fold].stages == nil {
			return &learned[spare]
		}
		return &learned[p.fold]
	}
	r := b.review(judge{
		choose: func(p *problem) result {
			return decide(modelOf(p).rule, modelOf(p).score(p))
		},
		credit: func(p *problem, vector []float64) []float64 {
			return modelOf(p).static.Attribute(vector)
		},
	})
	r.Evaluation, r.Subject = e, Default
	return r, nil
}

// ReviewModel scores a model as it is, so nothing is held out from it. If no task is Scored, it scores them all.
func (b *Benchmark) ReviewModel(m *model.Model) *Review {
	names := features.Names()
	r := b.review(judge{
		choose: func(p *problem) result {
			d := m.Decide(p.gpu, p.vectors())
			return settle(p, d, func(i int) model.Forecast {
				return m.Revise(d, i, p.choices[i].machine, p.choices[i].spillCost)
			})
		},
		credit: func(_ *problem, vector []float64) []float64 {
			shares := make([]float64, len(names))
			for _, c := range m.Explain(vector) {
				shares[slices.Index(names, c.Feature)] = c.LogSpeedup
			}
			return shares
		},
	})
	picks := map[*problem]result{}
	for i := range b.Tasks {
		picks[b.Tasks[i].problem] = b.Tasks[i].pickAt(r.Chosen[i])
	}
	r.Evaluation, r.Subject = b.compare(b.reviewed(), picks), Predictions
	return r
}

func (b *Benchmark) reviewed() []*problem {
	if problems := written(b.problems); len(problems) > 0 {
		return problems
	}
	return b.problems
}

// creditedPerProblem is about how many candidates of each problem go into the importance.
const creditedPerProblem = 8

func (b *Benchmark) review(j judge) *Review {
	r := &Review{}
	for _, t := range b.Tasks {
		r.Chosen = append(r.Chosen, j.choose(t.problem).place())
	}
	all := features.All()
	sums, total := make([]float64, len(all)), 0.0
	for _, p := range b.reviewed() {
		for i := 0; i < p.offered; i += max(p.offered/creditedPerProblem, 1) {
			for feature, share := range j.credit(p, p.choices[i].vector) {
				sums[feature], total = sums[feature]+math.Abs(share), total+math.Abs(share)
			}
		}
	}
	for i, sum := range sums {
		if sum > 0 {
			r.Importance = append(r.Importance, Importance{all[i], sum / total})
		}
	}
	slices.SortStableFunc(r.Importance, func(a, b Importance) int { return cmp.Compare(b.Share, a.Share) })
	return r
}
