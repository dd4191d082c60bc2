// Package aliasing says whether two accesses of one thread may touch the same bytes. Every pass that moves, drops or
// joins an access asks here.
//
// Other threads do not count: what they read or write between two barriers or fences of this one, they race for.
// The same goes for the other copies of a thread.
package aliasing

import (
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Copies is a set of a thread's copies, one bit for each. The zero value stands for all.
type Copies uint64

// Meets reports whether two sets have a copy in common.
func (c Copies) Meets(d Copies) bool { return c == 0 || d == 0 || c&d != 0 }

// Covers reports whether c has every copy of d.
func (c Copies) Covers(d Copies) bool { return c == 0 || d != 0 && d&^c == 0 }

// With returns the union.
func (c Copies) With(d Copies) Copies {
	if c == 0 || d == 0 {
		return 0
	}
	return c | d
}

// Access is a load or a store that orders nothing, and the copies that it is made for.
type Access struct {
	*ptx.Instruction
	Copies Copies
}

// Relation is what is known of the bytes of two accesses.
type Relation uint8

// The relations. Same means the same address and size.
const (
	Unknown Relation = iota
	Apart
	Same
)

// IsReadOnly reports whether a load reads what no store of the kernel may change.
func IsReadOnly(in *ptx.Instruction) bool {
	return in.Space() == ptx.Const || in.Space() == ptx.Param || in.Has(mod.NC)
}

// Independent reports whether a store and another access may pass each other, wherever and whenever they point.
func Independent(x, y Access) bool {
	return !x.Space().MayAlias(y.Space()) || IsReadOnly(x.Instruction) || IsReadOnly(y.Instruction) || !x.Copies.Meets(y.Copies)
}

// base is an address less its offset.
type base struct {
	space  ptx.Space
	reg    ptx.Reg
	symbol string
}

func baseOf(in *ptx.Instruction) base {
	switch o := in.Address().Elems[0]; o.Kind {
	case ptx.RegOperand:
		return base{space: in.Space(), reg: o.Reg + 1}
	default:
		return base{space: in.Space(), symbol: o.Name}
	}
}

// offsetOf includes what the base's own operand adds to a symbol, or all of an address that is a number.
func offsetOf(in *ptx.Instruction) int64 { return in.Address().Value + in.Address().Elems[0].Value }

// SharesBase reports whether two addresses differ only in their offsets.
func SharesBase(x, y *ptx.Instruction) bool { return baseOf(x) == baseOf(y) }

// ByOffsets relates two accesses between which no register changes.
func ByOffsets(x, y *ptx.Instruction) Relation {
	if !SharesBase(x, y) {
		return Unknown
	}
	return shifted(x, y, 0)
}

// shifted relates two accesses, given how far the base of x lies past that of y.
func shifted(x, y *ptx.Instruction, by int64) Relation {
	const far = 1 << 30 // beyond it, an address of 32 bits might wrap
	switch distance := by + offsetOf(x) - offsetOf(y); {
	case distance == 0 && x.AccessBytes() == y.AccessBytes():
		return Same
	case distance <= -far || distance >= far:
	case distance >= int64(y.AccessBytes()) || -distance >= int64(x.AccessBytes()):
		return Apart
	}
	return Unknown
}
