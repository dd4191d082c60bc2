package ptx

import "github.com/coarsen/coarsen/internal/compiler/ptx/mod"

// An operand that computes, such as "a[i+1]" or "r+4", is read as the plain instructions that
// compute it. They come before the instruction that has it, and on the same line.

// before adds an instruction that computes an operand of in, and returns its result.
func (p *parser) before(in *Instruction, result Type, op Opcode, mods []mod.Modifier, args ...Operand) Operand {
	r := p.newRegister("%operand", result)
	added := NewInstruction(op, mods, append([]Operand{r}, args...)...)
	added.Line, added.Loc = in.Line, in.Loc
	p.fn.Body = append(p.fn.Body, added)
	return r
}

// inRegister returns a register with the value of a register or special register, and its width.
func (p *parser) inRegister(in *Instruction, o Operand) (Operand, int) {
	if o.Kind == SpecialOperand {
		t := sized('b', o.SpecialBits())
		o = p.before(in, t, Mov, []mod.Modifier{t.Modifier()}, o)
	}
	if o.IsReg() {
		if bits := p.fn.Registers[o.Reg].Type.Bits(); bits >= 8 && bits <= 64 {
			return o, bits
		}
	}
	p.failAt(in.Line, "only a register of 8 to 64 bits can be an index or have a constant added to it")
	return o, 0
}

// sum returns a register with the value of "o+offset", which wraps at o's width.
func (p *parser) sum(in *Instruction, o Operand, offset int64) Operand {
	o, bits := p.inRegister(in, o)
	if bits == 8 {
		// There is no addition of bytes, and whatever takes a byte takes the low one of a wider register.
		o, bits = p.before(in, B16, Cvt, []mod.Modifier{mod.U16, mod.U8}, o), 16
	}
	return p.before(in, sized('b', bits), Add, []mod.Modifier{sized('s', bits).Modifier()}, o, Int(offset))
}

// addressAsValue returns what stands for "v+offset". PTX allows that as an operand of any instruction, but a bare v
// only in mov and cvta. So the address is first moved to a register if it would be printed bare, and also if it belongs
// to a thread or a block, where the engine must find it in a move.
func (p *parser) addressAsValue(in *Instruction, address Operand, v *Variable) Operand {
	if in.Op == Mov || in.Op == Cvta || v == nil || v.Space != Shared && v.Space != Local && address.Value != 0 {
		return address
	}
	bits := max(in.SourceType().Bits(), 16)
	switch place := len(in.Args); {
	case in.Op == Isspacep:
		bits = 64
	case in.Has(mod.Wide) && place == 3:
		bits *= 2
	case in.Type() == "", place >= 2 && (in.Op == Shl || in.Op == Shr || in.Op == Bfe), place >= 3 && in.Op == Bfi:
		bits = 32
	}
	return p.before(in, sized('b', bits), Mov, []mod.Modifier{sized('u', bits).Modifier()}, address)
}

// element reads the rest of "array[index]". As in ptxas, the index counts scalars whatever the array's shape.
func (p *parser) element(in *Instruction, array *Variable) Operand {
	if array == nil || len(array.Dims) == 0 {
		p.failAt(in.Line, "only an array can be indexed")
	}
	index, offset := p.base()
	p.expect("]")
	wantsAddress := in.Op == Mov || in.Op == Cvta
	if index.Kind == IntOperand {
		start := Symbol(array.Name)
		if offset = index.Value * int64(array.Type.Bytes()); !wantsAddress {
			return Address(start, offset)
		}
		start.Value = offset
		return start
	}
	array.Indexed = true
	address := p.indexed(in, array, index, offset)
	switch bits := in.Type().Bits(); {
	case !wantsAddress:
		return Address(address, 0)
	case bits < 64:
		return p.before(in, sized('b', bits), Cvt, []mod.Modifier{sized('u', bits).Modifier(), mod.U64}, address)
	}
	return address
}

// indexed returns a register with the address of array[index+offset]. ptxas computes the index in 32 bits. It takes that
// as unsigned in global memory, and elsewhere the whole address wraps at 32 bits.
func (p *parser) indexed(in *Instruction, array *Variable, index Operand, offset int64) Operand {
	index, bits := p.inRegister(in, index)
	if bits != 32 {
		index = p.before(in, B32, Cvt, []mod.Modifier{mod.U32, sized('u', bits).Modifier()}, index)
	}
	if bits < 32 {
		p.fn.NarrowIndexLine = in.Line
	}
	start := p.before(in, B64, Mov, []mod.Modifier{mod.U64}, Symbol(array.Name))
	if in.Op != Mov && in.Space() == Generic {
		start = p.before(in, B64, Cvta, []mod.Modifier{array.Space.Modifier(), mod.U64}, start)
	}
	scaling := []mod.Modifier{mod.Wide, mod.S32}
	if array.Space == Global {
		scaling[1] = mod.U32
	}
	return p.before(in, B64, Mad, scaling, p.sum(in, index, offset), Int(int64(array.Type.Bytes())), start)
}
