package transform

import (
	"slices"
	"sync"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// removePhis takes the function out of SSA form. A phi shares its register with its arguments where it can, and the rest
// become moves on the edges that lead to it. ptxas does not tidy up after needless moves: they keep it from unrolling a
// loop, and from joining two branches into one predicate.
func removePhis(u *unit) bool {
	f := u.f
	whole := straightenTopTestedLoops(f)
	f.Reorder()
	f.Coalesce()
	for _, b := range f.Blocks {
		// A move on an edge that must stay whole also runs on the other way, so RemovePhis gives it a register of its own.
		var carried, direct []ir.Phi
		for _, phi := range b.Phis {
			if slices.ContainsFunc(phi.Args, func(a ir.Incoming) bool { return a.Reg != phi.Dst && whole[a.From] }) {
				carried = append(carried, phi)
			} else {
				direct = append(direct, phi)
			}
		}
		b.Phis = carried
		for i := 0; len(direct) > 0 && i < len(b.Preds); i++ {
			moveOnEdge(f, b, i, direct)
		}
	}
	f.RemovePhis()
	f.Tidy()
	branchStraightBack(f)
	return true
}

// branchStraightBack makes a loop's last branch lead to its header, as ptxas needs to unroll it. Moves on the way there
// go before the branch, unless they would overwrite what the other way needs.
func branchStraightBack(f *ir.Func) {
	liveIn := sync.OnceValue(f.LiveIn)
	var changes []func()
	for _, edge := range f.Blocks {
		if len(edge.Preds) != 1 || len(edge.Succs) != 1 || !edge.Preds[0].Branches() || edge.Succs[0].ID > edge.Preds[0].ID {
			continue
		}
		b, header := edge.Preds[0], edge.Succs[0]
		side := slices.Index(b.Succs, edge)
		other := b.Succs[1-side]
		stays := func(in *ptx.Instruction) bool {
			return in.Op != ptx.Mov || !in.Args[0].IsReg() || !in.Args[1].IsReg() || in.Args[0].Reg == b.Cond || slices.Contains(liveIn()[other.ID], in.Args[0].Reg)
		}
		// If both ways lead back, only the first is taken here.
		twice := other == header || side == 1 && len(other.Succs) == 1 && other.Succs[0].ID <= b.ID
		if !twice && !slices.ContainsFunc(edge.Instrs, stays) {
			changes = append(changes, func() { b.Instrs, b.Succs[side] = append(b.Instrs, edge.Instrs...), header })
		}
	}
	for _, change := range changes {
		change()
	}
	f.Reorder()
}

// moveOnEdge sets some phis of a block at once, on the way from one of its predecessors.
func moveOnEdge(f *ir.Func, b *ir.Block, pred int, phis []ir.Phi) {
	var moves [][2]ptx.Reg
	for _, phi := range phis {
		if arg := phi.Args[pred].Reg; arg != phi.Dst {
			moves = append(moves, [2]ptx.Reg{phi.Dst, arg})
		}
	}
	if len(moves) == 0 {
		return
	}
	// The edge gets a block of its own, so that the other way does not pay for the moves, and so that the phis that are
	// left read their arguments before those are overwritten.
	from, edge := b.Preds[pred], f.At(f.NewBlock())
	from.Succs[slices.Index(from.Succs, b)] = edge.B
	edge.B.Jump(b)
	written := map[ptx.Reg]bool{}
	for _, move := range moves {
		written[move[0]] = true
	}
	for i, move := range moves {
		if written[move[1]] {
			moves[i][1] = edge.Copy(f.Widths[move[1]], ptx.R(move[1])).Reg
		}
	}
	for _, move := range moves {
		edge.Move(move[0], ptx.R(move[1]))
	}
}
