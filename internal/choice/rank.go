package choice

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/choice/launchrule"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Ranking is what the model makes of the kernel as it was written, at one launch. It says nothing of what is safe to run.
type Ranking struct {
	// Configs are the candidates that the front end can launch at this grid, in the engine's order.
	Configs []transform.Config
	// Vectors has the features of each. It is nil for a kernel that launches others, whose configs a rule ranks.
	Vectors [][]float64
	model.Decision
	// Refusals say what rules out other configs.
	Refusals []transform.Refusal

	// These are nil where Vectors is.
	model     *model.Model
	extractor *features.Extractor
}

// leastGuessed is the speedup, net of its risk, that a guessed launch must promise. Nothing will ever measure it.
const leastGuessed = 1.12

// Rank scores the candidates. It runs no tool.
func (c *Chooser) Rank(r Request) (Ranking, error) {
	plan, err := c.Plan(r.Launch)
	if err != nil {
		return Ranking{}, err
	}
	return c.rank(plan, r)
}

// Rank is a Chooser's with the embedded model, for a caller that has a plan and no limits.
func Rank(plan *transform.Plan, r Request) (Ranking, error) {
	return New(kernelOf(plan), Policy{}, FrontEnd{}).rank(plan, r)
}

func (c *Chooser) rank(plan *transform.Plan, r Request) (Ranking, error) {
	var ranking Ranking
	for _, config := range plan.Launchable(plan.CandidatesAt(r.Launch), r.Launch) {
		if r.AnyBlock && config.Workgroup == (kernels.Dim3{}) {
			continue
		}
		if reason := c.limit(plan, r, config); reason == "" {
			ranking.Configs = append(ranking.Configs, config)
		} else if !slices.Contains(ranking.Refusals, c.refusal(reason)) {
			ranking.Refusals = append(ranking.Refusals, c.refusal(reason))
		}
	}
	ranking.Refusals = append(ranking.Refusals, plan.Refusals()...)
	if plan.Launches() {
		ranking.Decision = launchrule.Decide(plan, r.Launch, ranking.Configs)
		return ranking, nil
	}
	var err error
	if ranking.model, err = c.policy.model(); err == nil {
		ranking.extractor, err = features.ForDevice(plan, r.Launch, r.GPU.Device, r.Scalars)
	}
	if err == nil {
		ranking.Vectors, err = vectors(ranking.extractor, ranking.Configs)
	}
	if err != nil {
		return Ranking{}, err
	}
	ranking.Decision = ranking.model.Decide(r.GPU.Name, ranking.Vectors)
	if d := &ranking.Decision; r.Guessed && d.Verdict == model.GainLikely {
		if d.LeastWorth = max(d.LeastWorth, math.Log(leastGuessed)); d.Forecasts[d.Chosen].Worth() < d.LeastWorth {
			d.Chosen, d.Verdict = model.KeepOriginal, model.GainUnlikely
		}
	}
	return ranking, nil
}

func vectors(extractor *features.Extractor, configs []transform.Config) (all [][]float64, err error) {
	all = make([][]float64, len(configs))
	for i := 0; i < len(configs) && err == nil; i++ {
		all[i], err = extractor.Vector(configs[i])
	}
	return all, err
}

// Candidate is a config and its speedup over the author's launch.
type Candidate struct {
	Config  transform.Config
	Speedup float64
	// Risk is the chance that it is slower by over 5% and a microsecond. It is 0 where it is not predicted.
	Risk float64
}

func (c Candidate) worth() float64 {
	return model.Forecast{Gain: math.Log(c.Speedup), Risk: c.Risk}.Worth()
}

var original = Candidate{Config: transform.Original, Speedup: 1}

func (r Ranking) candidate(i int, f model.Forecast) Candidate {
	return Candidate{r.Configs[i], math.Exp(f.Gain), f.Risk}
}

// candidates lists the configs, best first.
func (r Ranking) candidates() []Candidate {
	all := make([]Candidate, len(r.Configs))
	for place, i := range r.Ranking {
		all[place] = r.candidate(i, r.Forecasts[i])
	}
	return all
}

// revise returns a candidate's forecast once its variant has been examined, and whether its machine code had a part in
// that. Merged launches gain far more than any spill costs.
func (r Ranking) revise(i int, f *finding) (revised model.Forecast, fromMachine bool) {
	switch {
	case f.failure != nil:
		return model.Failed, false
	case r.model == nil:
		return r.Forecasts[i], false
	}
	var machine []float64
	if r.model.ReadsMachineCode() && f.machine.Known() && f.author.Known() {
		machine, _ = r.extractor.MachineVector(r.Configs[i], f.machine, f.author) // it has a vector, so this cannot fail
	}
	return r.model.Revise(r.Decision, i, machine, f.spillCost()), machine != nil
}
