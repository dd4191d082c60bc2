package transform

import (
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

const (
	// cloneBudget bounds the size of all serial bodies together, in multiples of the kernel's. Once it is spent, the
	// copies no longer stay interleaved behind a varying branch, so the branches nested in it need no bodies of their
	// own. In a kernel whose threads never meet, they then stay apart to its end.
	cloneBudget = 6
	// lightSide is the size up to which one side of a data-driven branch is
	// worth running interleaved, although other lanes may not take it.
	lightSide = 40
	fullWarp  = -1
)

// votes reports whether the threads that meet in the region of br must agree on how it is lowered.
func (l *lowerer) votes(br *facts.Branch) bool {
	return l.divergence.Votes != nil && l.divergence.Votes[br.Block.ID]
}

// varies reports whether the lowering must provide for copies that part at br.
func (l *lowerer) varies(br *facts.Branch) bool {
	return !br.Block.Skips && l.axes(br.Block.Cond) != 0 || l.votes(br)
}

// branch ends the interleaved code of a block.
func (l *lowerer) branch(at ir.Builder, br *facts.Branch, in mode) {
	b := br.Block
	at.B.Line = b.Line
	side := func(i int) *ir.Block { return l.edge(b, b.Succs[i], in) }
	switch {
	case b.Skips:
		at.B.Branch(l.every(at, b, b.Cond, false), side(1), side(0))
		return
	case !l.varies(br):
		at.B.Branch(ptx.R(l.reg(b.Cond, 0)), side(0), side(1))
		return
	case l.masksAt(br):
		l.exitByMask(at, br, in)
		return
	}
	for _, i := range l.interleavedSides(br) {
		next := l.out.NewBlock()
		at.B.Branch(l.unanimous(at, br, l.agree(at, b, i, in)), side(i), next)
		at.B = next
	}
	at.B.Jump(l.serially(br, in))
}

// interleavedSides returns the sides on which the copies stay interleaved if they all take it, in the order in which
// they are tested. A loop's way back is tested first. The interleaved loop then has only one exit, so the lanes of a
// warp meet again there before any of them runs its copies one by one.
func (l *lowerer) interleavedSides(br *facts.Branch) []int {
	heavy := 0
	if br.Size[1] > br.Size[0] {
		heavy = 1
	}
	light, irregular := 1-heavy, l.g.Condition(br).On(facts.Irregular)
	switch {
	case l.cloneBudget < 0 || l.lowering == Serial && br.Syncs() == 0:
		return nil
	case irregular && l.lowering == Auto && br.Syncs() == 0:
		if !br.Loops && br.Size[light] <= max(lightSide, br.Size[heavy]/4) {
			return []int{light}
		}
		return nil
	case br.Loops:
		return []int{br.Repeat, 1 - br.Repeat}
	}
	return []int{heavy, light}
}

// agree returns whether all of the thread's copies take that side of b's branch.
func (l *lowerer) agree(at ir.Builder, b *ir.Block, side int, in mode) ptx.Operand {
	if in == plain {
		return l.every(at, b, b.Cond, side == 0)
	}
	var all ptx.Operand
	along := l.axes(b.Cond)
	for _, c := range l.copies.distinct[along] {
		all = at.And(all, at.Or(l.takes(b.Cond, c, side == 0), l.active(along, c).Not()))
	}
	return all
}

func (l *lowerer) takes(cond ptx.Reg, c int, value bool) ptx.Operand {
	return ptx.Operand{Kind: ptx.RegOperand, Reg: l.reg(cond, c), Negated: !value}
}

// every returns whether cond has that value in all copies. It takes a condition
// such as x < w && y < h apart, so that simplify can reduce each comparison to
// that of its outermost copy.
func (l *lowerer) every(at ir.Builder, b *ir.Block, cond ptx.Reg, value bool) (all ptx.Operand) {
	type goal struct {
		cond  ptx.Reg
		value bool
	}
	const maxParts = 32
	for goals, i := []goal{{cond, value}}, 0; i < len(goals); i++ {
		g := goals[i]
		if def := l.g.Defs[g.cond]; def.Block == b && len(goals) < maxParts && splits(def.Instr, g.value) {
			for _, part := range def.Instr.Args[1:] {
				goals = append(goals, goal{part.Reg, g.value != part.Negated != (def.Instr.Op == ptx.Not)})
			}
			continue
		}
		var part ptx.Operand
		for _, c := range l.copies.distinct[l.axes(g.cond)] {
			part = at.And(part, l.takes(g.cond, c, g.value))
		}
		all = at.And(all, part)
	}
	return all
}

// splits reports whether a predicate's value settles all its operands: that of a not, of an and that is true, or of an
// or that is false.
func splits(in *ptx.Instruction, value bool) bool {
	if in == nil || in.Op != ptx.Not && (in.Op != ptx.And || !value) && (in.Op != ptx.Or || value) {
		return false
	}
	return in.Args[1].IsReg() && in.Args[len(in.Args)-1].IsReg()
}

// unanimous returns whether a thread's decision holds in all the threads that meet in the region of br.
func (l *lowerer) unanimous(at ir.Builder, br *facts.Branch, mine ptx.Operand) ptx.Operand {
	if !l.votes(br) || !l.g.Condition(br).On(facts.WithinBlock) {
		return mine
	}
	return allAgree(at, br.Syncs().Any(ptx.SyncsBlock), mine)
}

// allAgree returns whether a predicate holds in all threads of the block, or else of the warp.
func allAgree(at ir.Builder, inBlock bool, mine ptx.Operand) ptx.Operand {
	if inBlock {
		return at.Value(1, ptx.Bar, ir.Mods{mod.Red, mod.And, mod.Pred}, ptx.Int(0), mine)
	}
	return at.Value(1, ptx.Vote, ir.Mods{mod.Sync, mod.All, mod.Pred}, mine, ptx.Int(fullWarp))
}
