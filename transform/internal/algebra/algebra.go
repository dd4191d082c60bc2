// Package algebra expresses the integer registers of an SSA function as
// polynomials, so that passes can tell when two of them differ by a constant.
//
// A register of width w equals its polynomial modulo 2^w. Widening, dividing or
// comparing needs more: that the polynomial does not wrap. The algebra proves
// that from ranges and alignment where it can. Where it cannot it may, if
// allowed, assume it, and then supplies a test of the launch that the code must
// pass before it runs.
package algebra

import (
	"math"
	"math/bits"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Options say what is known, and what may be assumed, about a launch.
type Options struct {
	// Block is the shape of the launch's blocks.
	Block [3]uint32
	// Neighbours is the number of copies with consecutive indices.
	Neighbours uint32
	// AssumeRange allows assuming that indices stay below 2^31.
	AssumeRange bool
	// AssumeAlignment allows assuming that arguments are multiples of small powers of two.
	AssumeAlignment bool
	// Module declares the variables that the function does not.
	Module *ptx.Module
}

// Algebra holds what is known about the registers of one function. What it has
// learnt stays true while passes replace instructions by equal ones.
type Algebra struct {
	f       *ir.Func
	options Options
	atoms   []atomInfo
	named   map[string]atom
	// own holds the atom that stands for a register itself.
	own    map[ptx.Reg]atom
	values []Value
	// assumed is what the launch must be tested for.
	assumed assumptions
}

// Value is a polynomial, and bounds on its value as an integer of unlimited width.
type Value struct {
	Poly
	span
	known bool
}

// Within reports whether the value is known to lie between lo and hi.
func (v Value) Within(lo, hi float64) bool { return v.within(span{lo, hi}) }

// span is a closed interval. It is exact up to 2^53; beyond that it only says "large".
type span struct{ lo, hi float64 }

func (s span) within(t span) bool { return t.lo <= s.lo && s.hi <= t.hi }
func (s span) meet(t span) span   { return span{max(s.lo, t.lo), min(s.hi, t.hi)} }
func (s span) plus(t span) span   { return span{s.lo + t.lo, s.hi + t.hi} }
func (s span) size() float64      { return max(-s.lo, s.hi) }

func (s span) times(t span) span {
	a, b, c, d := s.lo*t.lo, s.lo*t.hi, s.hi*t.lo, s.hi*t.hi
	return span{min(a, b, c, d), max(a, b, c, d)}
}

func point(k int64) span { return span{float64(k), float64(k)} }

// limits returns the values of an integer type.
func limits(width uint8, signed bool) span {
	if signed {
		return span{-math.Ldexp(1, int(width)-1), math.Ldexp(1, int(width)-1) - 1}
	}
	return span{0, math.Ldexp(1, int(width)) - 1}
}

// exactFloats is the range in which a span can be trusted to the unit.
var exactFloats = span{-1 << 52, 1 << 52}

type atomKind uint8

const (
	// opaque atoms have nothing but a range and trailing zeros.
	opaque atomKind = iota
	// argument is the signed value of a kernel parameter, which source addresses.
	argument
	// blockID is the special register source.
	blockID
	// quotient is the polynomial of, divided by divisor and rounded down.
	quotient
	// congruent has the same low bits as the polynomial of.
	congruent
	// merged is a phi of the registers args.
	merged
)

type atomInfo struct {
	kind atomKind
	span
	zeros   int
	width   uint8
	source  ptx.Operand
	of      Poly
	divisor int64
	args    []ptx.Reg
}

// New returns an algebra that knows nothing about f yet.
func New(f *ir.Func, options Options) *Algebra {
	return &Algebra{
		f: f, options: options, atoms: make([]atomInfo, 1), named: map[string]atom{}, own: map[ptx.Reg]atom{},
		assumed: assumptions{zeros: map[atom]int{}, nonNegative: map[atom]bool{}, bound: magnitude{}},
	}
}

// Renumbered forgets all registers, once a pass has numbered them anew. The assumptions stay.
func (a *Algebra) Renumbered() { a.values, a.own = nil, map[ptx.Reg]atom{} }

// intern returns the atom with that key, which info describes if it is new.
func (a *Algebra) intern(key string, info atomInfo) atom {
	if a.named[key] == 0 {
		a.named[key] = atom(len(a.atoms))
		a.atoms = append(a.atoms, info)
	}
	return a.named[key]
}

func (a *Algebra) spanOf(p Poly) span {
	total := point(p.K)
	for _, t := range p.terms {
		product := point(t.c)
		for _, x := range t.m.atoms() {
			product = product.times(a.atoms[x].span)
		}
		if total = total.plus(product); !total.within(exactFloats) {
			return span{-0x1p200, 0x1p200}
		}
	}
	return total
}

func (a *Algebra) atomValue(x atom) Value { return Value{single(x), a.atoms[x].span, true} }

func constant(k int64) Value { return Value{Poly{K: k}, point(k), true} }

// value reduces p to a register's width. bounds holds for p as it is.
func (a *Algebra) value(p Poly, bounds span, width uint8) Value {
	p, same := p.wrapped(width)
	s := a.spanOf(p)
	for _, t := range p.terms {
		same = same && math.Abs(float64(t.c)) < 0x1p40
	}
	if same && bounds.within(exactFloats) {
		s = s.meet(bounds)
	}
	return Value{p, s, len(p.terms) <= maxTerms}
}

// Of returns the value of a register.
func (a *Algebra) Of(r ptx.Reg) Value {
	if int(r) < len(a.values) && a.values[r].known {
		return a.values[r]
	}
	return a.atomValue(a.ownAtom(r))
}

func (a *Algebra) ownAtom(r ptx.Reg) atom {
	if a.own[r] == 0 {
		a.own[r] = atom(len(a.atoms))
		a.atoms = append(a.atoms, atomInfo{kind: opaque, span: limits(a.f.Widths[r], true)})
	}
	return a.own[r]
}

// Set records the value of a register.
func (a *Algebra) Set(r ptx.Reg, v Value) {
	if missing := len(a.f.Widths) - len(a.values); missing > 0 {
		a.values = append(a.values, make([]Value, missing)...)
	}
	a.values[r] = v
}

// Merge records that a register is a phi.
func (a *Algebra) Merge(phi *ir.Phi) {
	x := a.ownAtom(phi.Dst)
	a.atoms[x].kind, a.atoms[x].args = merged, nil
	for _, arg := range phi.Args {
		a.atoms[x].args = append(a.atoms[x].args, arg.Reg)
	}
}

// Step returns by how much r exceeds the phi, if r is the phi plus something.
func (a *Algebra) Step(phi, r ptx.Reg) (Poly, bool) {
	self, next := single(a.ownAtom(phi)), a.Of(r).Poly
	step := next.plus(self, -1)
	return step, len(step.terms) < len(next.terms)
}

// zerosOf returns how many trailing zeros p's terms are known to have, at most 62.
func (a *Algebra) zerosOf(p Poly) int {
	zeros := 62
	for _, t := range p.terms {
		zeros = min(zeros, bits.TrailingZeros64(uint64(t.c))+a.productZeros(t.m))
	}
	return zeros
}

func (a *Algebra) productZeros(m monomial) int {
	zeros := 0
	for _, x := range m.atoms() {
		zeros += a.atoms[x].zeros
	}
	return zeros
}
