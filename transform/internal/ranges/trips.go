package ranges

import (
	"github.com/coarsen/coarsen/internal/compiler/integer"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Trips says that a loop goes back to its header at most Repeats times, if Valid holds. Repeats is then below 2^32. For
// the region's own loop, if it is left only from its latch, the number is exact.
type Trips struct {
	Repeats Value
	Valid   Test
}

// counter returns the number of the trip. The receiver may be nil, and then so is the result.
func (t *Trips) counter() *Walk {
	if t == nil {
		return nil
	}
	return &Walk{Slack: t.Repeats, Valid: t.Valid}
}

// comparison is one of the conditions under which a loop goes on.
type comparison struct {
	x, y     ptx.Operand
	relation integer.Relation
	width    uint8
	signed   bool
}

func (c comparison) mirrored() comparison {
	c.x, c.y = c.y, c.x
	if c.relation != integer.NotEqual && c.relation != integer.Equal {
		c.relation ^= integer.NotEqual
	}
	return c
}

// maxConditions bounds the parts of a loop's condition. Each copy may have its own.
const maxConditions = 16

// conditions returns comparisons that all hold exactly if the latch goes back, or nil.
func (r *Region) conditions(l *ir.Loop) (all []comparison) {
	if !l.Latch.Branches() {
		return nil
	}
	goals := []ptx.Operand{{Kind: ptx.RegOperand, Reg: l.Latch.Cond, Negated: l.Latch.Succs[0] != l.Header}}
	for i := 0; i < len(goals); i++ {
		if !goals[i].IsReg() || len(goals) > 4*maxConditions || len(all) == maxConditions {
			return nil
		}
		switch in, negated := r.Defs[goals[i].Reg].Instr, goals[i].Negated; {
		case in == nil || in.Guarded() || !in.Args[0].IsReg():
			return nil
		case in.Op == ptx.Not || in.Op == ptx.And && !negated || in.Op == ptx.Or && negated:
			for _, part := range in.Args[1:] {
				part.Negated = part.Negated != negated != (in.Op == ptx.Not)
				goals = append(goals, part)
			}
		case in.Op == ptx.Setp && len(in.Args) == 3 && in.Type().IsInteger() && in.Type().Bits() >= 32 && integer.RelationOf(in) != 0:
			c := comparison{in.Args[1], in.Args[2], integer.RelationOf(in), uint8(in.Type().Bits()), integer.ComparesSigned(in)}
			if negated {
				c.relation ^= integer.NotEqual | integer.Equal
			}
			all = append(all, c)
		default:
			return nil
		}
	}
	return all
}

// counting is a comparison whose x moves by step in each trip, while its y stands still. first and limit are those in
// the first trip.
type counting struct {
	comparison
	first, limit *Walk
	step         Value
}

// countings returns a loop's conditions if each counts, or nil.
func (r *Region) countings(l *ir.Loop) (all []counting) {
	for _, c := range r.conditions(l) {
		if r.moves(c.y, l) {
			c = c.mirrored()
		}
		first, step := r.start(c.x, c.width, l)
		if first == nil || r.moves(c.y, l) {
			return nil
		}
		limit := r.Walk(c.y, c.width)
		if limit == nil || l == r.Loop && first.Slack != Int(0) {
			return nil
		}
		all = append(all, counting{c, first, limit, step})
	}
	return all
}

// moves reports whether an operand may differ between the trips of one run of a loop.
func (r *Region) moves(o ptx.Operand, l *ir.Loop) bool {
	_, fixed := r.Fixed(o)
	return !fixed && o.IsReg() && l.Contains(r.Defs[o.Reg].Block)
}

// start returns what an operand is in a loop's first trip, and how far it moves in each. It is nil unless the operand is
// one of the loop's counters plus something Fixed.
func (r *Region) start(o ptx.Operand, width uint8, l *ir.Loop) (first *Walk, step Value) {
	for _, phi := range l.Header.Phis {
		if r.Widths[phi.Dst] != width {
			continue
		}
		if ahead, ok := r.stepOf(phi.Dst, o); ok {
			if step, ok = r.stepOf(phi.Dst, ptx.R(phi.Args[1].Reg)); ok {
				return r.sum(r.Walk(ptx.R(phi.Args[0].Reg), width), &Walk{First: ahead}), step
			}
		}
	}
	return nil, Value{}
}

// Trips counts those of the region's loop, or of one within it. It returns nil if they cannot be told beforehand.
func (r *Region) Trips(l *ir.Loop) *Trips {
	if _, known := r.trips[l]; known {
		return r.trips[l]
	}
	r.trips[l] = nil
	var least *Trips
	for _, c := range r.countings(l) {
		t := r.count(c)
		if t == nil {
			return nil
		}
		if least != nil {
			t = &Trips{r.min(least.Repeats, t.Repeats), r.And(least.Valid, t.Valid)}
		}
		least = t
	}
	if least != nil && l != r.Loop {
		least = r.ifEntered(l, least)
	}
	if least != nil && !least.Repeats.IsConstant() && uint64(least.Repeats.Guess) > maxFactor {
		least.Repeats.Guess = 0
	}
	r.trips[l] = least
	return least
}

func (r *Region) count(c counting) *Trips {
	first, limit := r.Whole(c.first), r.Whole(c.limit)
	if first == nil || limit == nil || c.relation == integer.Equal {
		return nil
	}
	if c.relation == integer.NotEqual {
		return r.untilEqual(c, first, limit)
	}
	first, limit = r.exact(first, c.width, c.signed), r.exact(limit, c.width, c.signed)
	least, greatest := limits(c.width, c.signed)
	// gap is the most that the counter has to go, and room how far it may pass the limit before it wraps.
	end := r.Add(limit.First, limit.Slack)
	size, gap, room := c.step, r.Sub(end, first.First), r.Sub(Int(greatest), end)
	if c.relation&integer.Greater != 0 {
		size, gap, room = r.Sub(Int(0), c.step), r.Sub(r.Add(first.First, first.Slack), limit.First), r.Sub(limit.First, Int(least))
	}
	if c.relation&integer.Equal != 0 {
		gap = r.Add(gap, Int(1))
	}
	gap, short := r.max(gap, Int(0)), r.Add(size, Int(-1))
	valid := r.And(first.Valid, limit.Valid, r.AtMost(gap, Int(maxFactor)), r.AtMost(short, Int(maxFactor-1)), r.AtMost(size, room))
	return &Trips{r.Div(r.Add(gap, short), size), valid.likely()}
}

// untilEqual counts the steps of a constant size that lead exactly to the limit.
func (r *Region) untilEqual(c counting, first, limit *Walk) *Trips {
	if !first.isFixed() || !limit.isFixed() || !c.step.IsConstant() || c.step == Int(0) || uint64(r.Abs(c.step).Guess) > maxFactor {
		return nil
	}
	gap, size := r.Sub(limit.First, first.First), r.Abs(c.step)
	if c.step.Guess < 0 {
		gap = r.Sub(first.First, limit.First)
	}
	gap = r.extended(gap, c.width, false)
	repeats := r.Div(gap, size)
	return &Trips{repeats, r.And(first.Valid, limit.Valid, r.AtMost(gap, Int(maxFactor)), r.Equal(r.Mul(repeats, size), gap)).likely()}
}

// ifEntered gives no trips to an inner loop that Fixed branches lead past. Its counter may then never meet its limit,
// as in the remainder of a loop that was unrolled.
func (r *Region) ifEntered(l *ir.Loop, t *Trips) *Trips {
	var entered ptx.Operand
	for b := l.Entry; b != r.Loop.Header; b = r.Dominators.Parent[b.ID] {
		if cond, ok := r.branchInto(b); ok {
			entered = r.At.And(entered, cond)
		}
	}
	if entered.Kind == ptx.None {
		return t
	}
	repeats := r.At.Select(entered, r.At.Copy(64, t.Repeats.Operand()).Reg, r.At.Constant(64, 0).Reg)
	chosen := &Trips{Repeats: Value{repeats.Reg + 1, t.Repeats.Guess}}
	if t.Valid.reg != 0 {
		chosen.Valid.reg = r.At.Plain(r.At.Or(entered.Not(), t.Valid.Operand())).Reg + 1
	}
	return chosen
}

// branchInto returns the condition of the one edge that leads to a block, if there is one and it is Fixed.
func (r *Region) branchInto(b *ir.Block) (ptx.Operand, bool) {
	before := b.Preds[0]
	if len(b.Preds) > 1 || !before.Branches() {
		return ptx.Operand{}, false
	}
	return r.Fixed(ptx.Operand{Kind: ptx.RegOperand, Reg: before.Cond, Negated: before.Succs[0] != b})
}

// Reaches tests that the region's loop runs at least one of some of its blocks. It reports false if that may depend on
// more than Fixed branches.
func (r *Region) Reaches(blocks []*ir.Block) (Test, bool) {
	var some ptx.Operand
	for _, b := range blocks {
		var all ptx.Operand
		for ; b != r.Loop.Header; b = r.Dominators.Parent[b.ID] {
			if r.PostDominators.Contains(b, r.Dominators.Parent[b.ID]) {
				continue
			}
			cond, ok := r.branchInto(b)
			if !ok {
				break
			}
			all = r.At.And(all, cond)
		}
		if b == r.Loop.Header && all.Kind == ptx.None {
			return Test{}, true
		} else if b == r.Loop.Header {
			some = r.At.Or(some, all)
		}
	}
	if some.Kind == ptx.None {
		return Test{}, false
	}
	return Test{reg: r.At.Plain(some).Reg + 1}, true
}

// MayRepeat writes a quick test of whether the region's loop goes back to its header that many times. It may err either
// way, and so decides only whether a fuller test is worth its time.
func (r *Region) MayRepeat(times int64) (all Test) {
	for _, c := range r.countings(r.Loop) {
		ahead := r.extended(r.Sub(c.limit.First, r.Add(c.first.First, r.Mul(c.step, Int(times-1)))), c.width, true)
		if c.relation&integer.Less != 0 && c.step.Guess >= 0 {
			all = r.And(all, r.signedAtMost(Int(1), ahead))
		} else {
			all = r.And(all, r.signedAtMost(ahead, Int(-1)))
		}
	}
	return all
}

// RunsOnce tests, in the region of a launch, that no thread goes back to a loop's header. The loop must count upwards
// in steps that are the same for all threads.
func (r *Region) RunsOnce(l *ir.Loop) (Test, bool) {
	all := r.countings(l)
	if len(all) != 1 || all[0].relation&^integer.Equal != integer.Less {
		return Test{}, false
	}
	c := all[0]
	first, limit := r.exact(c.first, c.width, c.signed), r.exact(c.limit, c.width, c.signed)
	end := r.Add(limit.First, limit.Slack)
	if c.relation&integer.Equal != 0 {
		end = r.Add(end, Int(1))
	}
	return r.And(first.Valid, limit.Valid, r.signedAtMost(end, first.First)), true
}
