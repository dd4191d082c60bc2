package ir

import "slices"

// Loop is a loop with one way in and one way back.
type Loop struct {
	// The header's only predecessors are Entry, which lies before the loop, and Latch.
	Header, Entry, Latch *Block
	// Blocks are in order, those of the inner loops among them.
	Blocks []*Block
	// Inner holds the loops that lie directly in this one.
	Inner []*Loop
}

// Loops returns the outermost loops of a tidy function. A cycle with several ways in or back is none, though it may hold some.
func (f *Func) Loops(dominators *Tree) (outermost []*Loop) {
	within := make([]*Loop, len(f.Blocks))
	for _, header := range f.Blocks {
		if len(header.Preds) != 2 || header.Preds[1].ID < header.ID || !dominators.Contains(header, header.Preds[1]) {
			continue
		}
		l := &Loop{Header: header, Entry: header.Preds[0], Latch: header.Preds[1], Blocks: []*Block{header}}
		if outer := within[header.ID]; outer != nil {
			outer.Inner = append(outer.Inner, l)
		} else {
			outermost = append(outermost, l)
		}
		within[header.ID] = l
		for work, i := []*Block{l.Latch}, 0; i < len(work); i++ {
			if b := work[i]; within[b.ID] != l {
				within[b.ID], l.Blocks, work = l, append(l.Blocks, b), append(work, b.Preds...)
			}
		}
		slices.SortFunc(l.Blocks, ByID)
	}
	return outermost
}

// ByID orders blocks as a tidy function does.
func ByID(a, b *Block) int { return a.ID - b.ID }

// Contains reports whether a block lies in the loop.
func (l *Loop) Contains(b *Block) bool {
	at, found := slices.BinarySearchFunc(l.Blocks, b, ByID)
	return found && l.Blocks[at] == b
}

// Exit returns the block after a loop that is left only from its latch, and otherwise nil.
func (l *Loop) Exit() (exit *Block) {
	for _, b := range l.Blocks {
		for _, succ := range b.Succs {
			if !l.Contains(succ) {
				if exit = succ; b != l.Latch {
					return nil
				}
			}
		}
	}
	return exit
}

// preheader puts an empty block on all edges that lead forwards to b. It merges their arguments of b's phis.
func (f *Func) preheader(b *Block) {
	before := f.NewBlock()
	before.Jump(b)
	enters := func(pred *Block) bool { return pred.ID < b.ID }
	for i := range b.Phis {
		phi, merged := &b.Phis[i], Phi{Dst: f.NewReg(f.Widths[b.Phis[i].Dst])}
		back := []Incoming{{before, merged.Dst}}
		for _, a := range phi.Args {
			if enters(a.From) {
				merged.Args = append(merged.Args, a)
			} else {
				back = append(back, a)
			}
		}
		phi.Args, before.Phis = back, append(before.Phis, merged)
	}
	for _, pred := range b.Preds {
		if enters(pred) {
			pred.Succs[slices.Index(pred.Succs, b)] = before
		}
	}
}

// ShapeLoops gives each loop of a tidy function in SSA form an Entry that leads nowhere else, and a Latch that is not
// empty if it can. The function is tidy again but for the entries, which Tidy would remove.
func (f *Func) ShapeLoops() {
	for _, b := range f.Blocks {
		last := len(b.Preds) - 1
		if last < 1 || b.Preds[last].ID < b.ID || b.Preds[last-1].ID >= b.ID {
			continue
		}
		if latch := b.Preds[last]; len(latch.Instrs)+len(latch.Phis) == 0 && len(latch.Preds) == 1 && !latch.Branches() {
			before := latch.Preds[0]
			before.Succs[slices.Index(before.Succs, latch)] = b
			b.ReplacePred(latch, before)
		}
		f.preheader(b)
	}
	f.Reorder()
	f.RemoveTrivialPhis()
}

// Twins adds copies of some blocks, which must have no phis. Their edges to each other lead to the copies.
func (f *Func) Twins(blocks []*Block) map[*Block]*Block {
	twins := map[*Block]*Block{}
	for _, b := range blocks {
		twins[b] = f.NewBlock()
	}
	for b, twin := range twins {
		twin.Cond, twin.Line, twin.NoUnroll, twin.Skips, twin.Succs = b.Cond, b.Line, b.NoUnroll, b.Skips, slices.Clone(b.Succs)
		for _, in := range b.Instrs {
			twin.Instrs = append(twin.Instrs, in.Clone())
		}
		for i, succ := range b.Succs {
			if twins[succ] != nil {
				twin.Succs[i] = twins[succ]
			}
		}
	}
	return twins
}
