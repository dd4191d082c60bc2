package sass

import "encoding/binary"

// From FirstWide on an instruction has InstructionBytes, and its opcode is in the OpcodeBits of the first two.
const (
	FirstWide        = 70
	InstructionBytes = 16
	OpcodeBits       = 0x1ff
)

// truePredicate guards an instruction that always runs.
const truePredicate = 7

type kind uint8

const (
	other kind = iota
	arithmetic
	globalLoad
	globalStore
	sharedAccess
	localAccess
	branch
	exit
)

var kinds = [OpcodeBits + 1]kind{
	// FMUL, FADD and FFMA, their doubles and halves, and MUFU.
	0x20: arithmetic, 0x21: arithmetic, 0x23: arithmetic, 0x28: arithmetic, 0x29: arithmetic, 0x2b: arithmetic,
	0x30: arithmetic, 0x31: arithmetic, 0x32: arithmetic, 0x108: arithmetic,
	// LD and LDG, ST and STG, LDS and STS, LDL and STL.
	0x180: globalLoad, 0x181: globalLoad, 0x185: globalStore, 0x186: globalStore,
	0x184: sharedAccess, 0x188: sharedAccess, 0x183: localAccess, 0x187: localAccess,
	0x147: branch, 0x14d: exit,
}

// An instruction whose result takes an unknown time holds one of the scoreboards until it is there.
const scoreboards = 6

type instruction struct {
	kind kind
	// always is set if no predicate decides whether it runs.
	always bool
	// target is the place of the instruction that a branch goes to.
	target int
	// bytes is the width of an access, and stall the cycles before the next instruction.
	bytes, stall int32
	// holds is a scoreboard or none, and awaits has a bit for each.
	holds, awaits int
}

func decode(text []byte, arch int) []instruction {
	const firstSplitTarget = 90
	code := make([]instruction, len(text)/InstructionBytes)
	for i := range code {
		low, high := binary.LittleEndian.Uint64(text[i*InstructionBytes:]), binary.LittleEndian.Uint64(text[i*InstructionBytes+8:])
		in := instruction{
			kind: kinds[low&OpcodeBits], always: low>>12&15 == truePredicate, bytes: [8]int32{1, 1, 2, 2, 4, 8, 16, 16}[high>>9&7],
			stall: int32(high >> 41 & 15), holds: int(high >> 46 & 7), awaits: int(high >> 52 & 63),
		}
		if in.kind == branch || in.kind == exit {
			// These have a second predicate, and a branch may also test whether the warp is together.
			in.always = in.always && high>>23&15 == truePredicate && low>>32&3 == 0
			words := int(int64(low) >> 34)
			if arch >= firstSplitTarget {
				words = words<<8 | int(low>>16&255)
			}
			in.target = i + 1 + words/4
		}
		code[i] = in
	}
	return code
}
