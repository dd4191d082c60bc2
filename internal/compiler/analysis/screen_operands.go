package analysis

import (
	"cmp"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// operandScreen looks for operands of one function that the engine does not handle.
type operandScreen struct {
	module *ptx.Module
	f      *ptx.Function
	// own holds the variables of the function's body.
	own map[string]*ptx.Variable
}

func newOperandScreen(m *ptx.Module, f *ptx.Function) operandScreen {
	s := operandScreen{m, f, map[string]*ptx.Variable{}}
	for _, v := range f.Variables {
		s.own[v.Name] = v
	}
	return s
}

// unhandled returns why the engine cannot take the operands of in, or "".
func (s operandScreen) unhandled(in *ptx.Instruction) (reason string) {
	for i := range in.Args {
		in.Args[i].Leaves(func(o *ptx.Operand) { reason = cmp.Or(reason, s.leaf(in, o)) })
	}
	return cmp.Or(reason, s.address(in), s.stored(in), s.call(in))
}

func (s operandScreen) stored(in *ptx.Instruction) (reason string) {
	if in.Op == ptx.St && in.Type().IsFloat() {
		in.Args[1].Leaves(func(o *ptx.Operand) {
			if o.IsReg() && s.bits(o) > in.Type().Bits() {
				reason = "a float is stored from a wider register, which ptxas converts as if it held an integer"
			}
		})
	}
	return reason
}

func (s operandScreen) bits(o *ptx.Operand) int { return s.f.Registers[o.Reg].Type.Bits() }

func (s operandScreen) isCallParameter(o *ptx.Operand) bool {
	return s.own[o.Name] != nil && s.own[o.Name].Space == ptx.Param
}

func (s operandScreen) leaf(in *ptx.Instruction, o *ptx.Operand) string {
	switch o.Kind {
	case ptx.SpecialOperand:
		return s.special(o)
	case ptx.RegOperand:
		if (in.Op == ptx.Ld || in.Op == ptx.St) && s.bits(o) == 128 && in.Type() != ptx.B128 {
			return "a narrower access through a 128-bit register is not handled"
		}
	case ptx.SymbolOperand:
		v := s.module.Variable(o.Name)
		if v != nil && s.own[o.Name] == nil && (v.Space == ptx.Local || v.Space == ptx.RegSpace || v.Space == ptx.Param) {
			return o.Name + " belongs to a thread but is declared outside any function, so copies cannot each have their own"
		}
	default:
	}
	return ""
}

func (s operandScreen) special(o *ptx.Operand) string {
	switch kind, _ := o.Special(); {
	case kind == ptx.Placement:
		return o.Name + " tells where the hardware put the thread, which a variant changes"
	case kind == ptx.Cluster:
		return o.Name + " describes a cluster, and clusters are not handled"
	case kind == ptx.UnknownSpecial:
		return o.Name + " is neither declared nor a known special register"
	case kind == ptx.Environment && !s.knowsEnvironment(o):
		return "the driver does not say what " + o.Name + " holds, so it may follow the grid or the block, which a variant changes"
	}
	return ""
}

// knowsEnvironment reports whether the meaning of an environment register is known in this kind of module.
func (s operandScreen) knowsEnvironment(o *ptx.Operand) bool {
	if !s.module.IsOpenCL() {
		return o.IsGridSyncAddress()
	}
	n, ok := o.Environment()
	return ok && n < ptx.OpenCLEnvironment
}

func (s operandScreen) address(in *ptx.Instruction) string {
	address := in.Address()
	if address == nil {
		return ""
	}
	switch base, space := &address.Elems[0], in.Space(); {
	case base.Kind == ptx.IntOperand && space == ptx.Local:
		return "this local address is a number and not in a variable, so copies cannot each have their own"
	case !base.IsReg() || in.Class() == ptx.TextureAccess:
	case s.bits(base) < 32:
		return "an address in a register of fewer than 32 bits is not handled"
	case s.bits(base) < 64 && (space == ptx.Global || space == ptx.Generic):
		return "global and generic addresses of 32 bits are not handled"
	}
	return ""
}

// call checks what a call passes. ptxas takes a vector for a parameter of another shape, but passes rubbish.
func (s operandScreen) call(in *ptx.Instruction) string {
	if in.Op != ptx.Call {
		return ""
	}
	results, arguments := in.Passed()
	actuals := slices.Concat(results, arguments)
	for i := range actuals {
		if o := &actuals[i]; o.Kind == ptx.SymbolOperand && !s.isCallParameter(o) {
			return o.Name + " is neither a register nor a parameter that is declared for a call"
		}
	}
	if len(results) > 1 {
		return "ptxas does not pass several results of one call as they are written"
	}
	callee := s.module.Function(in.Callee().Name)
	if callee == nil || !callee.Defined {
		return ""
	}
	formals := slices.Concat(callee.Returns, callee.Params)
	fits := len(results) == len(callee.Returns) && (len(actuals) == len(formals) || callee.IsVariadic() && len(actuals) == len(formals)-1)
	for i, o := range actuals {
		fits = fits && (o.Kind == ptx.SinkOperand || len(o.Elems) == formals[i].Vector)
	}
	if !fits {
		return "the call does not fit the parameters of " + callee.Name
	}
	return ""
}
