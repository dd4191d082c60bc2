package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
)

// lower applies one mapping. Afterwards each thread does the work of all its
// copies, and the kernel reads only the variant's own ids.
//
// The copies are interleaved instruction by instruction, and a value is computed
// only once along each dimension on which it does not depend. That code exists in
// up to two modes: plain, and masked for threads that lack some copies
// (lower_masked.go). At a branch that the copies take differently
// (lower_branch.go) they go on one by one up to the join (lower_serial.go).
func lower(u *unit) bool {
	g, m := u.graph, u.mapping
	l := &lowerer{
		g: g, m: m, lowering: u.config.Lowering, out: g.Empty(), copies: newCopies(m),
		divergence: g.Divergence(m.varying(), m.from), module: u.plan.kernel().Source().Module(),
		first:  slices.Repeat([]ptx.Reg{unassigned}, len(g.Widths)),
		blocks: map[modeBlock]*ir.Block{}, bodies: map[bodyKey]*serialBody{},
		cloneBudget: cloneBudget * g.Size(), copiesOf: map[*ptx.Instruction]aliasing.Copies{},
	}
	l.cloneVariables()
	entry := l.out.NewBlock()
	l.exit = l.out.NewBlock()
	l.enter(l.out.At(entry), u.tier.oneByOne)
	for i := 0; i < len(l.pending); i++ {
		l.pending[i]()
	}
	l.out.ToSSA()
	u.f, u.copiesOf = l.out, l.copiesOf
	return true
}

const unassigned ptx.Reg = -1

// lowerer writes its output outside SSA form. Each register of the kernel becomes a row of registers, one for each slot
// of the copies, and all the code of the variant shares those rows.
type lowerer struct {
	g          *facts.Graph
	m          *mapping
	module     *ptx.Module
	lowering   Lowering
	divergence *facts.Divergence
	copies     *copies

	out  *ir.Func
	exit *ir.Block
	// first holds the start of each register's row.
	first  []ptx.Reg
	blocks map[modeBlock]*ir.Block
	// pending writes the blocks that have been asked for.
	pending  []func()
	copiesOf map[*ptx.Instruction]aliasing.Copies

	masks       masks
	bodies      map[bodyKey]*serialBody
	cloneBudget int
}

// mode tells the two kinds of interleaved code apart.
type mode bool

const (
	plain  mode = false
	masked mode = true
)

type modeBlock struct {
	block *ir.Block
	mode  mode
}

// enter writes the variant's first block.
func (l *lowerer) enter(at ir.Builder, oneByOne bool) {
	start := l.g.Blocks[0]
	switch {
	case l.copies.count == 1 && l.m.partial():
		at.B.Branch(l.m.exists(at, l.copies.place(0)), l.block(start, plain), l.exit)
	case l.copies.count > 1 && oneByOne:
		at.B.Jump(l.seriallyFromStart())
	case l.divergence.StartsMasked:
		at.B.Jump(l.maskedFromStart())
	case !l.m.partial():
		at.B.Jump(l.block(start, plain))
	case l.divergence.Votes != nil:
		at.B.Branch(l.m.whole(at), l.block(start, plain), l.seriallyFromStart())
	default:
		at.B.Branch(l.m.whole(at), l.block(start, plain), l.maskedFromStart())
	}
}

// axes returns the dimensions along which a register differs between copies.
func (l *lowerer) axes(r ptx.Reg) axes { return l.copies.axes(l.g.Depends[r]) }

// reg returns the register that holds r for a copy.
func (l *lowerer) reg(r ptx.Reg, c int) ptx.Reg {
	along := l.axes(r)
	if l.first[r] == unassigned {
		l.first[r] = ptx.Reg(len(l.out.Widths))
		for range l.copies.distinct[along] {
			l.out.NewReg(l.g.Widths[r])
		}
	}
	return l.first[r] + ptx.Reg(l.copies.slot[along][c])
}

// block returns the interleaved code for b, which is written later if it is new.
func (l *lowerer) block(b *ir.Block, in mode) *ir.Block {
	key := modeBlock{b, in}
	if l.blocks[key] == nil {
		out := l.out.NewBlock()
		out.NoUnroll, l.blocks[key] = b.NoUnroll, out
		l.pending = append(l.pending, func() { l.write(l.out.At(out), b, in) })
	}
	return l.blocks[key]
}

// edge returns a block that sets the phis of to for all copies, and goes there.
func (l *lowerer) edge(from, to *ir.Block, in mode) *ir.Block {
	var moves [][2]ptx.Reg
	for _, phi := range to.Phis {
		for _, c := range l.copies.distinct[l.axes(phi.Dst)] {
			moves = append(moves, [2]ptx.Reg{l.reg(phi.Dst, c), l.reg(phi.Arg(from), c)})
		}
	}
	return l.moveAndJump(moves, l.block(to, in))
}

