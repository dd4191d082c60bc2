package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/transform/internal/batching"
	"github.com/coarsen/coarsen/transform/internal/merge"
)

// nestedEntry is what the perEntry passes need to know of one entry of a Nested config.
type nestedEntry struct {
	merger *merge.Merger
	member *nest.Member
	// merged is set for a child's entry that runs many launches.
	merged bool
}

func planOf(m *nest.Member) *Plan { return (*Plan)(m.Kernel) }

// merger returns what a config does to the kernel and its children. entry is needed only for writing code.
func (p *Plan) merger(l Launches, entry string) *merge.Merger {
	return &merge.Merger{
		Members: nest.Of(p.kernel()), Entry: entry, Granularity: batching.Granularity(l.Granularity), Threshold: l.Threshold,
		BlocksInOne: func(m *nest.Member) int {
			c, _ := childConfig(m, l.Factor)
			return max(int(c.Blocks[0]), 1)
		},
	}
}

// childConfig returns how a merged child is coarsened by a factor: at thread level as far as that leaves a warp, and
// beyond that at block level. It is Original if no such config is legal.
func childConfig(m *nest.Member, factor uint32) (Config, Geometry) {
	p, block := planOf(m), planOf(m).block()
	for within := factor; within >= 1 && !m.Shape().AnyBlock; within-- {
		c := neutral
		c.Blocks[0] = factor / within
		// Splitting the outermost dimension keeps neighbours together.
		for d, size := range slices.Backward(block[:]) {
			if size%within == 0 && c.Factor == ones && within > 1 {
				c.Factor[d], c.Stride[d] = within, size/within
			}
		}
		if c.Copies() != int(factor) || within > 1 && block.Count() < uint64(within)*gpu.WarpSize {
			continue
		}
		if geometry, err := p.Geometry(c); err == nil {
			return c, geometry
		}
	}
	return Original, p.originalGeometry()
}

// writeNest returns the entries of a Nested config as text, and the device code that must come before them.
func (p *Plan) writeNest(c Config, geometry Geometry, name string, after observer) (text string, support []string) {
	n := p.merger(c.Launches, name)
	start := func(m *nest.Member, c Config, geometry Geometry, entry string) (u *unit) {
		if c == Original {
			u = planOf(m).newUnit(entry, after)
			u.geometry, u.entry = geometry, entry
		} else {
			u = planOf(m).body(c, planOf(m).tiers(c), geometry, entry, after)
		}
		u.nested = &nestedEntry{merger: n, member: m}
		return u
	}
	entries := []*ptx.Function{start(n.Members[0], Original, geometry, name).variantEntry()}
	var kinds []batching.Kind
	for _, m := range n.Members[1:] {
		kind := n.Kind(m)
		if kind.Direct != "" {
			entries = append(entries, start(m, Original, planOf(m).originalGeometry(), kind.Direct).childEntry(m.Source().Entry().Params))
		}
		if kind.Merged != "" {
			child, g := childConfig(m, c.Launches.Factor)
			u := start(m, child, g, kind.Merged)
			u.nested.merged = true
			entries = append(entries, u.childEntry(merge.Parameters(kind.Merged)))
			kind.BlocksInOne, kind.SharedCopies, kind.SharedAlign = g.GridDen[0], g.SharedCopies, g.SharedAlign
			if !m.Shape().AnyBlock {
				kind.Block = g.Block
			}
		}
		kinds = append(kinds, kind)
	}
	return n.Assemble(kinds, entries)
}

// childEntry returns the unit as an entry that the device launches. Its bounds make ptxas fit the registers to every
// block that the original child takes.
func (u *unit) childEntry(params []*ptx.Variable) *ptx.Function {
	entry, child := u.emit(), u.nested.member
	entry.Params, entry.Attributes = params, u.attributes()
	if child.Shape().AnyBlock {
		entry.Attributes = []ptx.Attribute{{Name: "maxntid", Values: []int{nest.MostThreads(child.Source().Entry())}}}
	}
	return entry
}
