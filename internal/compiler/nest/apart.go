package nest

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// MayEndApart reports whether some threads of a block may end while others have a barrier ahead of them.
func (m *Member) MayEndApart() bool {
	g, syncs := m.Graph(), false
	for _, br := range g.Branches {
		if br != nil && br.Syncs().Any(ptx.SyncsBlock) {
			if syncs = true; g.Condition(br).On(facts.WithinBlock) {
				return true
			}
		}
	}
	if !syncs {
		return false
	}
	// Threads that read one flag see two values if it is set meanwhile, as in "if (*found) return".
	loaded := fromMemory(g)
	return slices.ContainsFunc(g.Branches, func(br *facts.Branch) bool {
		return br != nil && loaded[br.Block.Cond] && !g.Condition(br).On(facts.WithinBlock)
	})
}

// fromMemory marks the registers that are computed from memory that may change.
func fromMemory(g *facts.Graph) []bool {
	loaded := make([]bool, len(g.Widths))
	for changed := true; changed; {
		changed = false
		mark := func(r ptx.Reg, is bool) {
			if is && !loaded[r] {
				loaded[r], changed = true, true
			}
		}
		for _, b := range g.Blocks {
			for _, phi := range b.Phis {
				mark(phi.Dst, slices.ContainsFunc(phi.Args, func(a ir.Incoming) bool { return loaded[a.Reg] }))
			}
			for _, in := range b.Instrs {
				is := in.Effects().Any(ptx.ReadsMemory) && in.Space() != ptx.Const && (in.Space() != ptx.Param || g.PassesCallParam(in))
				in.Inputs(func(o *ptx.Operand) { is = is || o.IsReg() && loaded[o.Reg] })
				in.Defs(func(o *ptx.Operand) { mark(o.Reg, is) })
			}
		}
	}
	return loaded
}
