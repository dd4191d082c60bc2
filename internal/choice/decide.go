package choice

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/native/rounding"
	"github.com/coarsen/coarsen/model"
)

// Decide says what runs for a launch. A kernel that cannot be transformed is no error, and nor is a failure of ptxas.
func (c *Chooser) Decide(ctx context.Context, r Request) (*Decision, error) {
	d, err := c.draft(r)
	if err == nil {
		err = settle(ctx, []*draft{d}, examineApart)
	}
	if err != nil {
		return nil, err
	}
	return d.Decision, nil
}

// Question is the launches of one kernel. Those that matter most come first, and the later ones share their variants
// where that loses little.
type Question struct {
	Chooser  *Chooser
	Requests []Request
}

// DecideAll is Decide for the kernels of one module, whose choosers have one OneModule front end. It runs ptxas no more
// often than for one kernel. A request that fails has a decision with the Failure, and with no Result.
func DecideAll(ctx context.Context, questions []Question) ([][]*Decision, error) {
	decisions, drafts := make([][]*Decision, len(questions)), make([][]*draft, len(questions))
	inParallel(len(questions), func(i int) {
		c := questions[i].Chooser
		for _, r := range questions[i].Requests {
			d, err := c.draft(r)
			if err != nil {
				d = &draft{Decision: &Decision{}, chooser: c}
				d.leaveAlone(model.RuledOut, "coarsen failed")
				d.fail(fmt.Errorf("%s is left alone at grid %v and block %v: %w", c.kernel.Name(), r.Launch.Grid, r.Launch.Block, err))
			}
			if !d.open() {
				d.ranking = Ranking{} // it holds the plan
			}
			decisions[i], drafts[i] = append(decisions[i], d.Decision), append(drafts[i], d)
		}
		c.plans.Clear() // a module may have thousands of kernels
	})
	var changing []*Chooser
	for i, q := range questions {
		if slices.ContainsFunc(drafts[i], (*draft).open) {
			changing = append(changing, q.Chooser)
		}
	}
	if err := pinTogether(ctx, changing); err != nil {
		return nil, err
	}
	return decisions, settle(ctx, slices.Concat(drafts...), examineTogether)
}

// pinTogether gives each chooser what its pin would.
func pinTogether(ctx context.Context, choosers []*Chooser) error {
	if len(choosers) == 0 {
		return nil
	}
	all, err := pinAll(ctx, choosers)
	for i := 0; i < len(choosers) && err == nil; i++ {
		_, err = choosers[i].pinned.Get(ctx, struct{}{}, 1, func() (rounding.Pinned, error) { return all[i], nil })
	}
	return err
}

// checkRounding closes an open draft whose kernel cannot be pinned.
func (d *draft) checkRounding(ctx context.Context) error {
	pinned, err := d.chooser.pin(ctx)
	if objection := d.chooser.inexact(pinned); objection != nil {
		d.objectAloud(objection)
		if !errors.Is(pinned.Err, rounding.ErrNoAssembler) && !errors.Is(pinned.Err, rounding.ErrUnclear) && d.Failure == nil {
			d.Failure = fmt.Errorf("%s is left alone: %w", d.chooser.kernel.Name(), pinned.Err)
		}
	}
	return err
}

// settle builds the favourite of each open draft, and then the next best of those that it disappoints, until every
// pick has been built.
func settle(ctx context.Context, drafts []*draft, examine examiner) error {
	for _, d := range drafts {
		if d.open() {
			if err := d.checkRounding(ctx); err != nil {
				return err
			}
		}
	}
	c := contest{found: map[wishKey]*finding{}}
	for {
		picks, wishes, keys := c.round(drafts)
		if len(wishes) == 0 {
			for i, d := range drafts {
				if err := c.conclude(d, picks[i]); err != nil {
					return err
				}
			}
			return nil
		}
		findings, err := examine(ctx, wishes)
		if err != nil {
			return err
		}
		for i, f := range findings {
			c.found[keys[i]], c.outOfTime = f, c.outOfTime || stopped(f.failure)
		}
	}
}
