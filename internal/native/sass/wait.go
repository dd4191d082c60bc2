package sass

import "encoding/binary"

// WaitsFirst reports whether an entry waits for the grid before it, and neither branches nor reads memory until then,
// other than its parameters and the addresses of variables. Whatever it does not know counts against that.
func WaitsFirst(image []byte, entry string) bool {
	const (
		wait = 0x02e
		// Below this are the opcodes that compute, and from it on those that branch or access memory.
		firstWithEffects = 0x140
		// These read the constant banks, and the last a special register.
		loadConstant, loadUniform, loadUniformAt, loadUniformWide, readSpecial = 0x182, 0x0b9, 0x0bb, 0x1ac, 0x1c3
		// An operand of any instruction is in a constant bank if it has one of these forms.
		constantThird, constantSecond = 3, 5
		parameters, addresses         = 0, 4
	)
	cubin, err := Open(image)
	if err != nil || cubin.Section(".text."+entry) == nil {
		return false
	}
	text, _ := cubin.Section(".text." + entry).Data() // without it there is no wait
	for ; len(text) >= InstructionBytes; text = text[InstructionBytes:] {
		low := binary.LittleEndian.Uint64(text)
		switch opcode, form, bank := low&OpcodeBits, low>>9&7, low>>54&31; {
		case opcode == wait:
			return low>>12&15 == truePredicate
		case opcode == readSpecial:
		case opcode == loadConstant, opcode == loadUniform, opcode == loadUniformAt, opcode == loadUniformWide,
			opcode < firstWithEffects && (form == constantThird || form == constantSecond):
			if bank != parameters && bank != addresses {
				return false
			}
		case opcode >= firstWithEffects:
			return false
		}
	}
	return false
}
