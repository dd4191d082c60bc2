package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// bodyKey identifies a serial body. All branches with one join share it, so the
// variant grows with the depth of nesting and not with the number of branches.
type bodyKey struct {
	join *ir.Block
	mode mode
	// scope is SyncsBlock or SyncsWarp if those threads enter the body together.
	scope ptx.Effects
	// toTheEnd marks the body that every branch shares once the cloneBudget is spent. It has no join.
	toTheEnd bool
}

func scopeOf(syncs ptx.Effects) ptx.Effects {
	if syncs.Any(ptx.SyncsBlock) {
		return ptx.SyncsBlock
	}
	return syncs
}

// serialBody is a loop that runs one copy after the other from a branch to its join.
type serialBody struct {
	*lowerer
	bodyKey
	region []*ir.Block
	// branches enter the body, and results are what it hands to the join.
	branches []*facts.Branch
	results  []ptx.Reg
	// reads marks the registers that the body needs from before, and private
	// holds the registers of the copy that is running.
	reads   map[ptx.Reg]bool
	private map[ptx.Reg]ptx.Reg
	clones  map[*ir.Block]*ir.Block

	// counter numbers the copy, and entrance says where it starts.
	counter, entrance ptx.Reg
	where             place
	// head starts a trip and dispatch picks the entrance; done stands for the
	// join, and next ends the trip.
	head, dispatch, done, next *ir.Block
	entrances                  int

	together
}

// serially returns a block that runs the copies one by one from br to its join.
func (l *lowerer) serially(br *facts.Branch, in mode) *ir.Block {
	key := bodyKey{join: br.Join, mode: in, scope: scopeOf(br.Syncs())}
	if l.cloneBudget < 0 && l.g.Syncs() == 0 && l.bodies[key] == nil {
		key = bodyKey{mode: in, toTheEnd: true}
	}
	s := l.body(key)
	live := []ptx.Reg{}
	br.Block.ReadsAtEnd(func(r ptx.Reg) { live = append(live, r) })
	for _, succ := range br.Block.Succs {
		live = append(live, l.g.LiveIn[succ.ID]...)
	}
	slices.Sort(live)
	return s.enter(slices.Compact(live), func(at ir.Builder) { s.leave(at, br.Block) })
}

// seriallyFromStart returns a block that runs the whole kernel for one existing copy after the other.
func (l *lowerer) seriallyFromStart() *ir.Block {
	key := bodyKey{join: l.g.Exit(), mode: plain, scope: scopeOf(l.g.Syncs())}
	if len(key.join.Instrs) > 0 || len(l.g.Blocks) == 1 {
		key.join = nil
	}
	s := l.newBody(key, l.g.Blocks[:1])
	return s.enter(nil, func(at ir.Builder) { at.B.Branch(l.m.exists(at, s.where), s.clone(l.g.Blocks[0]), s.next) })
}

func (l *lowerer) body(key bodyKey) *serialBody {
	if l.bodies[key] == nil {
		l.newBody(key, nil)
	}
	return l.bodies[key]
}

// newBody prepares the body that starts at the given blocks and at every varying branch with that key.
func (l *lowerer) newBody(key bodyKey, from []*ir.Block) *serialBody {
	s := &serialBody{
		lowerer: l, bodyKey: key, reads: map[ptx.Reg]bool{}, private: map[ptx.Reg]ptx.Reg{}, clones: map[*ir.Block]*ir.Block{},
		counter: l.out.NewReg(32), entrance: l.out.NewReg(32),
		head: l.out.NewBlock(), dispatch: l.out.NewBlock(), done: l.out.NewBlock(), next: l.out.NewBlock(),
	}
	l.bodies[key], from = s, slices.Clone(from)
	for _, br := range l.divergence.Branches {
		if br != nil && (key.toTheEnd || br.Join == key.join && scopeOf(br.Syncs()) == key.scope) && l.varies(br) {
			s.branches, from = append(s.branches, br), append(from, br.Block.Succs...)
		}
	}
	s.region = l.g.Region(from, key.join)
	s.survey()
	s.surveySyncs()
	s.writeHead()
	s.writeTail()
	return s
}

// survey finds the registers that flow into and out of the body.
func (s *serialBody) survey() {
	read := func(r ptx.Reg) { s.reads[r] = true }
	for _, br := range s.branches {
		br.Block.ReadsAtEnd(read)
	}
	for _, b := range s.region {
		s.cloneBudget -= len(b.Instrs)
		for _, in := range b.Instrs {
			ir.Definition{Instr: in}.Operands(read)
		}
		b.ReadsAtEnd(read)
	}
	if s.join == nil {
		return
	}
	for _, phi := range s.join.Phis {
		s.results = append(s.results, phi.Dst)
	}
	for _, r := range s.g.LiveIn[s.join.ID] {
		if facts.Within(s.region, s.g.Defs[r].Block) {
			s.results = append(s.results, r)
			read(r)
		}
	}
}

// own returns the register that holds r for the running copy.
func (s *serialBody) own(r ptx.Reg) ptx.Reg {
	if _, ok := s.private[r]; !ok {
		s.private[r] = s.out.NewReg(s.g.Widths[r])
	}
	return s.private[r]
}

// slotIs returns whether the running copy lies in the same slot as c.
func (s *serialBody) slotIs(at ir.Builder, along axes, c int) ptx.Operand {
	slot := ptx.Int(0)
	if along == s.copies.all {
		slot = ptx.R(s.counter)
	}
	for d := 2; d >= 0 && along != s.copies.all; d-- {
		if along&(1<<d) != 0 {
			slot = at.MulAdd(slot, s.m.factor[d], s.where[d])
		}
	}
	return at.Compare(mod.Eq, slot, ptx.Int(int64(s.copies.slot[along][c])))
}

