package ranges

import (
	"math"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Walk says that in trip t of the region's loop, an integer is First + t*Step, plus something from 0 to Slack.
// It holds if Valid does, and Slack is then at most maxSlack.
type Walk struct {
	First, Step, Slack Value
	Valid              Test
}

// The limits that keep sums and products of sizes from wrapping.
const (
	maxFactor = math.MaxInt32
	maxSlack  = 1<<62 - 1
)

// Walk describes an operand that is read as an integer of that width, or returns nil.
func (r *Region) Walk(o ptx.Operand, width uint8) *Walk {
	if v, ok := r.value(o, width); ok {
		return &Walk{First: v}
	}
	if !o.IsReg() || o.Name != "" || o.Negated || r.Widths[o.Reg] < 16 || r.Widths[o.Reg] > 64 {
		return nil
	}
	if _, known := r.walks[o.Reg]; !known {
		r.walks[o.Reg] = nil // what depends on itself has none
		if def := r.Defs[o.Reg]; def.Phi != nil {
			r.walks[o.Reg] = r.ofPhi(def.Phi, def.Block)
		} else {
			r.walks[o.Reg] = r.ofInstruction(def.Instr, r.Widths[o.Reg])
		}
	}
	return r.walks[o.Reg]
}

// Whole returns a walk for all trips at once, whose Step is 0. It may be given nil, and may return it.
func (r *Region) Whole(w *Walk) *Walk {
	if w == nil || w.Step == Int(0) {
		return w
	}
	return r.sum(&Walk{First: w.First, Slack: w.Slack, Valid: w.Valid}, r.scaled(r.Trips(r.Loop).counter(), w.Step))
}

func (r *Region) sum(x, y *Walk) *Walk {
	if x == nil || y == nil {
		return nil
	}
	w := &Walk{r.Add(x.First, y.First), r.Add(x.Step, y.Step), r.Add(x.Slack, y.Slack), r.And(x.Valid, y.Valid)}
	if x.Slack != Int(0) && y.Slack != Int(0) {
		w.Valid = r.And(w.Valid, r.AtMost(w.Slack, Int(maxSlack)).likely())
	}
	return w
}

func (r *Region) scaled(x *Walk, factor Value) *Walk {
	if x == nil {
		return nil
	}
	w := &Walk{First: r.Mul(x.First, factor), Step: r.Mul(x.Step, factor), Valid: x.Valid}
	if x.Slack != Int(0) {
		size := r.Abs(factor)
		w.First, w.Slack = r.Add(w.First, r.min(r.Mul(x.Slack, factor), Int(0))), r.Mul(x.Slack, size)
		w.Valid = r.And(w.Valid, r.AtMost(x.Slack, Int(maxFactor)).likely(), r.AtMost(size, Int(maxFactor)).likely())
	}
	return w
}

func (w *Walk) isFixed() bool { return w.Step == Int(0) && w.Slack == Int(0) }

func (r *Region) product(x, y *Walk) *Walk {
	if x == nil || y == nil {
		return nil
	}
	if x.isFixed() {
		x, y = y, x
	}
	if !y.isFixed() {
		return nil
	}
	w := r.scaled(x, y.First)
	w.Valid = r.And(w.Valid, y.Valid)
	return w
}

// either returns a walk that holds wherever one of two does, for integers of that width.
func (r *Region) either(x, y *Walk, width uint8) *Walk {
	if x != nil && y != nil && x.Step != y.Step {
		x, y = r.Whole(x), r.Whole(y)
	}
	if x == nil || y == nil {
		return nil
	}
	distance := r.extended(r.Sub(y.First, x.First), width, true)
	low, high := r.min(distance, Int(0)), r.max(x.Slack, r.Add(distance, y.Slack))
	slack := r.Sub(high, low)
	near := r.And(r.AtMost(r.Abs(distance), Int(maxSlack)), r.AtMost(slack, Int(maxSlack))).likely()
	return &Walk{r.Add(x.First, low), x.Step, slack, r.And(x.Valid, y.Valid, near)}
}

// limits returns the least and the greatest value of a type, as far as they are within maxSlack.
func limits(width uint8, signed bool) (least, greatest int64) {
	if signed {
		greatest = 1<<(min(width, 63)-1) - 1
		return -greatest - 1, greatest
	}
	return 0, 1<<min(width, 62) - 1
}

// exact returns a walk of the very numbers that an integer stands for, and not only of their low bits.
func (r *Region) exact(x *Walk, width uint8, signed bool) *Walk {
	if x == nil {
		return nil
	}
	w := &Walk{r.extended(x.First, width, signed), r.extended(x.Step, width, true), x.Slack, x.Valid}
	all := r.Whole(w)
	if all == nil {
		return nil
	}
	if w.isFixed() && width < 64 {
		return w
	}
	least, greatest := limits(width, signed)
	room := r.Sub(Int(greatest), all.First)
	w.Valid = r.And(all.Valid, r.AtMost(room, Int(greatest-least)).likely(), r.AtMost(all.Slack, room).likely())
	return w
}

func (r *Region) ofPhi(phi *ir.Phi, b *ir.Block) *Walk {
	width := r.Widths[phi.Dst]
	walk := func(i int) *Walk { return r.Walk(ptx.R(phi.Args[i].Reg), width) }
	loop := r.inner[b]
	if r.Loop != nil && b == r.Loop.Header {
		loop = r.Loop
	}
	if loop == nil {
		w := walk(0)
		for i := range phi.Args[1:] {
			w = r.either(w, walk(i+1), width)
		}
		return w
	}
	if r.launch != nil {
		return walk(0)
	}
	step, ok := r.stepOf(phi.Dst, ptx.R(phi.Args[1].Reg))
	switch {
	case !ok:
		return nil
	case loop == r.Loop:
		return r.sum(walk(0), &Walk{Step: step})
	}
	return r.sum(walk(0), r.scaled(r.Trips(loop).counter(), step))
}

// stepOf returns by how much an operand exceeds a phi, if that is Fixed.
func (r *Region) stepOf(phi ptx.Reg, o ptx.Operand) (step Value, ok bool) {
	width := r.Widths[phi]
	for o.IsReg() && o.Name == "" && o.Reg != phi {
		in := r.Defs[o.Reg].Instr
		if !isPlain(in) || in.Has(mod.Wide) || in.Type().Bits() != int(width) || len(in.Args) < 3 {
			return Value{}, false
		}
		x, xFixed := r.value(in.Args[1], width)
		y, yFixed := r.value(in.Args[2], width)
		switch {
		case in.Op == ptx.Add && xFixed:
			step, o = r.Add(step, x), in.Args[2]
		case in.Op == ptx.Add && yFixed:
			step, o = r.Add(step, y), in.Args[1]
		case in.Op == ptx.Sub && yFixed:
			step, o = r.Sub(step, y), in.Args[1]
		case in.Op == ptx.Mad && xFixed && yFixed:
			step, o = r.Add(step, r.Mul(x, y)), in.Args[3]
		default:
			return Value{}, false
		}
	}
	return r.extended(step, width, true), o.IsReg() && o.Name == ""
}

// ofInstruction describes the result of an instruction that is not Fixed.
func (r *Region) ofInstruction(in *ptx.Instruction, width uint8) *Walk {
	if in.Op == ptx.Cvta && in.Has(mod.Global) && width == 64 && !in.Guarded() {
		// A global address is its own generic one.
		return r.Walk(in.Args[1], width)
	}
	from, signed := uint8(in.SourceType().Bits()), in.SourceType().IsSigned()
	made := in.Type().Bits()
	if in.Has(mod.Wide) {
		made *= 2
	}
	if !isPlain(in) || made != int(width) || len(in.Args) < 2 {
		return nil
	}
	arg := func(i int) *Walk { return r.Walk(in.Args[i], from) }
	widened := func(i int) *Walk {
		if from < width {
			return r.exact(arg(i), from, signed)
		}
		return arg(i)
	}
	switch in.Op {
	case ptx.Mov:
		if in.Args[1].Kind == ptx.SpecialOperand {
			return r.ofID(&in.Args[1])
		}
		return arg(1)
	case ptx.Cvt:
		return widened(1)
	case ptx.Add:
		return r.sum(arg(1), arg(2))
	case ptx.Sub:
		return r.sum(arg(1), r.scaled(arg(2), Int(-1)))
	case ptx.Neg:
		return r.scaled(arg(1), Int(-1))
	case ptx.Not:
		return r.sum(&Walk{First: Int(-1)}, r.scaled(arg(1), Int(-1)))
	case ptx.Mul:
		return r.product(widened(1), widened(2))
	case ptx.Mad:
		return r.sum(r.product(widened(1), widened(2)), r.Walk(in.Args[3], width))
	case ptx.Min, ptx.Max, ptx.Selp:
		return r.either(arg(1), arg(2), width)
	case ptx.Shl:
		if by, ok := r.value(in.Args[2], 32); ok && by.IsConstant() && by.Guess >= 0 && by.Guess < int64(min(width, 31)) {
			return r.scaled(arg(1), Int(1<<by.Guess))
		}
	case ptx.And:
		if mask, ok := r.value(in.Args[2], width); ok {
			mask = r.extended(mask, width, false)
			return &Walk{Slack: mask, Valid: r.AtMost(mask, Int(maxSlack)).likely()}
		}
	}
	return nil
}

// ofID describes an id in all threads of a launch.
func (r *Region) ofID(id *ptx.Operand) *Walk {
	switch kind, d := id.Special(); {
	case r.launch != nil && kind == ptx.ThreadID:
		return &Walk{Slack: Int(int64(r.launch.Block[d] - 1))}
	case r.launch != nil && kind == ptx.BlockID:
		return &Walk{Slack: r.Add(r.extended(Value{r.launch.Grid(r.At, d).Reg + 1, 1}, 32, false), Int(-1))}
	}
	return nil
}
