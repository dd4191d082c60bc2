package ir

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// maxPairs bounds the pairs of registers that are compared to join two sets, which keeps Coalesce linear.
const maxPairs = 256

// Coalesce gives a phi and an argument one register wherever their values are never needed at once. The function must be
// tidy and in SSA form. It keeps its phis, but a register may then have several definitions.
func (f *Func) Coalesce() {
	c := newCoalescer(f)
	// What a loop passes round comes before what enters it, since a move there runs only once.
	for _, entering := range []bool{false, true} {
		for _, b := range slices.Backward(f.Blocks) {
			isHeader := len(b.Phis) > 0 && b.Preds[len(b.Preds)-1].ID >= b.ID
			for _, phi := range b.Phis {
				for _, a := range slices.Backward(phi.Args) {
					if entering == (isHeader && a.From.ID < b.ID || c.isConstant(a.Reg)) {
						c.join(phi.Dst, a.Reg)
					}
				}
			}
		}
	}
	name := func(r ptx.Reg) ptx.Reg {
		if c.values[r] == nil {
			return r
		}
		return c.values[r].set[0].reg
	}
	f.Replace(name)
	for _, b := range f.Blocks {
		for i := range b.Phis {
			b.Phis[i].Dst = name(b.Phis[i].Dst)
		}
		for _, in := range b.Instrs {
			in.Defs(func(o *ptx.Operand) { o.Reg = name(o.Reg) })
		}
	}
}

// value is a register that a phi sets or reads.
type value struct {
	reg ptx.Reg
	// It is set in that block by the instruction at index, or by a phi if that is -1.
	block *Block
	index int
	// until holds, for each block in which it is needed, the index of the last instruction that needs it, or their number
	// if it is needed at the end.
	until map[*Block]int
	// set holds those that will share its register.
	set []*value
}

type coalescer struct {
	// values is indexed by register.
	values []*value
}

func newCoalescer(f *Func) *coalescer {
	c := &coalescer{make([]*value, len(f.Widths))}
	add := func(r ptx.Reg) {
		if c.values[r] == nil {
			c.values[r] = &value{reg: r, until: map[*Block]int{}}
			c.values[r].set = []*value{c.values[r]}
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			add(phi.Dst)
			c.values[phi.Dst].block, c.values[phi.Dst].index = b, -1
			for _, a := range phi.Args {
				add(a.Reg)
			}
		}
	}
	for _, b := range f.Blocks {
		need := func(r ptx.Reg, index int) {
			if v := c.values[r]; v != nil {
				v.until[b] = max(v.until[b], index)
			}
		}
		for i, in := range b.Instrs {
			// The result of a guarded instruction may be cleared before its operands are read.
			last := i
			if in.Guarded() && in.HasResult() {
				last++
			}
			in.Uses(func(o *ptx.Operand) { need(o.Reg, last) })
			in.Defs(func(o *ptx.Operand) {
				if v := c.values[o.Reg]; v != nil {
					v.block, v.index = b, i
				}
			})
		}
		b.ReadsAtEnd(func(r ptx.Reg) { need(r, len(b.Instrs)) })
	}
	w := f.liveWalker()
	for _, v := range c.values {
		if v == nil {
			continue
		}
		for _, b := range w.walk(v.reg) {
			for _, pred := range b.Preds {
				v.until[pred] = len(pred.Instrs)
			}
		}
	}
	return c
}

func (c *coalescer) isConstant(r ptx.Reg) bool {
	v := c.values[r]
	return v.index >= 0 && v.block.Instrs[v.index].Op == ptx.Mov && !v.block.Instrs[v.index].Args[1].IsReg()
}

// outlives reports whether v is still needed once other has been set.
func (v *value) outlives(other *value) bool {
	if v.block == other.block && v.index >= other.index {
		return v.index == other.index
	}
	last, needed := v.until[other.block]
	return needed && last > other.index
}

func (c *coalescer) join(x, y ptx.Reg) {
	a, b := c.values[x].set, c.values[y].set
	if a[0] == b[0] || len(a)*len(b) > maxPairs {
		return
	}
	for _, v := range a {
		if slices.ContainsFunc(b, func(w *value) bool { return v.outlives(w) || w.outlives(v) }) {
			return
		}
	}
	all := slices.Concat(a, b)
	for _, v := range all {
		v.set = all
	}
}