// pick returns the element of a row that belongs to the running copy.
func (s *serialBody) pick(at ir.Builder, along axes, row func(c int) ptx.Reg) ptx.Operand {
	value := ptx.R(row(0))
	for _, c := range s.copies.distinct[along][1:] {
		value = at.Select(s.slotIs(at, along, c), row(c), value.Reg)
	}
	return value
}

// writeHead starts a trip: it works out which copy runs, and skips one that has finished.
func (s *serialBody) writeHead() {
	at := s.out.At(s.head)
	s.head.NoUnroll = s.lowering != Serial
	rest := ptx.R(s.counter)
	for d := range s.where {
		rest, s.where[d] = at.DivMod(rest, s.m.factor[d])
	}
	s.countLanes(at)
	if s.meeting != nil {
		at = s.meeting.visit(at, ptx.Int(0))
	}
	if s.mode == plain {
		at.B.Jump(s.dispatch)
		return
	}
	runs := s.pick(at, s.copies.all, func(c int) ptx.Reg { return s.active(s.copies.all, c).Reg })
	at.B.Branch(runs, s.dispatch, s.next)
}

// writeTail ends a trip: it stores the copy's results in their rows, and goes on to the next copy or to the join.
func (s *serialBody) writeTail() {
	at := s.out.At(s.done)
	for _, r := range s.results {
		along := s.axes(r)
		for _, c := range s.copies.distinct[along] {
			value := ptx.R(s.own(r))
			if along != 0 {
				value = at.Select(s.slotIs(at, along, c), value.Reg, s.reg(r, c))
			}
			at.Move(s.reg(r, c), value)
		}
	}
	s.done.Jump(s.next)
	at = s.waitForOthers(s.out.At(s.next))
	at.Move(s.counter, at.MulAdd(ptx.R(s.counter), 1, ptx.Int(1)))
	after := s.exit
	if s.join != nil {
		after = s.block(s.join, s.mode)
	}
	at.B.Branch(at.Compare(mod.Lt, ptx.R(s.counter), ptx.Int(int64(s.copies.count))), s.head, after)
}

// enter adds an entrance, and returns the block by which interleaved code takes
// it. live lists the registers that hold values there, and start writes the
// first step of a copy.
func (s *serialBody) enter(live []ptx.Reg, start func(ir.Builder)) *ir.Block {
	outside, inside := s.out.At(s.out.NewBlock()), s.out.At(s.out.NewBlock())
	for _, r := range live {
		if !s.reads[r] {
			continue
		}
		// The rows are saved because results overwrite them while later copies still wait.
		along, saved := s.axes(r), map[int]ptx.Reg{}
		for _, c := range s.copies.distinct[along] {
			saved[c] = s.reg(r, c)
			if slices.Contains(s.results, r) {
				saved[c] = outside.Copy(s.g.Widths[r], ptx.R(saved[c])).Reg
			}
		}
		inside.Move(s.own(r), s.pick(inside, along, func(c int) ptx.Reg { return saved[c] }))
	}
	for _, r := range s.results {
		for _, c := range s.copies.distinct[s.axes(r)] {
			outside.Move(s.reg(r, c), ptx.Int(0))
		}
	}
	outside.Move(s.counter, ptx.Int(0))
	outside.Move(s.entrance, ptx.Int(int64(s.entrances)))
	outside.B.Jump(s.head)
	start(inside)

	// Each entrance is tested before the earlier ones; the first needs no test.
	if s.entrances == 0 {
		s.dispatch.Jump(inside.B)
	} else {
		earlier := s.out.NewBlock()
		earlier.Instrs, earlier.Cond, earlier.Succs = s.dispatch.Instrs, s.dispatch.Cond, s.dispatch.Succs
		s.dispatch.Instrs = nil
		s.dispatch.Branch(s.out.At(s.dispatch).Compare(mod.Eq, ptx.R(s.entrance), ptx.Int(int64(s.entrances))), inside.B, earlier)
	}
	s.entrances++
	return outside.B
}

// clone returns the code of b for one copy, which is written later if it is new.
func (s *serialBody) clone(b *ir.Block) *ir.Block {
	if b == s.join {
		return s.done
	}
	if s.clones[b] == nil {
		at := s.out.At(s.out.NewBlock())
		at.B.NoUnroll, s.clones[b] = b.NoUnroll, at.B
		s.pending = append(s.pending, func() {
			for _, in := range b.Instrs {
				// Later copies have yet to do what comes before it.
				if !in.StartsDependents() {
					at = s.add(at, in)
				}
			}
			s.leave(at, b)
		})
	}
	return s.clones[b]
}

// leave ends the running copy's code for b.
func (s *serialBody) leave(at ir.Builder, b *ir.Block) {
	edge := func(to *ir.Block) *ir.Block {
		var moves [][2]ptx.Reg
		for _, phi := range to.Phis {
			moves = append(moves, [2]ptx.Reg{s.own(phi.Dst), s.own(phi.Arg(b))})
		}
		return s.moveAndJump(moves, s.clone(to))
	}
	switch len(b.Succs) {
	case 0:
		at.B.Jump(s.done)
	case 1:
		at.B.Jump(edge(b.Succs[0]))
	default:
		s.dropLanes(at, b)
		at.B.Line = b.Line
		at.B.Branch(ptx.R(s.own(b.Cond)), edge(b.Succs[0]), edge(b.Succs[1]))
	}
}
