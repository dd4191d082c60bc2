package transform

import (
	"slices"
	"sync"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/transform/internal/folding"
	"github.com/coarsen/coarsen/transform/internal/ranges"
)

// elementsOf returns what a load sets or a store writes.
func elementsOf(in *ptx.Instruction) []ptx.Operand {
	data := in.Args[:1]
	if in.Op == ptx.St {
		data = in.Args[1:2]
	}
	if data[0].Kind == ptx.VectorOperand {
		return data[0].Elems
	}
	return data
}

// isTransferable reports whether registers can stand in for the memory of an access: words of wordWidth, one for each element.
func isTransferable(f *ir.Func, in *ptx.Instruction) bool {
	elements := elementsOf(in)
	return len(in.Args) == 2 && in.Address().Name == "" && in.Type().Bits() <= 64 && len(elements) == in.VectorLength() &&
		!slices.ContainsFunc(elements, func(o ptx.Operand) bool {
			if o.IsReg() {
				width := int(f.Widths[o.Reg])
				return width < 16 || width > 64 || width != in.Type().Bits() && !in.Type().IsInteger()
			}
			return o.Kind != ptx.IntOperand && (o.Kind != ptx.Float32Operand || in.Type() != ptx.F32) && (o.Kind != ptx.Float64Operand || in.Type() != ptx.F64)
		})
}

// wordWidth is that of a register whose low bits hold an element of an access.
func wordWidth(in *ptx.Instruction) uint8 { return uint8(max(in.Type().Bits(), 16)) }

func sameGuard(a, b *ptx.Instruction) bool {
	return a.Guard.Kind == b.Guard.Kind && a.Guard.Reg == b.Guard.Reg && a.Guard.Negated == b.Guard.Negated
}

// storedWords returns new words with what memory holds after an access.
func storedWords(at ir.Builder, in *ptx.Instruction, hide bool) (words []ptx.Reg) {
	for _, element := range elementsOf(in) {
		word := at.Copy(wordWidth(in), resize(at, in.Type(), element, wordWidth(in))).Reg
		if hide {
			word = hidden(at, word)
		}
		words = append(words, word)
	}
	return words
}

// setResults gives a load's registers what it would read if memory held those words.
func setResults(at ir.Builder, load *ptx.Instruction, words []ptx.Reg) {
	bits, signed := uint8(load.Type().Bits()), load.Type().IsSigned()
	for i, result := range elementsOf(load) {
		if width := at.F.Widths[result.Reg]; width == bits {
			at.Move(result.Reg, ptx.R(words[i]))
		} else {
			at.Do(ptx.Cvt, ir.Mods{ir.Integer(width, signed), ir.Integer(bits, signed)}, ptx.R(result.Reg), ptx.R(words[i]))
		}
	}
}

// hidden returns a register with the same value, whose origin ptxas cannot see.
func hidden(at ir.Builder, r ptx.Reg) ptx.Reg {
	width := at.F.Widths[r]
	return at.Value(width, ptx.Xor, ir.Mods{ir.Untyped(width)}, ptx.R(r), unknownZero(at, width)).Reg
}

// exposure says where ptxas must not learn that a load reads what was stored. In the original, memory kept it from fusing
// the product that was stored with a sum that was loaded, and from computing an approximate instruction on a constant.
type exposure struct {
	*ranges.Kernel
	// approximated marks the registers that the operands of approximate instructions are computed from.
	approximated []bool
}

func newExposure(k *ranges.Kernel) *exposure {
	e := &exposure{k, make([]bool, len(k.Widths))}
	var work []ptx.Reg
	mark := func(r ptx.Reg) {
		if !e.approximated[r] {
			e.approximated[r], work = true, append(work, r)
		}
	}
	for _, in := range k.Instructions() {
		// A value may also get there through a call, or through a local array that ptxas keeps in registers.
		if folding.Approximates(in) || in.Op == ptx.St && (in.Space() == ptx.Local || k.PassesCallParam(in)) {
			ir.Definition{Instr: in}.Operands(mark)
		}
	}
	// Branches choose among the arguments of a phi.
	markBranches := sync.OnceFunc(func() {
		for _, b := range k.Blocks {
			if b.Branches() {
				mark(b.Cond)
			}
		}
	})
	for i := 0; i < len(work); i++ {
		def := k.Defs[work[i]]
		if def.Phi != nil {
			markBranches()
		}
		if def.Instr == nil || def.Instr.Op != ptx.Ld {
			def.Operands(mark)
		}
	}
	return e
}

func (e *exposure) feedsApproximation(load *ptx.Instruction) (feeds bool) {
	load.Defs(func(o *ptx.Operand) { feeds = feeds || e.approximated[o.Reg] })
	return feeds
}

// hides reports whether the value of a store must be hidden on its way to a load.
func (e *exposure) hides(store, load *ptx.Instruction) bool {
	return e.feedsApproximation(load) || slices.ContainsFunc(elementsOf(store), func(o ptx.Operand) bool {
		if !o.IsReg() {
			return store.Type().IsFloat()
		}
		in := e.Defs[o.Reg].Instr
		if in == nil {
			return true
		}
		sums := slices.Contains([]ptx.Opcode{ptx.Add, ptx.Sub, ptx.Fma, ptx.Mad}, in.Op)
		integer := in.Type().IsInteger() && (in.Class() == ptx.Arithmetic || in.Op == ptx.Cvt) && !in.Has(mod.Sat)
		return !sums && !integer
	})
}
