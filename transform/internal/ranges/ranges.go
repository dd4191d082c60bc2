// Package ranges writes code that bounds, ahead of some blocks, the integers that they will compute. A pass branches on
// that code to a version of the blocks that relies on what it found.
//
// A register of width w is described modulo 2^w. So adding and multiplying need no care for overflow, and only widening
// and comparing add a test that the value does not wrap.
package ranges

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Kernel is what is known of the function, which is in SSA form. It must not change while its regions are in use.
type Kernel struct {
	*ir.Func
	Defs                       []ir.Definition
	Dominators, PostDominators *ir.Tree
	// Nominal holds each register's first value in a nominal launch.
	Nominal []int64
}

// NewKernel takes a function whose loops have been shaped, and its Nominal values.
func NewKernel(f *ir.Func, nominal []int64) *Kernel {
	return &Kernel{f, f.Definitions(), f.Dominators(), f.PostDominators(), nominal}
}

// Region is a loop, a block or a whole launch, as code ahead of it sees it.
type Region struct {
	Calculator
	*Kernel
	// Loop is nil unless the region is one.
	Loop   *ir.Loop
	inside func(ir.Definition) bool
	// launch is not nil if the region is one.
	launch *Launch
	// inner holds the loops within the region, by their headers.
	inner map[*ir.Block]*ir.Loop

	fixed   map[ptx.Reg]ptx.Operand
	walks   map[ptx.Reg]*Walk
	trips   map[*ir.Loop]*Trips
	symbols []string
}

func (k *Kernel) region(at ir.Builder, inside func(ir.Definition) bool, inner []*ir.Loop) *Region {
	r := &Region{
		Calculator: Calculator{At: at}, Kernel: k, inside: inside, inner: map[*ir.Block]*ir.Loop{},
		fixed: map[ptx.Reg]ptx.Operand{}, walks: map[ptx.Reg]*Walk{}, trips: map[*ir.Loop]*Trips{},
	}
	for inner = slices.Clone(inner); len(inner) > 0; inner = append(inner[1:], inner[0].Inner...) {
		r.inner[inner[0].Header] = inner[0]
	}
	return r
}

// OfLoop returns the region of one run of a loop. What is written at the builder must run just before that.
func (k *Kernel) OfLoop(l *ir.Loop, at ir.Builder) *Region {
	r := k.region(at, func(def ir.Definition) bool { return l.Contains(def.Block) }, l.Inner)
	r.Loop = l
	return r
}

// OfBlock returns the region of one run of a block's instructions. What is written must run between its phis and those.
func (k *Kernel) OfBlock(b *ir.Block, at ir.Builder) *Region {
	return k.region(at, func(def ir.Definition) bool { return def.Block == b && def.Phi == nil }, nil)
}

// Launch says how the kernel is launched.
type Launch struct {
	Block [3]uint32
	// Grid writes code that reads its size in a dimension.
	Grid func(at ir.Builder, d int) ptx.Operand
}

// OfLaunch returns the region of all threads of a launch, with each of the loops in its first trip. What is written
// reads no register of the kernel and no id, so it may go into another function.
func (k *Kernel) OfLaunch(launch Launch, loops []*ir.Loop, at ir.Builder) *Region {
	r := k.region(at, func(ir.Definition) bool { return true }, loops)
	r.launch = &launch
	return r
}

// Fixed returns an operand that has, ahead of the region, the value that o has throughout it.
func (r *Region) Fixed(o ptx.Operand) (ptx.Operand, bool) {
	switch kind, d := o.Special(); {
	case r.launch != nil && kind == ptx.GridSize:
		return r.launch.Grid(r.At, d), true
	case r.launch != nil && o.Kind == ptx.SpecialOperand:
		return o, kind == ptx.Environment
	case r.launch != nil && o.Kind == ptx.SymbolOperand:
		// Each copy has its own local and shared variables.
		return o, ptx.VariableNamed(r.Variables, o.Name) == nil
	case !o.IsReg() || !r.inside(r.Defs[o.Reg]):
		return o, true
	}
	if _, known := r.fixed[o.Reg]; !known {
		r.fixed[o.Reg] = ptx.Operand{}
		r.computeAhead(r.Defs[o.Reg].Instr)
	}
	ahead := r.fixed[o.Reg]
	o.Reg = ahead.Reg
	return o, ahead.IsReg()
}

// computeAhead repeats an instruction ahead of the region, if it gives the same there. Floats are left where they are,
// since ptxas may round them otherwise elsewhere.
func (r *Region) computeAhead(in *ptx.Instruction) {
	if in == nil || in.Guarded() || r.Effects(in) != 0 || in.Type().IsFloat() || in.SourceType().IsFloat() {
		return
	}
	again, fixed := in.Clone(), true
	again.Inputs(func(o *ptx.Operand) {
		if fixed {
			*o, fixed = r.Fixed(*o)
		}
	})
	if !fixed {
		return
	}
	again.Defs(func(o *ptx.Operand) {
		result := r.At.F.NewReg(r.Widths[o.Reg])
		r.fixed[o.Reg], o.Reg = ptx.R(result), result
	})
	r.At.Append(again)
}

// value returns an integer that is Fixed, extended by its sign.
func (r *Region) value(o ptx.Operand, width uint8) (Value, bool) {
	if o.IsReg() {
		if in := r.Defs[o.Reg].Instr; in != nil && in.Op == ptx.Mov && !in.Guarded() && in.Args[0].IsReg() && in.Args[1].Kind == ptx.IntOperand {
			o = in.Args[1]
		}
	}
	switch {
	case o.Kind == ptx.IntOperand:
		return r.extended(Int(o.Value), width, true), true
	case o.Kind == ptx.SymbolOperand && width == 64 && r.launch == nil:
		key := operation{op: ptx.Mov, x: Int(r.symbol(o.Name)), y: Int(o.Value)}
		return Value{r.once(key, func() ptx.Operand { return r.At.Copy(64, o) }), key.x.Guess + o.Value}, true
	case !o.IsReg() || o.Name != "" || o.Negated || r.Widths[o.Reg] < 16 || r.Widths[o.Reg] > 64:
		return Value{}, false
	}
	ahead, ok := r.Fixed(o)
	if !ok {
		return Value{}, false
	}
	return r.extended(Value{ahead.Reg + 1, r.Nominal[o.Reg]}, r.Widths[o.Reg], true), true
}

// symbol gives each variable a nominal address of its own.
func (r *Region) symbol(name string) int64 {
	if !slices.Contains(r.symbols, name) {
		r.symbols = append(r.symbols, name)
	}
	return int64(slices.Index(r.symbols, name)+1) << 40
}

// isPlain reports whether an instruction is integer arithmetic that wraps, with one whole register as its result.
func isPlain(in *ptx.Instruction) bool {
	return in != nil && !in.Guarded() && in.Args[0].IsReg() && in.Args[0].Name == "" && in.Type().IsInteger() &&
		!slices.ContainsFunc(in.Mods, func(m mod.Modifier) bool { return !ptx.TypeOf(m).IsInteger() && m != mod.Lo && m != mod.Wide })
}
