package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// growthForOneEntry bounds the instructions that funnelLoops copies, in multiples of the function.
const growthForOneEntry = 2

// funnelLoops gives every loop a single entry.
//
// A serial body enters a loop at whichever branch its copies parted. In such a loop ptxas 13.0 does not make the lanes
// of a warp meet again, yet behind it keeps counters in uniform registers, which those that run ahead then overwrite.
func funnelLoops(u *unit) bool {
	f := u.f
	if isReducible(f) {
		return false
	}
	f.RemovePhis()
	budget := growthForOneEntry * f.Size()
	funnel(f, f.Blocks, &budget)
	f.ToSSA()
	return true
}

// isReducible reports whether every edge that runs backwards leads to a block that dominates it.
func isReducible(f *ir.Func) bool {
	dominators := f.Dominators()
	return !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Succs, func(to *ir.Block) bool { return to.ID <= b.ID && !dominators.Contains(to, b) })
	})
}

// funnel gives a single entry to each loop among some blocks, and then to the loops within those.
func funnel(f *ir.Func, blocks []*ir.Block, budget *int) {
	for _, loop := range cycles(blocks) {
		member := setOf(loop)
		entries := slices.DeleteFunc(slices.Clone(loop), func(b *ir.Block) bool {
			return !slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return !member[pred] })
		})
		if len(entries) > 1 {
			if rest := restOfTrip(entries, member); affordable(rest, budget) {
				funnel(f, peelEntries(f, rest, member), budget)
			} else {
				addHeader(f, entries, member)
			}
		}
		funnel(f, slices.DeleteFunc(loop, func(b *ir.Block) bool { return b == entries[0] }), budget)
	}
}

// restOfTrip returns the blocks of a loop that may run between its later entries and its first.
func restOfTrip(entries []*ir.Block, member map[*ir.Block]bool) []*ir.Block {
	rest, seen := slices.Clone(entries[1:]), setOf(entries)
	for i := 0; i < len(rest); i++ {
		for _, succ := range rest[i].Succs {
			if member[succ] && !seen[succ] {
				rest, seen[succ] = append(rest, succ), true
			}
		}
	}
	slices.SortFunc(rest, ir.ByID)
	return rest
}

// affordable reports whether blocks may be copied, and then takes them from the budget. Threads that wait for each
// other must come to one and the same instruction.
func affordable(blocks []*ir.Block, budget *int) bool {
	size := 0
	for _, b := range blocks {
		if slices.ContainsFunc(b.Instrs, func(in *ptx.Instruction) bool { return in.Effects().Any(ptx.SyncsBlock | ptx.SyncsWarp) }) {
			return false
		}
		size += len(b.Instrs) + 1
	}
	if size > *budget {
		return false
	}
	*budget -= size
	return true
}

// peelEntries sends the ways into a loop that lead to some of its blocks to copies of those instead, and returns the copies.
// It takes more code than addHeader, but no more registers or time.
func peelEntries(f *ir.Func, blocks []*ir.Block, member map[*ir.Block]bool) (copies []*ir.Block) {
	twins := f.Twins(blocks)
	for _, b := range blocks {
		for _, pred := range slices.Clone(b.Preds) {
			if !member[pred] {
				redirect(pred, b, twins[b])
			}
		}
	}
	for _, b := range blocks {
		copies = append(copies, twins[b])
		for _, succ := range twins[b].Succs {
			succ.Preds = append(succ.Preds, twins[b])
		}
	}
	return copies
}

// link adds an edge, and redirect moves one. Both keep Preds up to date.
func link(from, to *ir.Block) { from.Succs, to.Preds = append(from.Succs, to), append(to.Preds, from) }

func redirect(from, old, to *ir.Block) {
	from.Succs[slices.Index(from.Succs, old)] = to
	old.Preds, to.Preds = slices.DeleteFunc(old.Preds, func(b *ir.Block) bool { return b == from }), append(to.Preds, from)
}

// addHeader leads every way into a loop, and every way to its first entry, through a new block. A register says where
// to go on from there. It is 0, for the first entry, from the second trip on.
func addHeader(f *ir.Func, entries []*ir.Block, member map[*ir.Block]bool) {
	header, way := f.At(f.NewBlock()), f.NewReg(32)
	header.B.NoUnroll, entries[0].NoUnroll = entries[0].NoUnroll, false
	test := header
	for i, entry := range entries {
		for _, pred := range slices.Clone(entry.Preds) {
			to := header.B
			if !member[pred] {
				edge := f.At(f.NewBlock())
				edge.Move(way, ptx.Int(int64(i)))
				edge.B.Jump(header.B)
				to = edge.B
			} else if i > 0 {
				continue
			}
			redirect(pred, entry, to)
		}
		onward, next := f.At(f.NewBlock()), f.At(f.NewBlock())
		if i > 0 {
			onward.Move(way, ptx.Int(0))
		}
		link(onward.B, entry)
		if i == len(entries)-1 {
			test.B.Jump(onward.B)
		} else {
			test.B.Branch(test.Compare(mod.Eq, ptx.R(way), ptx.Int(int64(i))), onward.B, next.B)
		}
		test = next
	}
}

func setOf(blocks []*ir.Block) map[*ir.Block]bool {
	set := make(map[*ir.Block]bool, len(blocks))
	for _, b := range blocks {
		set[b] = true
	}
	return set
}

// cycles returns the strongly connected groups of more than one among some blocks, each in the order of their IDs.
// The method is Tarjan's.
func cycles(blocks []*ir.Block) (groups [][]*ir.Block) {
	open, number := setOf(blocks), map[*ir.Block]int{}
	var stack []*ir.Block
	var visit func(b *ir.Block) (lowest int)
	visit = func(b *ir.Block) (lowest int) {
		first := len(stack)
		stack, lowest = append(stack, b), len(number)+1
		number[b] = lowest
		for _, succ := range b.Succs {
			if open[succ] && number[succ] == 0 {
				lowest = min(lowest, visit(succ))
			} else if open[succ] {
				lowest = min(lowest, number[succ])
			}
		}
		if lowest == number[b] {
			group := slices.SortedFunc(slices.Values(stack[first:]), ir.ByID)
			for _, done := range group {
				open[done] = false
			}
			if stack = stack[:first]; len(group) > 1 {
				groups = append(groups, group)
			}
		}
		return lowest
	}
	for _, b := range blocks {
		if number[b] == 0 {
			visit(b)
		}
	}
	return groups
}
