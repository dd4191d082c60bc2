package choice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/rounding"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Objection is a reason to run no variant of a kernel, other than one that the user names.
type Objection struct {
	Verdict model.Verdict
	// Reason is a clause that begins with the verdict's words, and says what the user can do.
	Reason string
}

// firstWithoutLockstep is the architecture from which the threads of a warp may run apart.
const firstWithoutLockstep = 70

func objectionOf(verdict model.Verdict) *Objection { return &Objection{verdict, verdict.String()} }

// leftAlone is the warning of an objection.
func (c *Chooser) leftAlone(o Objection) string {
	return fmt.Sprintf("%s is left alone, as %s", c.kernel.Name(), o.Reason)
}

// lockstep objects to old code whose threads work together, as they may then rely on moving as one.
func (c *Chooser) lockstep(plan *transform.Plan) *Objection {
	if needs := (*analysis.Kernel)(plan).Needs(); c.kernel.Target() >= firstWithoutLockstep || !needs.Blocks && !needs.Warps {
		return nil
	}
	return &Objection{model.MayRelyOnLockstep, model.MayRelyOnLockstep.String() + "; compile with -arch=sm_70 or later"}
}

// unmeasured objects to a variant that nobody has run. A launch record and a tuned result overrule it.
func unmeasured(plan *transform.Plan) *Objection {
	if (*analysis.Kernel)(plan).Needs().Waits {
		return objectionOf(model.WaitsForOtherBlocks)
	}
	return nil
}

// inexact objects to a kernel that could not be pinned, unless the user allows that.
func (c *Chooser) inexact(pinned rounding.Pinned) *Objection {
	if pinned.Err == nil || c.policy.Inexact {
		return nil
	}
	return &Objection{model.MayRoundDifferently,
		fmt.Sprintf("%v, which only --inexact allows (COARSEN_INEXACT=1, or Inexact in Go): %s", model.MayRoundDifferently, oneLine(pinned.Err.Error()))}
}

// pin returns the kernel to write variants of. The only error is the context's.
func (c *Chooser) pin(ctx context.Context) (rounding.Pinned, error) {
	return c.pinned.Get(ctx, struct{}{}, 1, func() (rounding.Pinned, error) {
		all, err := pinAll(ctx, []*Chooser{c})
		if err != nil {
			return rounding.Pinned{}, err
		}
		return all[0], nil
	})
}

// pinAll pins some kernels of one module at once. If ptxas fails, none is pinned.
func pinAll(ctx context.Context, choosers []*Chooser) ([]rounding.Pinned, error) {
	sources := make([]*ptx.Kernel, len(choosers))
	for i, c := range choosers {
		sources[i] = c.source()
	}
	all, err := rounding.Pin(ctx, choosers[0].frontEnd.Assemblers, sources...)
	if err != nil {
		// Without an assembler, Pin still tells which kernels leave nothing to pin.
		var withoutErr error
		if all, withoutErr = rounding.Pin(ctx, nil, sources...); withoutErr != nil {
			return nil, withoutErr
		}
		for i := range all {
			if errors.Is(all[i].Err, rounding.ErrNoAssembler) {
				all[i].Err = err
			}
		}
	}
	for i, c := range choosers {
		all[i].Err = cmp.Or(c.frontEnd.Doubt, all[i].Err)
	}
	return all, ctx.Err()
}

// idle objects to a kernel that leaves no trace, such as the empty one that CUB puts into every file.
func (c *Chooser) idle() *Objection {
	module := c.source().Module()
	for _, f := range c.reached() {
		if f.Find(func(in *ptx.Instruction) bool {
			if in.Op == ptx.Call {
				callee := module.Function(in.Callee().Name)
				return callee == nil || !callee.Defined
			}
			return in.Class() == ptx.Unknown || in.Effects().Any(ptx.WritesMemory) && in.Space() != ptx.Local && in.Space() != ptx.Param
		}) != nil {
			return nil
		}
	}
	return objectionOf(model.DoesNothing)
}

// reached returns the entry, and the defined functions that it leads to by direct calls.
func (c *Chooser) reached() []*ptx.Function {
	reached := []*ptx.Function{c.source().Entry()}
	for i := 0; i < len(reached); i++ {
		for in := range reached[i].Instructions() {
			if in.Op != ptx.Call {
				continue
			}
			if callee := c.source().Module().Function(in.Callee().Name); callee != nil && callee.Defined && !slices.Contains(reached, callee) {
				reached = append(reached, callee)
			}
		}
	}
	return reached
}
