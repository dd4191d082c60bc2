package choice

import (
	"context"
	"slices"

	"github.com/coarsen/coarsen/transform"
)

// Shortlist is the configs that are worth timing beside the original. Apply writes their variants.
type Shortlist struct {
	Candidates []Candidate
	// Reason says why there are none.
	Reason string
}

// Overruled reports whether a launch record or a tuned result names the config of a launch. Decide then gives that.
func (c *Chooser) Overruled(r Request) bool {
	_, ok := c.overruling(r)
	return ok
}

// Shortlist returns up to n configs for a front end that times its own launches. They are as safe as a decision's, but
// need not be likely to gain. The best comes first, and each prefix is varied.
func (c *Chooser) Shortlist(ctx context.Context, r Request, n int) (Shortlist, error) {
	ranking, reason, err := c.triable(r)
	if ranking == nil {
		return Shortlist{Reason: reason}, err
	}
	pinned, err := c.pin(ctx)
	if err != nil {
		return Shortlist{}, err
	}
	if objection := c.inexact(pinned); objection != nil {
		return Shortlist{Reason: objection.Reason}, nil
	}
	plan, err := c.Plan(r.Launch)
	if err != nil {
		return Shortlist{}, err
	}
	return Shortlist{Candidates: varied(ranking, r, plan.VectorFactor(), n)}, nil
}

// Neighbours returns up to n configs that are one step from the original or a config that has been timed. The candidates
// among them come likeliest first, and take turns with the engine's refinements.
func (c *Chooser) Neighbours(r Request, winner transform.Config, n int) ([]transform.Config, error) {
	ranking, _, err := c.triable(r)
	if ranking == nil {
		return nil, err
	}
	plan, err := c.Plan(r.Launch)
	if err != nil {
		return nil, err
	}
	var near []transform.Config
	for _, candidate := range ranking.candidates() {
		if adjacent(winner, candidate.Config, r.Launch.Block) && !overreaches(candidate.Config, r.Launch) {
			near = append(near, candidate.Config)
		}
	}
	for i, refined := range plan.Refinements(winner) {
		near = slices.Insert(near, min(2*i+1, len(near)), refined)
	}
	return near[:min(n, len(near))], nil
}

// triable returns the ranking if some of its configs may be tried once the kernel's rounding is pinned, or why none may.
func (c *Chooser) triable(r Request) (_ *Ranking, reason string, err error) {
	d, err := c.draft(r)
	if err != nil {
		return nil, "", err
	}
	if d.barred != nil && len(d.Candidates) > 1 {
		return nil, d.barred.Reason, nil
	}
	if len(d.Candidates) == 1 {
		return nil, d.Reason, nil
	}
	if !slices.ContainsFunc(d.ranking.Configs, func(c transform.Config) bool { return !overreaches(c, r.Launch) }) {
		return nil, "the launch has too few threads for any config", nil
	}
	return &d.ranking, "", nil
}
