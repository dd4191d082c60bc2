package analysis

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// harmlessAttributes constrain the original's launch or registers, and the
// variant sets its own.
var harmlessAttributes = []string{"maxntid", "reqntid", "minnctapersm", "maxnctapersm", "maxnreg", "noreturn", "abi_preserve", "abi_preserve_control"}

var knownDirectives = []string{"pragma", "branchtargets", "calltargets", "callprototype"}

// harmlessExterns are the driver's functions, which need no thread's ids to work.
var harmlessExterns = []string{"vprintf", "__assertfail", "malloc", "free", "cudaGraphSetConditional"}

// clusterAttributes group a kernel's blocks into clusters.
var clusterAttributes = []string{"explicitcluster", "reqnctapercluster", "maxclusterrank", "blocksareclusters"}

// screenFunction returns the first thing in f that the engine does not handle.
func screenFunction(m *ptx.Module, f *ptx.Function) *Refusal {
	if refusal := screenDeclarations(f); refusal != nil {
		return refusal
	}
	if f.NarrowIndexLine > 0 {
		return &Refusal{Reason: "an index has under 32 bits, and ptxas takes the rest from whatever is in the register", Line: f.NarrowIndexLine}
	}
	tables := map[string]bool{}
	for _, statement := range f.Body {
		if d, ok := statement.(*ptx.Directive); ok {
			if !slices.Contains(knownDirectives, d.Name) {
				return &Refusal{Reason: "the directive ." + d.Name + " is not handled within a function", Line: d.Line}
			}
			tables[d.Label] = len(d.Targets) > 0
		}
	}
	operands := newOperandScreen(m, f)
	for in := range f.Instructions() {
		reason := unhandled(in)
		if reason == "" {
			reason = operands.unhandled(in)
		}
		if in.Op == ptx.Brx && !tables[in.Args[1].Name] {
			reason = "the jump table is not defined"
		}
		if reason != "" {
			return Refuse(m, in, "%s", reason)
		}
	}
	tangled := findTangled(f)
	if i := slices.IndexFunc(f.Variables, func(v *ptx.Variable) bool { return tangled[v.Name] }); i >= 0 {
		v := f.Variables[i]
		return &Refusal{Reason: "the parameter " + v.Name + " must keep its value beyond one call's sequence, and ptxas does not always see to that", Line: v.Line}
	}
	return nil
}

func screenDeclarations(f *ptx.Function) *Refusal {
	for _, a := range f.Attributes {
		if slices.Contains(clusterAttributes, a.Name) {
			return &Refusal{Reason: "the directive ." + a.Name + " is for clusters, which tie blocks to each other and are not handled", Line: a.Line}
		}
		if !slices.Contains(harmlessAttributes, a.Name) {
			return &Refusal{Reason: "the directive ." + a.Name + " is unknown", Line: a.Line}
		}
	}
	for _, r := range f.Registers {
		if r.Type.Bits() == 0 {
			return &Refusal{Reason: "the register type ." + string(r.Type) + " is unknown", Line: f.Line}
		}
	}
	for _, v := range slices.Concat(f.Params, f.Returns, f.Variables) {
		if v.Type.Bits() == 0 {
			return &Refusal{Reason: "the type ." + string(v.Type) + " of " + v.Name + " is unknown", Line: v.Line}
		}
		if v.Space == ptx.Param && v.Indexed && (!f.IsEntry || !slices.Contains(f.Params, v)) {
			return &Refusal{Reason: "the parameter " + v.Name + " of a call is indexed by a register, on which ptxas may crash", Line: v.Line}
		}
		if v.Space == ptx.Global || v.Space == ptx.Const || v.Init.Len() > 0 {
			return &Refusal{Reason: "the variable " + v.Name + " is declared within a function, where a variant cannot name it", Line: v.Line}
		}
	}
	return nil
}

// unhandled returns why the engine cannot take an instruction with in's opcode and modifiers, or "".
func unhandled(in *ptx.Instruction) string {
	switch class, modifier := in.Class(), in.UnknownModifier(); {
	case class == ptx.Unknown:
		return "the opcode " + in.Op.String() + " is unknown"
	case class == ptx.Cooperation:
		return cooperation(in)
	case modifier != mod.None:
		return "the modifier ." + modifier.String() + " of " + in.Op.String() + " is unknown"
	case class == ptx.Stack:
		return "local memory that is allocated at run time is not handled"
	case class == ptx.BlockBarrier && (len(in.Args) > 1 && !in.HasResult() || len(in.Args) > 3 || in.Has(mod.Arrive)):
		return "a barrier for a stated number of threads is not handled"
	}
	return ""
}

// cooperation returns why an instruction of class Cooperation is refused.
func cooperation(in *ptx.Instruction) string {
	switch {
	case in.Op == ptx.Mbarrier || in.Has(mod.MBarrier):
		return "an mbarrier counts the threads that take part, and is not handled"
	case in.Op == ptx.Wgmma || in.Op == ptx.Setmaxnreg:
		return "four warps run this together as a warpgroup, and warpgroups are not handled"
	case in.Op == ptx.Tcgen05:
		return "tensor memory belongs to a block and its warps, and is not handled"
	case in.Op == ptx.Multimem:
		return "this reaches the memory of several GPUs at once, which is not handled"
	case in.Op == ptx.Tensormap || in.Has(mod.Bulk):
		return "bulk operations and their tensor maps are not handled"
	case in.Has(mod.Async):
		return "this access completes later, apart from its thread, which is not handled"
	}
	return "this reaches the other blocks of a cluster, and clusters are not handled"
}
