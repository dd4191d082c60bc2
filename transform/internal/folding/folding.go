// Package folding works out what ptxas knows about the operands of approximate instructions. ptxas computes such an
// instruction exactly if it knows the operand, which gives other bits than the GPU does. So it must know just as much
// in a variant as in the original.
package folding

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// maxConstantSize bounds the instructions that compute one constant operand.
const maxConstantSize = 64

// Approximates reports whether the hardware's result may differ from the correctly rounded one.
func Approximates(in *ptx.Instruction) bool { return in.HasAny(mod.Approx, mod.Full) }

// folds reports whether ptxas is known to compute an approximate instruction itself if an operand is a constant.
func folds(in *ptx.Instruction) bool {
	return Approximates(in) && in.Type() == ptx.F32 && in.Op != ptx.Tanh
}

// Matters reports whether a kernel may run an approximate instruction.
func Matters(calls *analysis.Calls) bool { return calls.Find(Approximates) != nil }

// Mark prepares the operands of the approximate instructions in f, a kernel's body in SSA form. A constant of the
// original is computed again beside its use, so that it stays one in every lowering. Any other operand that could
// become a constant is marked Hidden. If it is not clear what ptxas knows of one, Mark returns a refusal.
func Mark(f *ir.Func, calls *analysis.Calls) (unsure *analysis.Refusal) {
	h := &folding{f: f, defs: f.Definitions(), dominators: f.Dominators(), calls: calls}
	h.hasLocal = slices.ContainsFunc(f.Variables, func(v *ptx.Variable) bool { return v.Space == ptx.Local })
	h.findKnowable()
	h.findUnknowable()
	// ptxas passes constant arguments on into a callee.
	inCallee := slices.ContainsFunc(calls.Callees(), func(callee *ptx.Function) bool {
		return !calls.MustInline(callee) && callee.Find(folds) != nil
	})
	for _, b := range f.Blocks {
		instrs, at := b.Instrs, f.At(b)
		b.Instrs = nil
		for _, in := range instrs {
			if Approximates(in) || inCallee && in.Op == ptx.St && f.PassesCallParam(in) {
				in.Uses(func(o *ptx.Operand) {
					switch budget := maxConstantSize; {
					case o == &in.Guard || h.unknowable[o.Reg]:
					case h.isConstant(o.Reg, h.functionAt(in), &budget):
						o.Reg = h.beside(at, o.Reg)
					case h.knowable[o.Reg] && folds(in) && unsure == nil:
						unsure = analysis.Refuse(calls.Module(), in, "ptxas may or may not find that an operand of this is a constant, as when it unrolls a loop, "+
							"and it then computes other bits than the GPU does")
					default:
						o.Hidden = true
					}
				})
			}
			at.Append(in)
		}
	}
	f.RemoveDeadCode()
	return unsure
}

type folding struct {
	f          *ir.Func
	defs       []ir.Definition
	calls      *analysis.Calls
	dominators *ir.Tree
	hasLocal   bool
	// knowable marks the registers that ptxas may find constant somewhere in the original, and unknowable those
	// that it cannot in any variant.
	knowable, unknowable []bool
}

// functionAt returns the function that an instruction was written in.
func (h *folding) functionAt(in *ptx.Instruction) (found *ptx.Function) {
	for _, f := range h.calls.Module().Functions {
		if f.Defined && f.Line <= in.Line && (found == nil || f.Line > found.Line) {
			found = f
		}
	}
	return found
}

func isLiteral(o *ptx.Operand) bool {
	return o.Kind == ptx.IntOperand || o.Kind == ptx.Float32Operand || o.Kind == ptx.Float64Operand
}

// isConstant reports whether literals of one function alone decide a register.
func (h *folding) isConstant(r ptx.Reg, within *ptx.Function, budget *int) bool {
	in := h.defs[r].Instr
	if *budget--; *budget < 0 || !h.knowable[r] || in == nil || h.f.Effects(in) != 0 || !in.Args[0].IsReg() || in.Line > 0 && h.functionAt(in) != within {
		return false
	}
	constant := true
	in.Inputs(func(o *ptx.Operand) {
		constant = constant && (isLiteral(o) || o.IsReg() && h.isConstant(o.Reg, within, budget))
	})
	return constant
}

// beside computes a constant again in the builder's block, unless all of it is there already, and returns its register.
func (h *folding) beside(at ir.Builder, r ptx.Reg) ptx.Reg {
	again, moved := h.defs[r].Instr.Clone(), h.defs[r].Block != at.B
	again.Uses(func(o *ptx.Operand) {
		old := o.Reg
		o.Reg = h.beside(at, old)
		moved = moved || o.Reg != old
	})
	if !moved {
		return r
	}
	again.Args[0].Reg = h.f.NewReg(h.f.Widths[r])
	at.Append(again)
	return again.Args[0].Reg
}
