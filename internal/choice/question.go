package choice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/native/rounding"
	"github.com/coarsen/coarsen/model"
)

// Question is the launches of one kernel. Those that matter most come first, and the later ones share their variants
// where that loses little.
type Question struct {
	Chooser  *Chooser
	Requests []Request
	// Allowance, if not 0, bounds the effort that goes into pinning the kernel and into its variants.
	Allowance Effort

	drafts []*draft
	purse  *purse
}

// Unspent is what DecideAll has left of the Allowance.
func (q *Question) Unspent() Effort {
	if q.purse == nil {
		return q.Allowance
	}
	return q.purse.left
}

// Prospect is what a kernel promises before any tool has run.
type Prospect struct {
	// Worth is the mean of the launches' favourites, counting 0 for the original. If it is 0, the first launch's verdict and reason follow.
	Worth   float64
	Verdict model.Verdict
	Reason  string
	// Pinning is the effort of that, and Variant the likely effort of the favourite with the best claim.
	Pinning, Variant Effort
}

// Prospect ranks the first few requests. DecideAll does not rank those again.
func (q *Question) Prospect(ctx context.Context, count int) Prospect {
	q.draft(ctx, count)
	var p Prospect
	size := q.Chooser.Size()
	for _, d := range q.drafts {
		p.Worth += d.promise() / float64(len(q.drafts))
	}
	switch {
	case p.Worth > 0:
		first := byPromise(q.drafts)[0]
		likely := 5 * leastSize(size, first.ranking.Configs[first.cheapest(first.ranking.Standing(nil))]) / 2
		p.Pinning, p.Variant = q.Chooser.pinEffort(size), size+writeEffort(likely)+assembleEffort(likely)
	case len(q.drafts) > 0:
		p.Verdict, p.Reason = q.drafts[0].Verdict, q.drafts[0].Reason
	}
	return p
}

// promise is the worth of the model's favourite, or 0.
func (d *draft) promise() float64 {
	if !d.contending {
		return 0
	}
	return max(d.ranking.Forecasts[d.ranking.Chosen].Worth(), math.SmallestNonzeroFloat32)
}

// byPromise orders one kernel's drafts by their claims on its allowance. Each counts a little less than the one before.
func byPromise(drafts []*draft) []*draft {
	const falling = 0.15
	claims := map[*draft]float64{}
	for i, d := range drafts {
		claims[d] = d.promise() / (1 + falling*float64(i))
	}
	return slices.SortedStableFunc(slices.Values(drafts), func(a, b *draft) int { return cmp.Compare(claims[b], claims[a]) })
}

// draft makes those of the first few drafts that are missing, unless the context has ended.
func (q *Question) draft(ctx context.Context, count int) {
	c := q.Chooser
	for len(q.drafts) < min(count, len(q.Requests)) && ctx.Err() == nil {
		r := q.Requests[len(q.drafts)]
		d, err := c.draft(r)
		if err != nil {
			d = &draft{Decision: &Decision{}, chooser: c}
			d.leaveAlone(model.RuledOut, "coarsen failed")
			d.fail(fmt.Errorf("%s is left alone at grid %v and block %v: %w", c.kernel.Name(), r.Launch.Grid, r.Launch.Block, err))
		}
		if !d.open() {
			d.ranking = Ranking{} // it holds the plan
		}
		q.drafts = append(q.drafts, d)
	}
	if !slices.ContainsFunc(q.drafts, (*draft).open) {
		c.plans.Clear() // a module may have thousands of kernels
	}
}

// DecideAll is Decide for the kernels of one module, whose choosers have one OneModule front end. It runs ptxas no more
// often than for one kernel, and no kernel's decisions depend on another's. A request that fails has a decision with
// the Failure, and with no Result.
func DecideAll(ctx context.Context, questions []*Question) ([][]*Decision, error) {
	InParallel(len(questions), func(i int) { questions[i].draft(ctx, len(questions[i].Requests)) })
	decisions := make([][]*Decision, len(questions))
	var changing []*Chooser
	var drafts []*draft
	for i, q := range questions {
		if slices.ContainsFunc(q.drafts, (*draft).open) {
			if changing = append(changing, q.Chooser); q.Allowance > 0 {
				size := q.Chooser.Size()
				q.purse = &purse{q.Allowance - q.Chooser.pinEffort(size), size}
			}
		}
		for _, d := range q.drafts {
			d.purse, decisions[i] = q.purse, append(decisions[i], d.Decision)
		}
		if q.purse == nil {
			drafts = append(drafts, q.drafts...)
		} else {
			drafts = append(drafts, byPromise(q.drafts)...)
		}
	}
	if err := pinTogether(ctx, changing); err != nil {
		return nil, err
	}
	return decisions, settle(ctx, drafts, examineTogether)
}

// pinTogether gives each chooser what its pin would.
func pinTogether(ctx context.Context, choosers []*Chooser) error {
	if len(choosers) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	all, err := pinAll(ctx, choosers)
	for i := 0; i < len(choosers) && err == nil; i++ {
		_, err = choosers[i].pinned.Get(ctx, struct{}{}, 1, func() (rounding.Pinned, error) { return all[i], nil })
	}
	return err
}
