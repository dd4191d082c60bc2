package train

import (
	"context"
	"maps"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/internal/baseline"
)

// EvaluateOptions are the settings of Evaluate.
type EvaluateOptions struct {
	Options
	// Unsealed leaves the sealed families out altogether, as one must while choosing features and settings.
	Unsealed bool
	// Quick leaves out the studies of other GPUs and of less data, which take half of the time.
	Quick bool
}

// Evaluate trains as Train does, once without each fold of families, and scores the methods on that fold.
// Nothing about a fold reaches the trees, the rule, the constant or the baselines that it is scored with.
func Evaluate(ctx context.Context, d *datasets.Dataset, options EvaluateOptions) (*Evaluation, error) {
	problems, fit, err := prepare(ctx, d, options.Profiles...)
	if err != nil {
		return nil, err
	}
	if len(written(problems)) == 0 && len(options.Profiles) > 0 {
		return nil, fault.Inputf("%w: a profile is trained on but never scored, as it has only a few configs of each launch; give a dataset too, such as `published`", ErrTooLittleData)
	}
	if options.Unsealed {
		problems = slices.DeleteFunc(problems, func(p *problem) bool { return datasets.Sealed(p.workload.Family) })
	}
	return evaluate(ctx, fit, problems, options)
}

// foldModels is what is learned without one fold.
type foldModels struct {
	*stages
	rule      model.Rule
	constants map[string]string
	small     smallModels
}

func evaluate(ctx context.Context, fit fitter, problems []*problem, options EvaluateOptions) (*Evaluation, error) {
	e, _, err := crossValidate(ctx, fit, problems, options)
	return e, err
}

// crossValidate also returns what was learned without each fold that has written kernels.
func crossValidate(ctx context.Context, fit fitter, problems []*problem, options EvaluateOptions) (*Evaluation, []foldModels, error) {
	folds := foldsOf(written(problems))
	if len(folds) < 2 {
		return nil, nil, fault.Inputf("%w: holding a family out takes timings of written kernels in two families or more; collect another", ErrTooLittleData)
	}
	// The stages without folds a and b serve twice: to tune a's rule on b, and b's on a.
	var sets []heldOut
	for i, a := range folds {
		for _, b := range folds[i:] {
			sets = append(sets, only(a)|only(b))
		}
	}
	work := &workers{progress: options.Progress}
	fits := work.fitAll(fit, problems, sets)
	learned := make([]foldModels, FoldCount)
	for _, fold := range folds {
		work.add(func(context.Context) (err error) {
			training, _ := only(fold).split(problems)
			learned[fold].constants = bestConstants(written(training))
			learned[fold].small, err = fitSmall(training)
			return err
		})
	}
	var later []*study
	if !options.Quick {
		later = planStudies(work, fit, problems, folds)
	}
	if err := work.run(ctx); err != nil {
		return nil, nil, err
	}
	results := map[Method][]result{}
	for _, fold := range folds {
		m := &learned[fold]
		m.stages, m.rule = fits[only(fold)], tune(unseen(problems, fits, only(fold)), 0)
		_, held := only(fold).split(written(problems))
		for _, p := range held {
			for method, r := range m.pick(p) {
				results[method] = append(results[method], r)
			}
		}
	}
	e := report(survey(problems), len(folds), results, Default)
	for _, s := range later {
		e.addStudy(s, learned, results[DefaultStatic])
	}
	return e, learned, nil
}

// pick has every method choose for a held-out problem.
func (m *foldModels) pick(p *problem) map[Method]result {
	s, withArguments, vectors := m.score(p), m.score(p.withArguments()), p.vectors()
	picks := map[Method]result{
		Cascade:          {p, model.KeepOriginal},
		Tree:             decide(m.small.treeRule, unassembled(m.small.tree, p)),
		Default:          decide(m.rule, s),
		DefaultArguments: {p, decide(m.rule, withArguments).picked},
		DefaultStatic:    decide(m.rule, scored{problem: p, forecasts: s.forecasts}),
		DefaultTop5:      bestOfFavourites(s),
		Shortlist4:       {p, bestOfShortlist(withArguments).picked},
		Tuned10:          {p, bestOfTuning(withArguments).picked},
	}
	maps.Copy(picks, pickUntrained(p, m.constants))
	if m.small.cascade != nil {
		picks[Cascade] = result{p, m.small.cascade.Choose(vectors)}
	}
	return picks
}

// pickUntrained has the methods choose that need no trees.
func pickUntrained(p *problem, constants map[string]string) map[Method]result {
	vectors, occupancies := p.vectors(), p.occupancies()
	return map[Method]result{
		Original:      {p, model.KeepOriginal},
		BestConstant:  constant(p, constants[p.gpu]),
		OccupancyAPI:  {p, baseline.API(vectors, occupancies)},
		OccupancyRule: {p, baseline.Rule(vectors, occupancies)},
		Oracle:        oracle(p),
	}
}

func (p *problem) occupancies() baseline.Occupancies {
	o := baseline.Occupancies{Original: p.authorOccupancy}
	for i := range p.offered {
		o.Candidates = append(o.Candidates, p.choices[i].occupancy)
	}
	return o
}
