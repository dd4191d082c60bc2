package standin

import (
	"cmp"
	"context"
	"slices"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// decide asks what runs for each shape of each kernel. After an error there are no variants.
func (u *unit) decide(ctx context.Context) error {
	asking := where(u.kernels, func(k *kernel) bool { return k.guessedFor != nil || len(k.shapes) > 0 })
	if len(asking) == 0 {
		return nil
	}
	err := u.ask(ctx, asking)
	for i := 0; i < len(asking) && err != nil; i++ {
		asking[i].leaveAlone(model.RuledOut, "coarsen failed")
	}
	return err
}

func where(all []*kernel, holds func(*kernel) bool) []*kernel {
	return slices.DeleteFunc(slices.Clone(all), func(k *kernel) bool { return !holds(k) })
}

func (u *unit) ask(ctx context.Context, asking []*kernel) error {
	assemblers, err := assemblersOf(ctx, u.arch)
	if err != nil {
		return err
	}
	var size choice.Effort
	for _, k := range asking {
		k.question.Chooser = choice.New(k.Kernel, u.Policy, choice.FrontEnd{Assemblers: assemblers, OneModule: true})
		k.size = k.question.Chooser.Size()
		size += k.size
	}
	// What the user has named is all prepared, and guesses are bounded.
	named, guessed := where(asking, func(k *kernel) bool { return len(k.shapes) > 0 }), where(asking, func(k *kernel) bool { return len(k.shapes) == 0 })
	choice.InParallel(len(named), func(i int) { u.addRequests(named[i]) })
	stored := u.newStore(ctx, assemblers)
	b := newBudget(size, u.Effort)
	waiting, probed := u.promising(ctx, guessed, b, stored)
	// What some kernels leave of their allowances goes to those that got none.
	const waves = 3
	for range waves {
		b.allot(waiting, probed)
		served := where(waiting, func(k *kernel) bool { return k.question.Allowance > 0 })
		if err := answerAll(ctx, slices.Concat(named, served), stored); err != nil {
			return err
		}
		for _, k := range served {
			b.left += k.Unspent
		}
		named, waiting = nil, where(waiting, func(k *kernel) bool { return k.question.Allowance == 0 })
	}
	return nil
}

// answerAll gives kernels their outcomes.
func answerAll(ctx context.Context, wanted []*kernel, stored store) error {
	missing := where(wanted, func(k *kernel) bool { return !stored.getOutcome(k) })
	decisions, err := choice.DecideAll(ctx, each(missing, func(k *kernel) *choice.Question { return &k.question }))
	for i := 0; i < len(missing) && err == nil; i++ {
		missing[i].take(decisions[i])
		stored.putOutcome(missing[i])
	}
	return err
}

// promising returns the kernels that may gain, and how many launches of each were probed to see that.
func (u *unit) promising(ctx context.Context, all []*kernel, b *budget, stored store) (_ []*kernel, probed int) {
	for _, k := range all {
		k.leaveAlone(model.TooMuchWork, model.TooMuchWork.String())
	}
	all = b.admit(all)
	choice.InParallel(len(all), func(i int) {
		if ctx.Err() == nil {
			u.addRequests(all[i])
		}
	})
	all = where(all, func(k *kernel) bool { return len(k.shapes) > 0 })
	probed = b.payForProbes(all)
	choice.InParallel(len(all), func(i int) {
		k := all[i]
		if k.prospect = stored.prospect(ctx, k, probed); k.prospect.Worth == 0 {
			k.leaveAlone(k.prospect.Verdict, k.prospect.Reason)
			k.question = choice.Question{}
		}
	})
	all = where(all, func(k *kernel) bool { return k.prospect.Worth > 0 })
	for _, k := range all {
		kept := min(len(k.shapes), max(guessesPerProbe*probed, len(ofAnyBlock)))
		k.shapes, k.question.Requests = k.shapes[:kept], k.question.Requests[:kept]
	}
	return all, probed
}

// addRequests completes a kernel's shapes, and makes a request of each.
func (u *unit) addRequests(k *kernel) {
	c := k.question.Chooser
	// Large launches matter most.
	slices.SortStableFunc(k.shapes, func(a, b shape) int { return cmp.Compare(b.Grid.Count(), a.Grid.Count()) })
	for i := range k.shapes {
		// A result of tuning does not say.
		k.shapes[i].Cooperative = k.shapes[i].Cooperative || c.SyncsGrid(k.shapes[i].Launch)
	}
	if k.guessedFor != nil {
		launches, anyBlock := guess(k, c, u.sites()[k.plainName()])
		// A tuned result names a config for one block.
		anyBlock = anyBlock && len(k.shapes) == 0
		for _, launch := range launches {
			if launch.IndependentLaunches = u.IndependentLaunches; !k.has(launch, *k.guessedFor) {
				k.shapes = append(k.shapes, shape{Launch: launch, gpu: *k.guessedFor, guessed: true, anyBlock: anyBlock})
			}
		}
	}
	if len(k.shapes) == 0 {
		k.leaveAlone(model.NoCandidates, outOfBounds)
	}
	k.question.Requests = each(k.shapes, k.request)
}

func (k *kernel) request(s shape) choice.Request {
	r := choice.Request{Launch: s.Launch, GPU: target.Target{Spec: s.gpu.Spec, DeviceArch: s.gpu.arch}, Line: s.line, AnyBlock: s.anyBlock, Guessed: s.guessed}
	r.Launch.NoShared = s.SharedBytes == 0 // the run-time gives this shape only the launches that have none
	if s.line != nil {
		r.Scalars = k.scalars(s.line.Integers)
	}
	return r
}

// take makes the outcome of the decisions for the kernel's shapes.
func (k *kernel) take(decisions []*choice.Decision) {
	k.outcome = outcome{Unspent: k.question.Unspent()}
	for _, d := range decisions {
		a := answer{Verdict: d.Verdict, Reason: d.Reason, Variant: noVariant}
		if d.Chosen.Config != transform.Original {
			if a.Variant = slices.IndexFunc(k.Variants, func(v choice.Addition) bool { return v.Entry == d.Variant.Entry }); a.Variant < 0 {
				a.Variant, k.Variants = len(k.Variants), append(k.Variants, choice.AdditionOf(d.Variant))
			}
		}
		k.Answers, k.failure = append(k.Answers, a), cmp.Or(k.failure, d.Failure)
	}
}
