package ptx

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Instruction is one PTX instruction.
type Instruction struct {
	// Guard is the predicate of "@p" or "@!p", or has kind None.
	Guard Operand
	Op    Opcode
	// Mods are in source order. Copies of an instruction share the slice, so
	// replace it rather than change it, and only by modifiers with the same effects.
	Mods []mod.Modifier
	Args []Operand
	Line int
	Loc  Location

	// info caches the opcode table's entry for the opcode described. It is ignored once Op is another.
	info      opcodeInfo
	described Opcode
}

// NewInstruction returns an unguarded instruction. Unlike a struct literal, it has its class and effects cached.
func NewInstruction(op Opcode, mods []mod.Modifier, args ...Operand) *Instruction {
	in := &Instruction{Op: op, Mods: mods, Args: args}
	in.remember()
	return in
}

// NewMove returns an instruction that copies a value of that many bits. PTX has no mov for a byte.
func NewMove(bits int, dst, src Operand) *Instruction {
	switch bits {
	case 1:
		return NewInstruction(Mov, []mod.Modifier{mod.Pred}, dst, src)
	case 8:
		return NewInstruction(Cvt, []mod.Modifier{mod.U8, mod.U8}, dst, src)
	}
	return NewInstruction(Mov, []mod.Modifier{sized('b', bits).Modifier()}, dst, src)
}

// Has reports whether the instruction carries the modifier.
func (in *Instruction) Has(m mod.Modifier) bool { return slices.Contains(in.Mods, m) }

// HasAny reports whether the instruction carries one of the modifiers.
func (in *Instruction) HasAny(mods ...mod.Modifier) bool { return slices.ContainsFunc(mods, in.Has) }

// Guarded reports whether the instruction runs under a predicate.
func (in *Instruction) Guarded() bool { return in.Guard.Kind != None }

// Type returns the first type among the modifiers, or "".
func (in *Instruction) Type() Type {
	for _, m := range in.Mods {
		if t := TypeOf(m); t != "" {
			return t
		}
	}
	return ""
}

// SourceType returns the last type among the modifiers: that of the source in
// a conversion, and otherwise usually the only one.
func (in *Instruction) SourceType() Type {
	for _, m := range slices.Backward(in.Mods) {
		if t := TypeOf(m); t != "" {
			return t
		}
	}
	return ""
}

// Space returns the first state space among the modifiers, or Generic.
func (in *Instruction) Space() Space {
	for _, m := range in.Mods {
		if space, ok := SpaceNamed(m.String()); ok {
			return space
		}
	}
	return Generic
}

// VectorLength returns 2, 4 or 8 for a vector access, and otherwise 1.
func (in *Instruction) VectorLength() int {
	for _, m := range in.Mods {
		switch m {
		case mod.V2:
			return 2
		case mod.V4:
			return 4
		case mod.V8:
			return 8
		}
	}
	return 1
}

// AccessBytes is the number of bytes that a load, store or atomic touches.
func (in *Instruction) AccessBytes() int { return in.Type().Bytes() * in.VectorLength() }

// Address returns the first address operand, or nil.
func (in *Instruction) Address() *Operand {
	for i := range in.Args {
		if in.Args[i].Kind == AddressOperand {
			return &in.Args[i]
		}
	}
	return nil
}

// Defs calls visit on each register that the instruction writes.
func (in *Instruction) Defs(visit func(*Operand)) {
	if in.HasResult() {
		eachRegister(in.Args[:1], visit)
	}
}

func eachRegister(operands []Operand, visit func(*Operand)) {
	for i := range operands {
		if o := &operands[i]; o.IsReg() {
			visit(o)
		} else if o.Elems != nil {
			eachRegister(o.Elems, visit)
		}
	}
}

// sources returns the operands that are read, the guard aside.
func (in *Instruction) sources() []Operand {
	if in.HasResult() {
		return in.Args[1:]
	}
	return in.Args
}

// Inputs calls visit on each register, constant, special register and symbol
// that the instruction reads, the guard included.
func (in *Instruction) Inputs(visit func(*Operand)) {
	in.Guard.Leaves(visit)
	sources := in.sources()
	for i := range sources {
		sources[i].Leaves(visit)
	}
}

// Uses calls visit on each register that the instruction reads.
func (in *Instruction) Uses(visit func(*Operand)) {
	if in.Guard.IsReg() {
		visit(&in.Guard)
	}
	eachRegister(in.sources(), visit)
}

// Callee returns the operand that a call jumps to: a symbol, or a register.
func (in *Instruction) Callee() *Operand {
	if in.HasResult() {
		return &in.Args[1]
	}
	return &in.Args[0]
}

// Passed returns the results and the arguments of a call. Changing an element changes the call.
func (in *Instruction) Passed() (results, arguments []Operand) {
	rest := in.Args[1:]
	if in.HasResult() {
		results, rest = in.Args[0].Elems, in.Args[2:]
	}
	if len(rest) > 0 && rest[0].Kind == ListOperand {
		arguments = rest[0].Elems
	}
	return results, arguments
}

// PromisesUniformity reports whether the instruction promises that all active lanes of its warp agree on
// something that they could disagree on: an address, a target or a guard.
func (in *Instruction) PromisesUniformity() bool {
	switch in.Op {
	case Bra, Brx, Ret, Call:
		return in.Has(mod.Uni) && (in.Guarded() || in.Op == Brx || in.Op == Call && in.Callee().IsReg())
	}
	return in.Op == Ldu
}

// StartsDependents reports whether the instruction lets the grids that depend on this one start early. Leaving it out
// is always sound, since a block that ends lets them start too.
func (in *Instruction) StartsDependents() bool {
	return in.Op == Griddepcontrol && in.Has(mod.LaunchDependents)
}

// Place is a position within a variable.
type Place struct {
	Variable string
	Offset   int64
}

// EachElement visits each scalar that a load or a store moves, with its place. The address must name a variable.
func (in *Instruction) EachElement(visit func(*Instruction, Place, Operand)) {
	address, data := in.Address(), in.Args[0]
	if in.Op == St {
		data = in.Args[1]
	}
	at := Place{address.Elems[0].Name, address.Value}
	data.Leaves(func(value *Operand) {
		if value.Kind != SinkOperand {
			visit(in, at, *value)
		}
		at.Offset += int64(in.Type().Bytes())
	})
}

// Clone returns a copy whose operands can be changed freely.
func (in *Instruction) Clone() *Instruction {
	out := *in
	out.Args = cloneOperands(in.Args)
	out.remember()
	return &out
}
