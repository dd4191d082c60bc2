package facts

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Collective are the effects by which threads wait for each other.
const Collective = ptx.SyncsBlock | ptx.SyncsWarp

// Branch describes a conditional branch. Its region is what lies between it and its join.
type Branch struct {
	Block *ir.Block
	// Join is the first block that both sides are sure to reach. A Divergence may move it further on, or
	// make it nil for the end of the kernel.
	Join *ir.Block
	// Loops is set if the branch lies in its own region, and so decides how
	// often a loop runs. Side Repeat then leads back to it.
	Loops  bool
	Repeat int
	// Effects holds what each side may do before the join.
	Effects [2]ptx.Effects
	// Size counts the instructions that only that side reaches.
	Size [2]int
	// Merges lists the registers whose value after the join depends on the way taken.
	Merges []ptx.Reg

	// controls lists, for each side, the blocks before the join that are sure to run if that side is taken. The rest of
	// the region lies in the regions of their branches.
	controls [2][]*ir.Block
}

// Syncs returns the Collective effects of the region.
func (br *Branch) Syncs() ptx.Effects { return (br.Effects[0] | br.Effects[1]) & Collective }

// ExitSide returns the side that leaves the kernel at once, if one does.
func (br *Branch) ExitSide() (side int, ok bool) {
	side = slices.IndexFunc(br.Block.Succs, (*ir.Block).IsBareExit)
	return side, side >= 0
}

// Condition returns what the branch's condition depends on.
func (g *Graph) Condition(br *Branch) Depends { return g.Depends[br.Block.Cond] }

// Bounds reports whether the branch compares an index with a limit, so that
// nearly all neighbouring threads take it alike.
func (g *Graph) Bounds(br *Branch) bool {
	depends := g.Condition(br)
	if depends.On(Irregular) || !depends.On(BlockIDs) {
		return false
	}
	budget := 32
	var ordered func(r ptx.Reg) bool
	ordered = func(r ptx.Reg) bool {
		in := g.Defs[r].Instr
		switch budget--; {
		case !g.Depends[r].On(ThreadIDs) || !g.Depends[r].On(BlockIDs):
			return true
		case in == nil || budget < 0:
			return false
		case in.Op == ptx.Setp:
			return !in.HasAny(mod.Eq, mod.Ne)
		}
		all := in.Op == ptx.And || in.Op == ptx.Or || in.Op == ptx.Not
		in.Uses(func(o *ptx.Operand) { all = all && ordered(o.Reg) })
		return all
	}
	return ordered(br.Block.Cond)
}

func (g *Graph) findBranches() {
	g.postDominators, g.blockEffects = g.PostDominators(), make([]ptx.Effects, len(g.Blocks))
	dominated := make([]int, len(g.Blocks))
	for _, b := range slices.Backward(g.Blocks) {
		for _, in := range b.Instrs {
			g.blockEffects[b.ID] |= g.Effects(in)
		}
		g.syncs |= g.blockEffects[b.ID] & Collective
		dominated[b.ID] += len(b.Instrs)
		if parent := g.dominators.Parent[b.ID]; parent != nil {
			dominated[parent.ID] += dominated[b.ID]
		}
	}
	g.Branches = make([]*Branch, len(g.Blocks))
	for _, b := range g.Blocks {
		if !b.Branches() {
			continue
		}
		br := &Branch{Block: b}
		g.joinAt(br, g.after(b))
		for side, succ := range b.Succs {
			if succ != br.Join {
				br.Size[side] = dominated[succ.ID]
			}
		}
		g.findMerges(br)
		g.Branches[b.ID] = br
	}
	g.sumEffects(g.Branches)
}

// after returns the first block that is sure to follow b, or nil for the exit.
func (g *Graph) after(b *ir.Block) *ir.Block { return g.postDominators.Parent[b.ID] }

// joinAt makes join, which must be sure to follow br, the end of its region.
func (g *Graph) joinAt(br *Branch, join *ir.Block) {
	br.Join, br.controls = join, [2][]*ir.Block{}
	for side, succ := range br.Block.Succs {
		for c := succ; c != join; c = g.after(c) {
			br.controls[side] = append(br.controls[side], c)
		}
	}
}

// sumEffects adds to each branch the effects of its region.
func (g *Graph) sumEffects(branches []*Branch) {
	for changed := true; changed; {
		changed = false
		for _, br := range slices.Backward(branches) {
			for side := 0; br != nil && side < 2; side++ {
				before := br.Effects[side]
				for _, c := range br.controls[side] {
					br.Effects[side] |= g.blockEffects[c.ID]
					if inner := branches[c.ID]; inner != nil {
						br.Effects[side] |= inner.Effects[0] | inner.Effects[1]
					}
				}
				changed = changed || br.Effects[side] != before
			}
		}
	}
}

const manyWays = 64

// findMerges sets Loops, Repeat and Merges. Outside loops, only the phis of the join can depend on the side taken.
// Within a loop, so can a register that is live at the join and defined in the region, since one side may run that
// definition once more than the other.
func (g *Graph) findMerges(br *Branch) {
	b, join := br.Block, br.Join
	if g.Depth[b.ID] == 0 && len(join.Preds) > manyWays {
		// To tell which phis are the branch's would take time for each of the many branches.
		for _, phi := range join.Phis {
			br.Merges = append(br.Merges, phi.Dst)
		}
		return
	}
	var region []*ir.Block
	if g.Depth[b.ID] > 0 || len(join.Preds) > 2 && len(join.Phis) > 0 {
		region = g.Region(b.Succs, join)
	}
	if br.Loops = Within(region, b); br.Loops {
		leadsBack := Reaching(region, func(c *ir.Block) bool { return c == b })
		if !leadsBack[b.Succs[0]] {
			br.Repeat = 1
		}
	}
	redefined := func(r ptx.Reg) bool { return Within(region, g.Defs[r].Block) }
	if g.Depth[b.ID] > 0 {
		for _, r := range g.LiveIn[join.ID] {
			if redefined(r) {
				br.Merges = append(br.Merges, r)
			}
		}
	}
	for _, phi := range join.Phis {
		var values []ptx.Reg
		for _, a := range phi.Args {
			if region == nil || a.From == b || Within(region, a.From) {
				values = append(values, a.Reg)
			}
		}
		if br.Loops || slices.ContainsFunc(values, redefined) || len(slices.Compact(values)) > 1 {
			br.Merges = append(br.Merges, phi.Dst)
		}
	}
}

// Syncs returns the Collective effects of the whole kernel.
func (g *Graph) Syncs() ptx.Effects { return g.syncs }
