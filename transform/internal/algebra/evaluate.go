package algebra

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/integer"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// plainModifiers are those, besides types, that leave integer arithmetic plain.
var plainModifiers = []mod.Modifier{mod.Lo, mod.Wide}

func plain(in *ptx.Instruction) bool {
	return !slices.ContainsFunc(in.Mods, func(m mod.Modifier) bool {
		return !ptx.TypeOf(m).IsInteger() && !slices.Contains(plainModifiers, m)
	})
}

// Evaluate returns the value that in computes, if it is a polynomial. index says
// that the value becomes part of an address, which is worth an assumption.
func (a *Algebra) Evaluate(in *ptx.Instruction, index bool) (Value, bool) {
	if in.Guarded() || !in.HasResult() || !in.Args[0].IsReg() || len(in.Args) < 2 || !in.Type().IsInteger() {
		return Value{}, false
	}
	width, want := a.f.Widths[in.Args[0].Reg], in.Type().Bits()
	if in.Has(mod.Wide) {
		want *= 2
	}
	if int(width) != want || width < 16 || in.Args[0].Name != "" {
		return Value{}, false
	}
	if in.Op == ptx.Mov && in.Args[1].Kind != ptx.IntOperand && !in.Args[1].IsReg() {
		return a.source(&in.Args[1], width)
	}
	var args [3]Value
	for i := range in.Args[1:] {
		arg, ok := a.operand(&in.Args[i+1], uint8(in.SourceType().Bits()))
		if !ok || i >= len(args) {
			return Value{}, false
		}
		args[i] = arg
	}
	if in.Op == ptx.Cvta {
		return a.converted(in, args[0], width), true
	}
	if !plain(in) {
		return Value{}, false
	}
	if in.Has(mod.Wide) && in.Op == ptx.Mad {
		args[2], _ = a.operand(&in.Args[3], width)
	}
	if in.Op == ptx.Shl || in.Op == ptx.Shr {
		args[1], _ = a.operand(&in.Args[2], 32)
	}
	v := a.operate(in, args, width, index)
	if v.known {
		v = a.value(v.Poly, v.span, width)
	}
	return v, v.known
}

func (a *Algebra) operand(o *ptx.Operand, width uint8) (Value, bool) {
	switch {
	case o.Kind == ptx.IntOperand:
		return constant(Wrap(o.Value, width)), true
	case !o.IsReg() || o.Name != "" || a.f.Widths[o.Reg] < 16 || a.f.Widths[o.Reg] > 64:
		return Value{}, false
	case a.f.Widths[o.Reg] > width:
		v := a.Of(o.Reg)
		return a.value(v.Poly, v.span, width), true
	}
	return a.Of(o.Reg), true
}

func sum(x, y Value, sign int64) Value {
	s := x.span.plus(y.span.times(point(sign)))
	if s.within(exactFloats) && max(x.size(), y.size()) > exactFloats.hi {
		s = unbounded // The operands' bounds were rounded.
	}
	return Value{x.Poly.plus(y.Poly, sign), s, true}
}

func product(x, y Value) Value {
	p, ok := x.Poly.times(y.Poly)
	if x.weight()*y.weight() >= 0x1p62 {
		return Value{p, unbounded, ok} // A coefficient may have wrapped.
	}
	return Value{p, x.span.times(y.span), ok}
}

// unbounded says nothing about a value.
var unbounded = span{-0x1p200, 0x1p200}

// weight is the sum of the sizes of p's coefficients.
func (p Poly) weight() float64 {
	total := math.Abs(float64(p.K))
	for _, t := range p.terms {
		total += math.Abs(float64(t.c))
	}
	return total
}

