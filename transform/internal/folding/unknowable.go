package folding

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// findUnknowable marks the values that ptxas cannot know in any variant. Those are what was read from memory, and what
// follows from that in one of two ways: by floating-point arithmetic, which ptxas does not cancel, or by an operation
// whose other operands are all literals, of which a variant reveals no more than the original. Two that were read may
// cancel, as a variant may find that they are one.
func (h *folding) findUnknowable() {
	h.unknowable = slices.Repeat([]bool{true}, len(h.defs))
	for changed := true; changed; {
		changed = false
		for r, def := range h.defs {
			if h.unknowable[r] && !h.staysUnknowable(def) {
				h.unknowable[r], changed = false, true
			}
		}
	}
}

func (h *folding) staysUnknowable(def ir.Definition) bool {
	some, several, rest := false, false, true
	var last ptx.Reg
	operand := func(r ptx.Reg) {
		in := h.defs[r].Instr
		if h.unknowable[r] {
			some, several, last = true, several || some && r != last, r
		}
		rest = rest && (h.unknowable[r] || in != nil && in.Op == ptx.Mov && isLiteral(&in.Args[1]))
	}
	def.Operands(operand)
	switch in := def.Instr; {
	case def.Phi != nil:
		return !slices.ContainsFunc(def.Phi.Args, func(a ir.Incoming) bool { return !h.unknowable[a.Reg] }) || some && rest && h.chosenByData(def.Block)
	case in == nil:
		return false
	case h.f.Effects(in).Any(ptx.ReadsMemory):
		return in.Op != ptx.Call && in.Space() != ptx.Param && in.Space() != ptx.Local && (in.Space() != ptx.Generic || !h.hasLocal)
	case in.Op == ptx.Selp:
		unknowable := func(i int) bool { return in.Args[i].IsReg() && h.unknowable[in.Args[i].Reg] }
		return unknowable(1) && unknowable(2) || rest && unknowable(3)
	case in.Op == ptx.Shfl:
		return in.Args[1].IsReg() && h.unknowable[in.Args[1].Reg]
	default:
		arithmetic := in.Class() == ptx.Arithmetic || in.Class() == ptx.Transcendental
		return some && (rest && !several || arithmetic && in.Type().IsFloat() && in.Op != ptx.Copysign)
	}
}

// maxChoiceBlocks bounds the region that chosenByData looks at.
const maxChoiceBlocks = 16

// chosenByData reports whether only unknowable conditions decide by which edge a block is entered, outside any loop of its own.
func (h *folding) chosenByData(join *ir.Block) bool {
	first, before := h.dominators.Parent[join.ID], []*ir.Block{join}
	for i := 0; i < len(before); i++ {
		for _, pred := range before[i].Preds {
			if pred.ID >= before[i].ID || len(before) > maxChoiceBlocks || pred.Branches() && !h.unknowable[pred.Cond] {
				return false
			}
			if pred != first && !slices.Contains(before, pred) {
				before = append(before, pred)
			}
		}
	}
	return true
}
