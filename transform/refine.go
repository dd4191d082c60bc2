package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
)

// The values that Refinements offers.
const (
	refinedUnroll = 4
	// Only a kernel that is estimated to need at most fewRegisters is held to that many.
	fewRegisters = 64
)

func (c Config) unrefined() Config {
	c.Unroll, c.Registers = 0, 0
	return c
}

// Refinements returns the legal configs that add an Unroll or a number of Registers to one, likeliest first. They are no
// Candidates: each gains much on a few kernels and loses much on others, which only a measurement tells apart.
func (p *Plan) Refinements(c Config) (refined []Config) {
	geometry, err := p.Geometry(c)
	if err != nil || c == Original || c.Nested() || c.Early {
		return nil
	}
	g, profile := p.kernel().Graph(), estimates.Of(p.kernel())
	loadsInLoop := slices.ContainsFunc(profile.Accesses, func(a estimates.Access) bool {
		return a.Instr.Op == ptx.Ld && g.Depth[a.Block.ID] > 0 && a.Instr.Space() != ptx.Shared
	})
	add := func(unroll, registers uint32) {
		next := c
		next.Unroll, next.Registers = max(c.Unroll, unroll), max(c.Registers, registers)
		refined = append(refined, next)
	}
	if c.Unroll == 0 && loadsInLoop && c.Copies() <= fewCopies {
		add(refinedUnroll, 0)
	}
	if c.Registers != 0 || p.kernel().Needs().Resident || gpu.RegisterLimit(int(geometry.Block.Count())) <= fewRegisters {
		return refined
	}
	if loadsInLoop {
		add(0, gpu.MaxRegistersPerThread)
	}
	if c.Copies() > fewCopies && profile.Registers(coarsening(c)) <= fewRegisters {
		add(0, fewRegisters)
	}
	return refined
}