func (a *Algebra) operate(in *ptx.Instruction, args [3]Value, width uint8, index bool) Value {
	x, y := args[0], args[1]
	from, signed := uint8(in.SourceType().Bits()), in.SourceType().IsSigned()
	switch in.Op {
	case ptx.Mov:
		return x
	case ptx.Add:
		return sum(x, y, 1)
	case ptx.Sub:
		return sum(x, y, -1)
	case ptx.Neg:
		return sum(constant(0), x, -1)
	case ptx.Not:
		return sum(constant(-1), x, -1)
	case ptx.Cvt:
		if from < width {
			return a.exact(x, from, signed, index)
		}
		return x
	case ptx.Mul, ptx.Mad:
		if from < width {
			x, y = a.exact(x, from, signed, index), a.exact(y, from, signed, index)
		}
		if x = product(x, y); in.Op == ptx.Mad && x.known {
			return sum(x, args[2], 1)
		}
		return x
	case ptx.And, ptx.Or, ptx.Xor:
		if x.IsConstant() {
			x, y = y, x
		}
		if in.Op == ptx.And {
			return a.masked(x, y, width)
		}
		return a.disjoint(in.Op, x, y)
	}
	if low, ok := a.raised(x); ok && in.Op == ptx.Shr && width == 64 && y.known && y.IsConstant() && y.K == 32 {
		// A shift up and down again extends the low half.
		return a.exact(low, 32, signed, index)
	}
	return a.scaled(in, x, y, index && !a.hasArguments(x.Poly))
}

// raised returns the 32-bit value that is v divided by 2^32, if each of its coefficients is a multiple of that.
func (a *Algebra) raised(v Value) (Value, bool) {
	low := Poly{slices.Clone(v.terms), v.K >> 32}
	exact := v.known && int32(v.K) == 0
	for i, t := range v.terms {
		low.terms[i].c, exact = t.c>>32, exact && int32(t.c) == 0
	}
	if !exact {
		return Value{}, false
	}
	return a.value(low, unbounded, 32), true
}

// scaled handles shifts and divisions by a constant.
func (a *Algebra) scaled(in *ptx.Instruction, x, y Value, assume bool) Value {
	width, signed := uint8(in.Type().Bits()), in.Type().IsSigned()
	if !y.known || !y.IsConstant() || y.K < 0 {
		return Value{}
	}
	switch shifts := y.K < int64(min(width, 48)); {
	case in.Op == ptx.Shl && shifts:
		return product(x, constant(1<<y.K))
	case in.Op == ptx.Shr && shifts:
		return a.quotient(a.exact(x, width, signed, assume), 1<<y.K)
	case in.Op != ptx.Div && in.Op != ptx.Rem || y.K == 0 || y.K > 1<<40:
		return Value{}
	}
	if x = a.exact(x, width, signed, assume); x.lo < 0 {
		return Value{}
	}
	if in.Op == ptx.Div {
		return a.quotient(x, y.K)
	}
	return a.remainder(x, y.K)
}

// masked returns x & mask, where the mask's ones are one run.
func (a *Algebra) masked(x, mask Value, width uint8) Value {
	ones := uint64(integer.Sized(int(width), false).Wrap(mask.K))
	low, high := bits.TrailingZeros64(ones), bits.Len64(ones)
	switch {
	case !mask.IsConstant():
		return Value{}
	case ones == 0:
		return constant(0)
	case bits.OnesCount64(ones) != high-low || low > 40:
		return Value{}
	case high == int(width):
		v := sum(x, a.remainder(x, 1<<low), -1)
		if x.lo >= 0 {
			v.lo = max(v.lo, 0)
		}
		return v
	case high > 40:
		return Value{}
	}
	v := sum(a.remainder(x, 1<<high), a.remainder(x, 1<<low), -1)
	v.span = v.meet(span{0, float64(ones)})
	return v
}

// disjoint returns x | y or x ^ y where one side only touches bits that the
// terms of the other leave alone.
func (a *Algebra) disjoint(op ptx.Opcode, x, y Value) Value {
	if y.IsConstant() && y.K >= 0 && y.K < 1<<a.zerosOf(x.Poly) {
		k, _ := integer.Compute(op, integer.Of(ptx.S64), x.K, y.K, 0)
		return sum(x, constant(k-x.K), 1)
	}
	below := func(small, large Value) bool {
		zeros := min(a.zerosOf(large.Poly), bits.TrailingZeros64(uint64(large.K)), 40)
		return small.within(span{0, float64(int64(1)<<zeros - 1)})
	}
	if below(x, y) || below(y, x) {
		return sum(x, y, 1)
	}
	return Value{}
}

func (a *Algebra) hasArguments(p Poly) bool {
	return slices.ContainsFunc(p.terms, func(t term) bool {
		return slices.ContainsFunc(t.m.atoms(), func(x atom) bool { return a.atoms[x].kind == argument })
	})
}
