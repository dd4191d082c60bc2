package choice

import (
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
}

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
	m, err := c.policy.model()
	if err == nil {
		ranking.Vectors, err = vectors(plan, r, ranking.Configs...)
	}
	if err != nil {
		return Ranking{}, err
	}
	ranking.Decision = m.Decide(r.GPU.Name, ranking.Vectors)
	return ranking, nil
}

func vectors(plan *transform.Plan, r Request, configs ...transform.Config) ([][]float64, error) {
	extractor, err := features.ForDevice(plan, r.Launch, r.GPU.Device, r.Scalars)
	all := make([][]float64, len(configs))
	for i := 0; i < len(configs) && err == nil; i++ {
		all[i], err = extractor.Vector(configs[i])
	}
	return all, err
}

// Candidate is a config and its speedup over the author's launch.
type Candidate struct {
	Config  transform.Config
	Speedup float64
}

var original = Candidate{transform.Original, 1}

// candidates lists the configs, best first.
func (r Ranking) candidates() []Candidate {
	all := make([]Candidate, len(r.Configs))
	for place, i := range r.Ranking {
		all[place] = Candidate{r.Configs[i], r.Speedup(i)}
	}
	return all
}

// contenders returns the candidates that the model would run, best first, and the speedup that one must keep to be run.
// A baseline has no second choice, and no margin to pay for a spill with.
func (r Ranking) contenders() (_ []Candidate, least float64) {
	switch {
	case r.Chosen == model.KeepOriginal:
		return nil, 0
	case r.Verdict == model.BaselineChose:
		return []Candidate{{r.Configs[r.Chosen], r.Speedup(r.Chosen)}}, r.Speedup(r.Chosen)
	}
	least = min(r.LeastSpeedup, r.Speedup(r.Chosen))
	return slices.DeleteFunc(r.candidates(), func(c Candidate) bool { return c.Speedup < least }), least
}
