package ir

import "slices"

// Tidy drops unreachable blocks, skips empty ones and joins straight runs. It
// leaves Blocks in reverse postorder, with ID and Preds set and each phi
// holding one argument per predecessor. Call it after changing any edge.
func (f *Func) Tidy() {
	f.Reorder()
	for _, b := range f.Blocks {
		for i := range b.Succs {
			b.Succs[i] = pastEmpty(b.Succs[i])
		}
		if b.Branches() && b.Succs[0] == b.Succs[1] {
			b.Jump(b.Succs[0])
		}
	}
	f.Reorder()
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && len(b.Succs[0].Phis) == 0 {
			b.absorb(b.Succs[0])
		}
	}
	f.Reorder()
}

// pastEmpty returns the first block from b on that does something. It follows
// only forward edges, so that an empty loop ends the search.
func pastEmpty(b *Block) *Block {
	for len(b.Succs) == 1 && len(b.Instrs)+len(b.Phis)+len(b.Succs[0].Phis) == 0 && b.Succs[0].ID > b.ID && !b.NoUnroll {
		b = b.Succs[0]
	}
	return b
}

// absorb appends next, which only b leads to.
func (b *Block) absorb(next *Block) {
	b.Instrs = append(b.Instrs, next.Instrs...)
	b.Cond, b.Succs, b.Line, b.Skips = next.Cond, next.Succs, next.Line, next.Skips
	next.Succs = nil
	for _, succ := range b.Succs {
		succ.ReplacePred(next, b)
	}
}

// ReplacePred makes the block and its phis expect the edge from old to come from another block.
func (b *Block) ReplacePred(old, with *Block) {
	if i := slices.Index(b.Preds, old); i >= 0 {
		b.Preds[i] = with
	}
	for _, phi := range b.Phis {
		for i := range phi.Args {
			if phi.Args[i].From == old {
				phi.Args[i].From = with
			}
		}
	}
}

// Reorder does what Tidy does, but skips and joins no block.
func (f *Func) Reorder() {
	const unreached = -1
	for _, b := range f.Blocks {
		b.ID, b.Preds = unreached, nil
	}
	var order []*Block
	var visit func(b *Block)
	visit = func(b *Block) {
		b.ID = 0
		for _, succ := range slices.Backward(b.Succs) {
			if succ.ID == unreached {
				visit(succ)
			}
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	slices.Reverse(order)
	f.Blocks = order
	for i, b := range order {
		b.ID = i
		for _, succ := range b.Succs {
			succ.Preds = append(succ.Preds, b)
		}
	}
	for _, b := range order {
		for i := range b.Phis {
			phi := &b.Phis[i]
			phi.Args = slices.DeleteFunc(phi.Args, func(a Incoming) bool {
				return a.From.ID == unreached || !slices.Contains(a.From.Succs, b)
			})
			slices.SortFunc(phi.Args, func(x, y Incoming) int { return x.From.ID - y.From.ID })
		}
	}
}
