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
	asking := slices.DeleteFunc(slices.Clone(u.kernels), func(k *kernel) bool { return len(k.shapes) == 0 })
	if len(asking) == 0 {
		return nil
	}
	decisions, err := u.ask(ctx, asking)
	for i, k := range asking {
		if err != nil {
			k.leftAlone = "coarsen failed"
			continue
		}
		for j, d := range decisions[i] {
			a := answer{shape: k.shapes[j], reason: d.Reason, measured: d.Verdict == model.Tuned}
			if d.Chosen.Config != transform.Original {
				a.variant = d.Variant
			}
			k.choices, k.failure = append(k.choices, a), cmp.Or(k.failure, d.Failure)
		}
	}
	return err
}

func (u *unit) ask(ctx context.Context, asking []*kernel) ([][]*choice.Decision, error) {
	assemblers, err := assemblersOf(ctx, u.arch)
	if err != nil {
		return nil, err
	}
	questions := make([]choice.Question, len(asking))
	for i, k := range asking {
		// The run-time does not see cooperative launches.
		questions[i].Chooser = choice.New(k.Kernel, u.Policy, choice.FrontEnd{Assemblers: assemblers, OneModule: true, NoCooperative: true})
		// Large launches matter most.
		slices.SortStableFunc(k.shapes, func(a, b shape) int { return cmp.Compare(b.Grid.Count(), a.Grid.Count()) })
		// A record or a tuned result names a config for one block.
		anyBlock := u.Record == nil && len(k.tuned) == 0 && questions[i].Chooser.TakesAnyBlock(k.shapes[0].Launch)
		for j := range k.shapes {
			k.shapes[j].anyBlock = anyBlock
			questions[i].Requests = append(questions[i].Requests, k.request(k.shapes[j]))
		}
	}
	return choice.DecideAll(ctx, questions)
}

func (k *kernel) request(s shape) choice.Request {
	r := choice.Request{Launch: s.Launch, GPU: target.Target{Spec: s.gpu.Spec, DeviceArch: s.gpu.arch}, Line: s.line, AnyBlock: s.anyBlock}
	r.Launch.NoShared = s.SharedBytes == 0 // the run-time gives this shape only the launches that have none
	if s.line != nil {
		r.Scalars = k.scalars(s.line.Integers)
	}
	return r
}
