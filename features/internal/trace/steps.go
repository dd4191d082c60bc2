package trace

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
)

// sparse reports whether some access touches one element in many, with nothing to fill the gaps. An argument that was
// guessed to be a row's length is then more likely the step between elements.
func (t *Trace) sparse() bool {
	near := func(stride int64) bool { return stride != 0 && max(stride, -stride) <= gpu.LineBytes }
	return slices.ContainsFunc(t.Accesses, func(a Access) bool {
		if space := a.Instr.Space(); space != ptx.Global && space != ptx.Generic || a.FromData || a.ThreadStride[0] == 0 {
			return false
		}
		return !slices.ContainsFunc(a.ThreadStride[:], near) && !slices.ContainsFunc(a.BlockStride[:], near) &&
			!slices.ContainsFunc(a.Loops[:], func(l Loop) bool { return near(l.Stride) })
	})
}

// inferSteps takes each open argument that only multiplies an index along x for the step of a contiguous array, and
// reports whether there is any. One that goes into an address unscaled counts bytes.
func (a *arguments) inferSteps(t *Trace) (found bool) {
	terms, compared, steps := a.addressTerms(), map[slot]bool{}, map[slot]int64{}
	element := int64(1)
	for _, access := range t.Accesses {
		element = max(element, int64(access.Instr.AccessBytes()))
	}
	for _, in := range a.graph.Instructions() {
		for side := 1; side <= 2 && len(in.Args) > 2 && !in.SourceType().IsFloat(); side++ {
			at, ok := a.behindCasts(&in.Args[side])
			switch other := &in.Args[3-side]; {
			case !ok || a.settled(at) || a.roles[at] != size || !other.IsReg():
			case in.Op == ptx.Setp:
				compared[at] = true
			case (in.Op == ptx.Mul || in.Op == ptx.Mad) && a.graph.Depends[other.Reg].On(facts.ThreadX):
				if steps[at] = 1; slices.Contains(terms, in.Args[0].Reg) {
					steps[at] = element
				}
			}
		}
	}
	for at, step := range steps {
		if !compared[at] {
			a.inferred[at], found = step, true
		}
	}
	return found
}
