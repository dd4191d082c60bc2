package analysis

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// screenBarriers refuses a kernel in which the lanes of one warp may wait at different barrier instructions.
func (k *Kernel) screenBarriers() *Refusal {
	if in := barrierReachedApart(k.graph, k.shape); in != nil {
		return k.Refuse(in, "lanes of one warp may wait here while others wait at another barrier instruction; "+
			"ptxas gets that wrong now and then, in the original too")
	}
	return nil
}

// letsLanesPart reports whether PTX allows the lanes of a warp to come to a barrier by different instructions.
func letsLanesPart(in *ptx.Instruction) bool {
	return in.Class() == ptx.BlockBarrier && in.Op == ptx.Barrier && !in.Has(mod.Aligned)
}

// barrierReachedApart returns a barrier at which some lanes of a warp may wait while others wait at another, or nil.
func barrierReachedApart(g *facts.Graph, shape Shape) *ptx.Instruction {
	if !g.Has(letsLanesPart) {
		return nil
	}
	block := shape.Block
	if shape.AnyBlock {
		block = [3]uint32{1, 1, 1} // which fills no warp, so that nothing follows from it
	}
	spreads := g.Spreads(block)
	for _, br := range g.Branches {
		if br == nil || !br.Syncs().Any(ptx.SyncsBlock) || !g.Condition(br).On(facts.WithinBlock) || !spreads.Splits(br) {
			continue
		}
		one, other := nextBarriers(br.Block.Succs[0]), nextBarriers(br.Block.Succs[1])
		if len(one) == 0 || len(other) == 0 || slices.Equal(one, other) {
			continue
		}
		if both := slices.Concat(one, other); slices.ContainsFunc(both, letsLanesPart) {
			return both[slices.IndexFunc(both, letsLanesPart)]
		}
	}
	return nil
}

// nextBarriers returns the barriers that a thread may come to first from the start of a block, in the order of their lines.
func nextBarriers(from *ir.Block) (found []*ptx.Instruction) {
	seen := map[*ir.Block]bool{}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		if seen[b] {
			return
		}
		seen[b] = true
		if i := slices.IndexFunc(b.Instrs, facts.IsBarrier); i >= 0 {
			found = append(found, b.Instrs[i])
			return
		}
		for _, succ := range b.Succs {
			visit(succ)
		}
	}
	visit(from)
	slices.SortStableFunc(found, func(a, b *ptx.Instruction) int { return a.Line - b.Line })
	return found
}
