package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// unknownZero returns a zero that only the GPU knows: the top bit of its number of SMs.
func unknownZero(at ir.Builder, width uint8) ptx.Operand {
	return resize(at, ptx.U32, at.Value(32, ptx.Shr, ir.Mods{mod.U32}, at.Copy(32, ptx.SMCount.Operand()), ptx.Int(31)), width)
}

// hide keeps ptxas from knowing the operands that mark_approximations marked Hidden. Each is combined with an unknownZero.
func hide(u *unit) bool {
	f := u.f
	start := f.At(&ir.Block{})
	zeros := map[uint8]ptx.Operand{}
	zero := func(width uint8) ptx.Operand {
		if _, ok := zeros[width]; !ok {
			zeros[width] = unknownZero(start, width)
		}
		return zeros[width]
	}
	for _, b := range f.Blocks {
		instrs, at := b.Instrs, f.At(b)
		b.Instrs = make([]*ptx.Instruction, 0, len(instrs))
		for _, in := range instrs {
			in.Uses(func(o *ptx.Operand) {
				if width := f.Widths[o.Reg]; o.Hidden && width >= 16 && width <= 64 {
					*o = at.Value(width, ptx.Xor, ir.Mods{ir.Untyped(width)}, ptx.R(o.Reg), zero(width))
				}
			})
			at.Append(in)
		}
	}
	f.Blocks[0].Instrs = slices.Concat(start.B.Instrs, f.Blocks[0].Instrs)
	return len(zeros) > 0
}
