package rounding

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/coarsen/coarsen/internal/native/sass"
)

// form is what a machine instruction computes, apart from its place and its registers.
type form struct {
	// opcode is halfFMA for any arithmetic on halves, which ptxas spreads over several units.
	opcode uint16
	work   work
	// modifiers has the rounding, flushing, saturation and scale, or the function of a special one.
	modifiers uint32
	// negated is set for the first term, which is the product if there is one, and for the addend.
	negated [2]bool
	// factor is the magnitude of a float literal that it multiplies by, or 0.
	factor uint32
}

// The opcodes of FFMA, DADD and MUFU, which computes the special functions. Those of halves begin with HADD2.
const floatFMA, doubleAdd, special, firstHalf = 0x23, 0x29, 0x108, 0x30

// The bits that negate an instruction's first, middle and last operand.
const negatesFirst, negatesMiddle, negatesLast = 72, 63, 75

func instructionsOf(code []byte) [][]byte {
	return slices.Collect(slices.Chunk(code[:len(code)/sass.InstructionBytes*sass.InstructionBytes], sass.InstructionBytes))
}

// sameButForTiming compares two instructions without the bits from 105 on, which only tell the GPU when to issue them.
func sameButForTiming(a, b []byte) bool {
	const timingAt = 13
	return bytes.Equal(a[:timingAt], b[:timingAt]) && a[timingAt]&1 == b[timingAt]&1
}

// arithmeticOf counts the float arithmetic of some code by its form.
func arithmeticOf(code []byte) map[form]int {
	counts := map[form]int{}
	for _, instruction := range instructionsOf(code) {
		if f, computes := formOf(instruction); computes {
			counts[f]++
		}
	}
	return counts
}

func formOf(code []byte) (_ form, computes bool) {
	const firstAt, upperAt, signBit = 3, 8, 1 << 31
	// These are among the 32 bits from upperAt.
	const functionBits, modifierBits = 0xf << 10, 0x1f<<12 | 0x7<<20
	op, upper := decode(code), binary.LittleEndian.Uint32(code[upperAt:])
	switch {
	case op.opcode == special:
		return form{opcode: special, modifiers: upper & functionBits}, true
	case op.work == otherWork:
		return form{}, false
	case op.opcode >= firstHalf:
		// With zero for its first operand, it only sets a register.
		return form{opcode: halfFMA, work: op.work}, code[firstAt] != zeroRegister
	}
	bit := func(n int) bool { return code[n/8]>>(n%8)&1 == 1 }
	f := form{opcode: op.opcode, work: op.work, modifiers: upper & modifierBits}
	// The last bit of a literal is its sign, so it too reads as negatesMiddle.
	first, middle, last, operands := bit(negatesFirst), bit(negatesMiddle), bit(negatesLast), code[1]>>1&7
	switch {
	case op.work == adds:
		second := middle
		if op.opcode == doubleAdd && operands == allRegisters {
			second = last
		}
		f.negated = [2]bool{first && second, first || second} // in either order
	case op.work != fuses:
		f.negated[0] = first != middle
	case addsRegister(code):
		f.negated = [2]bool{first != middle, last}
	default:
		f.negated = [2]bool{first != last, middle}
	}
	if operands == immediateFactor && (op.opcode == floatMul || op.opcode == floatFMA) {
		f.factor = binary.LittleEndian.Uint32(code[immediateAt:]) &^ signBit
	}
	return f, true
}
