// Package ir holds a kernel as a graph of blocks, in or out of SSA form.
//
// Instructions are those of package ptx, with three differences. Registers are
// untyped: only their width is kept. Branches are not instructions but the
// successors of a block. And a guarded instruction leaves its results
// unspecified when the guard is false, so in SSA form it is an ordinary
// definition and a select merges it with the old value.
package ir

import (
	"iter"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Func is the body of a kernel.
type Func struct {
	// Blocks starts with the entry, which has no predecessors. After Tidy it is
	// in reverse postorder.
	Blocks []*Block
	// Widths holds the bits of each register; a predicate has 1.
	Widths     []uint8
	Variables  []*ptx.Variable
	Prototypes []*ptx.Directive
	// CallParams names the Variables that pass values to and from calls.
	CallParams map[string]bool
}

// Block is a run of instructions. It leaves the kernel if it has no successor.
// With two, it goes to the first if Cond is true and otherwise to the second.
type Block struct {
	// ID is the block's index in Func.Blocks.
	ID     int
	Phis   []Phi
	Instrs []*ptx.Instruction
	Cond   ptx.Reg
	Succs  []*Block
	// Preds is set by Tidy.
	Preds []*Block
	// Line is where the branch stands in the source.
	Line int
	// NoUnroll asks ptxas not to unroll the loop that starts here.
	NoUnroll bool
	// Skips marks a branch that only saves time. The instructions of its first successor are guarded, so entering that
	// with a false Cond does no harm.
	Skips bool
}

// Phi sets Dst to the value that belongs to the edge by which its block was entered.
type Phi struct {
	Dst  ptx.Reg
	Args []Incoming
}

// Incoming is one argument of a Phi.
type Incoming struct {
	From *Block
	Reg  ptx.Reg
}

// Arg returns the argument for the edge from pred.
func (p *Phi) Arg(pred *Block) ptx.Reg {
	return p.Args[slices.IndexFunc(p.Args, func(a Incoming) bool { return a.From == pred })].Reg
}

// Branches reports whether the block has two successors.
func (b *Block) Branches() bool { return len(b.Succs) == 2 }

// IsBareExit reports whether the block does nothing but leave the kernel.
func (b *Block) IsBareExit() bool { return len(b.Succs) == 0 && len(b.Instrs) == 0 }

// Jump ends the block with an unconditional branch.
func (b *Block) Jump(to *Block) { b.Succs = []*Block{to} }

// Branch ends the block with a conditional branch; cond may be negated.
func (b *Block) Branch(cond ptx.Operand, ifTrue, ifFalse *Block) {
	if cond.Negated {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	b.Cond, b.Succs = cond.Reg, []*Block{ifTrue, ifFalse}
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: len(f.Blocks)}
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewReg adds a register.
func (f *Func) NewReg(width uint8) ptx.Reg {
	f.Widths = append(f.Widths, width)
	return ptx.Reg(len(f.Widths) - 1)
}

// Size counts the instructions.
func (f *Func) Size() int {
	size := 0
	for _, b := range f.Blocks {
		size += len(b.Instrs)
	}
	return size
}

// Position is where an instruction stands in a function, and in every clone of it.
type Position struct{ Block, Index int }

// In returns the instruction.
func (p Position) In(f *Func) *ptx.Instruction { return f.Blocks[p.Block].Instrs[p.Index] }

// Instructions yields every instruction, block by block.
func (f *Func) Instructions() iter.Seq2[Position, *ptx.Instruction] {
	return func(yield func(Position, *ptx.Instruction) bool) {
		for _, b := range f.Blocks {
			for i, in := range b.Instrs {
				if !yield(Position{b.ID, i}, in) {
					return
				}
			}
		}
	}
}

// Has reports whether any instruction matches.
func (f *Func) Has(matches func(*ptx.Instruction) bool) bool {
	return slices.ContainsFunc(f.Blocks, func(b *Block) bool { return slices.ContainsFunc(b.Instrs, matches) })
}

// PassesCallParam reports whether in stores an argument or loads a result of a call.
func (f *Func) PassesCallParam(in *ptx.Instruction) bool {
	return len(f.CallParams) > 0 && (in.Op == ptx.Ld || in.Op == ptx.St) && f.CallParams[in.Address().Elems[0].Name]
}

// Effects refines in.Effects by the operands. Loading a parameter of the kernel has none, since those never change.
// Passing a parameter of a call, or reading a clock, must be done by each copy and in order.
func (f *Func) Effects(in *ptx.Instruction) ptx.Effects {
	effects := in.Effects()
	switch {
	case f.PassesCallParam(in):
		return effects | ptx.PerThread | ptx.Orders
	case in.Op == ptx.Ld && in.Space() == ptx.Param && !in.Address().Elems[0].IsReg():
		return 0
	case in.Op == ptx.Mov:
		if kind, _ := in.Args[1].Special(); kind == ptx.Clock {
			return ptx.PerThread | ptx.Orders
		}
	}
	return effects
}
