package features

import (
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/transform"
)

// chains finds, block by block, the longest series of loads in which each must wait for the last.
type chains struct {
	// to has the longest series that leads to each register within its block.
	to []chain
	// stored is the longest before the block's last store, which a load that may read the stored data must wait for.
	block, longest, stored int
	// together is the trips of the block that wait at once.
	together int
}

type chain struct{ block, loads int }

func newChains(g *facts.Graph) *chains { return &chains{to: make([]chain, len(g.Widths))} }

func (c *chains) begin(block int) { *c = chains{to: c.to, block: block, together: 1} }

// extend adds the block's next instruction.
func (c *chains) extend(in *ptx.Instruction, k kind, sparing transform.Sparing) {
	loads := 0
	if k == globalLoad && !in.Has(mod.NC) && sparing.Together == 0 {
		loads = c.stored
	}
	in.Uses(func(o *ptx.Operand) {
		if c.to[o.Reg].block == c.block {
			loads = max(loads, c.to[o.Reg].loads)
		}
	})
	if in.HasResult() && !sparing.InRegister && (k == globalLoad || k == texture || k == atomic && in.Space() != ptx.Shared) {
		loads++
	}
	in.Defs(func(o *ptx.Operand) { c.to[o.Reg] = chain{c.block, loads} })
	c.longest, c.together = max(c.longest, loads), max(c.together, sparing.Together)
	if k == globalStore {
		c.stored = c.longest
	}
}

// waits is how often a thread waits for memory in one run of the block.
func (c *chains) waits() float64 { return float64(c.longest) / float64(c.together) }
