package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// guessStrides returns the arguments that set how far an address moves from one thread to the next, and the values at
// which neighbours would touch neighbouring elements. It is only a guess.
func guessStrides(f *ir.Func, reads facts.Depends, aloneInBlock bool) (strides []stride) {
	if reads.On(facts.ThreadY | facts.BlockY | facts.ThreadZ | facts.BlockZ) {
		return nil // such an argument is then more likely a row's length
	}
	// An element is all that is touched through one base.
	var bases []ptx.Reg
	low, high := map[ptx.Reg]int64{}, map[ptx.Reg]int64{}
	for _, in := range f.Instructions() {
		if in.Op != ptx.Ld && in.Op != ptx.St || in.Space() != ptx.Global && in.Space() != ptx.Generic || !in.Address().Elems[0].IsReg() {
			continue
		}
		base, offset := in.Address().Elems[0].Reg, in.Address().Value
		if _, seen := low[base]; !seen {
			bases, low[base], high[base] = append(bases, base), offset, offset
		}
		low[base], high[base] = min(low[base], offset), max(high[base], offset+int64(in.AccessBytes()))
	}
	s := slopes{f: f, defs: f.Definitions(), known: map[ptx.Reg]slope{}, id: ptx.ThreadID}
	if aloneInBlock {
		s.id = ptx.BlockID
	}
	for _, base := range bases {
		size, along := high[base]-low[base], s.of(ptx.R(base))
		if !along.moves || along.argument == 0 {
			continue
		}
		// Rows that each thread reads in several places are no elements.
		if along.factor <= 0 || size%along.factor != 0 || size > maxElementBytes {
			return nil
		}
		guess := stride{along.argument - 1, size / along.factor}
		if at := slices.IndexFunc(strides, func(s stride) bool { return s.reg == guess.reg }); at < 0 {
			strides = append(strides, guess)
		} else if strides[at] != guess {
			return nil
		}
	}
	return strides
}

const maxElementBytes = 16

// slope is how much an integer grows from one thread to the next if it moves, and otherwise what it is: a factor times
// an argument. A factor of 0 stands for anything else.
type slope struct {
	moves  bool
	factor int64
	// argument is a register plus one, or 0 for the number 1.
	argument ptx.Reg
}

type slopes struct {
	f     *ir.Func
	defs  []ir.Definition
	known map[ptx.Reg]slope
	// id is what tells a thread from the next.
	id ptx.SpecialKind
}

func (s slopes) of(o ptx.Operand) slope {
	switch kind, _ := o.Special(); {
	case kind == s.id:
		return slope{moves: true, factor: 1}
	case o.Kind == ptx.IntOperand:
		return slope{factor: o.Value}
	case !o.IsReg():
		return slope{}
	}
	if _, known := s.known[o.Reg]; !known {
		s.known[o.Reg] = s.compute(o.Reg)
	}
	return s.known[o.Reg]
}

func (s slopes) compute(r ptx.Reg) slope {
	in, unknown := s.defs[r].Instr, slope{moves: true}
	if in == nil || !in.Type().IsInteger() {
		return unknown
	}
	arg := func(i int) slope { return s.of(in.Args[i]) }
	switch in.Op {
	case ptx.Ld:
		if s.f.Effects(in) != 0 || in.Guarded() || s.f.Widths[r] < 32 || s.f.Widths[r] > 64 {
			return unknown
		}
		return slope{factor: 1, argument: r + 1}
	case ptx.Mov, ptx.Cvt, ptx.Cvta:
		return arg(1)
	case ptx.Add:
		return arg(1).plus(arg(2))
	case ptx.Mul:
		return arg(1).times(arg(2))
	case ptx.Mad:
		return arg(1).times(arg(2)).plus(arg(3))
	case ptx.Shl, ptx.Shr:
		if x, by := arg(1), arg(2); by == (slope{factor: by.factor & 63}) && in.Op == ptx.Shl {
			return slope{x.moves, x.factor << by.factor, x.argument}
		} else if by == (slope{factor: by.factor & 63}) {
			return slope{x.moves, x.factor >> by.factor, x.argument}
		}
	}
	return unknown
}

func (x slope) plus(y slope) slope {
	switch {
	case x.moves == y.moves:
		return slope{moves: x.moves}
	case x.moves:
		return x
	}
	return y
}

func (x slope) times(y slope) slope {
	if x.moves && y.moves || x.argument != 0 && y.argument != 0 {
		return slope{moves: x.moves || y.moves}
	}
	return slope{x.moves || y.moves, x.factor * y.factor, x.argument + y.argument}
}