// moveAndJump returns a block that makes all moves, each {to, from}, at once.
func (l *lowerer) moveAndJump(moves [][2]ptx.Reg, to *ir.Block) *ir.Block {
	at := l.out.At(l.out.NewBlock())
	saved := make([]ptx.Operand, len(moves))
	for i, move := range moves {
		saved[i] = at.Copy(l.out.Widths[move[1]], ptx.R(move[1]))
	}
	for i, move := range moves {
		at.Move(move[0], saved[i])
	}
	at.B.Jump(to)
	return at.B
}

func (l *lowerer) write(at ir.Builder, b *ir.Block, in mode) {
	tied, _ := facts.Sequences(l.g.Func, b)
	for start, end := 0, 1; start < len(b.Instrs); start, end = end, end+1 {
		for end < len(b.Instrs) && tied[end] {
			end++
		}
		l.interleave(at, b.Instrs[start:end], in)
	}
	switch len(b.Succs) {
	case 0:
		at.B.Jump(l.exit)
	case 1:
		at.B.Jump(l.edge(b, b.Succs[0], in))
	default:
		l.branch(at, l.divergence.Branches[b.ID], in)
	}
}

// interleave writes a run of instructions for one copy after the other. The run
// is a single instruction, unless several must stay together.
func (l *lowerer) interleave(at ir.Builder, run []*ptx.Instruction, in mode) {
	if first := run[0]; len(run) == 1 && first.Class() == ptx.BlockBarrier && first.HasResult() {
		l.reduceAtBarrier(at, first, in)
		return
	}
	if run[0].StartsDependents() && !l.speaksForItsBlocks(run[0], in) {
		return
	}
	along, all := make([]axes, len(run)), axes(0)
	for i, instr := range run {
		along[i] = l.copies.axes(l.g.Of(instr))
		all |= along[i]
	}
	for _, c := range l.copies.distinct[all] {
		for i, instr := range run {
			if !l.copies.leads(along[i], c) {
				continue
			}
			out := l.rename(at, instr, l.copies.place(c), func(r ptx.Reg) ptx.Reg { return l.reg(r, c) })
			if in == masked && l.needsMask(instr) {
				guard(at, out, l.active(along[i], c))
			}
			at.Append(out)
			if out.Op == ptx.Ld || out.Op == ptx.St {
				l.copiesOf[out] = l.copies.sharing(along[i], c)
			}
		}
	}
}

// speaksForItsBlocks reports whether a griddepcontrol.launch_dependents may stay. One thread that runs it counts for
// its whole block. So it may stay only if the thread runs it for all its copies, and has a copy in every original block
// that the variant's block stands for. Otherwise dependent grids start when the block ends.
func (l *lowerer) speaksForItsBlocks(instr *ptx.Instruction, in mode) bool {
	return l.copies.axes(l.g.Of(instr)) == 0 && (l.m.level == threadLevel || in == plain && l.m.spansItsBlocks())
}

// guard makes in run only if p holds. A call is then no longer uniform in its warp.
func guard(at ir.Builder, in *ptx.Instruction, p ptx.Operand) {
	// ptxas 13.0 may overwrite the guard of a redux before it runs. So that one stays
	// unguarded, and where p does not hold each lane reduces over itself alone.
	if mask := in.MemberMask(); in.Op == ptx.Redux && p.IsReg() {
		*mask = at.Select(p, at.Copy(32, *mask).Reg, at.Copy(32, ptx.LaneMaskEq.Operand()).Reg)
		return
	}
	in.Guard = at.And(in.Guard, p)
	if in.Op == ptx.Call {
		in.Mods = nil
	}
}

// reduceAtBarrier lowers bar.red, which reduces over one original block: each
// copy has its own at block level, and at thread level their results combine.
func (l *lowerer) reduceAtBarrier(at ir.Builder, barrier *ptx.Instruction, in mode) {
	result := barrier.Args[0].Reg
	var total ptx.Operand
	for c := range l.copies.count {
		out := l.rename(at, barrier, l.copies.place(c), func(r ptx.Reg) ptx.Reg { return l.reg(r, c) })
		if vote := &out.Args[2]; in == masked && barrier.Has(mod.And) {
			*vote = at.Or(*vote, l.active(l.copies.all, c).Not())
		} else if in == masked {
			*vote = at.And(*vote, l.active(l.copies.all, c))
		}
		at.Append(out)
		if l.m.level != threadLevel {
			continue
		}
		part := at.Copy(l.g.Widths[result], out.Args[0])
		switch {
		case c == 0:
			total = part
		case barrier.Has(mod.And):
			total = at.And(total, part)
		case barrier.Has(mod.Or):
			total = at.Or(total, part)
		default:
			total = at.MulAdd(total, 1, part)
		}
	}
	if l.m.level == threadLevel {
		for _, c := range l.copies.distinct[l.axes(result)] {
			at.Move(l.reg(result, c), total)
		}
	}
}
