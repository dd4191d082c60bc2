package features

import (
	"math"

	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// mapping is a config as numbers. For the original, every factor is 1.
type mapping struct {
	estimates.Coarsening
	untouched              bool // it is the original's
	lowering               transform.Lowering
	factor, stride, blocks [3]float64
	pack, copies           float64
	authorBlock            [3]float64
	shape                  [3]float64 // threads of a workgroup in each dimension, before packing
	warp                   [3]float64 // lanes of a warp in each dimension
}

func newMapping(c transform.Config, authorBlock kernels.Dim3) mapping {
	m := mapping{
		Coarsening: estimates.Coarsening{Regrouped: c.Workgroup != kernels.Dim3{}, Factor: c.Factor, Blocks: c.Blocks},
		untouched:  c == transform.Original, lowering: c.Lowering, pack: float64(max(c.Pack, 1)), copies: float64(c.Copies()),
	}
	lanes := float64(gpu.WarpSize)
	for d := range 3 {
		m.factor[d], m.stride[d], m.blocks[d] = float64(max(c.Factor[d], 1)), float64(max(c.Stride[d], 1)), float64(max(c.Blocks[d], 1))
		m.authorBlock[d] = float64(authorBlock[d])
		m.shape[d] = math.Ceil(m.authorBlock[d] / m.factor[d])
		if m.Regrouped {
			m.shape[d] = float64(c.Workgroup[d])
		}
		m.warp[d] = min(m.shape[d], math.Ceil(lanes))
		lanes /= m.warp[d]
	}
	return m
}

// varies reports whether the copies of one thread differ in something that depends on these ids.
func (m *mapping) varies(depends facts.Depends) bool { return depends != 0 && m.Copies(depends) > 1 }

// serial reports whether the copies run one by one under these branches.
func (m *mapping) serial(under control) bool {
	data := under.onData()
	switch m.lowering {
	case transform.Serial:
		return m.varies(data | under[boundsBranch] | under[indexBranch] | under[splitBranch] | under[smallBranch] | under[exitBranch] | under[rareBranch])
	case transform.Agree:
		return false
	case transform.Auto:
	}
	return m.varies(data)
}

// apart reports whether the copies make the accesses of a stream one by one, and so share none.
func (m *mapping) apart(s *stream) bool { return m.lowering != transform.Agree && m.varies(s.onData) }

// blockwise is for a stream whose address changes only from one original block to the next. It returns the places that
// count regrouped threads access if they span that many original threads along dimension d. For any other stream it
// returns no run.
func (m *mapping) blockwise(s *stream, d int, count, span float64) run {
	if !m.Regrouped || s.thread[d] != 0 {
		return run{}
	}
	return run{s.block[d], min(count, span/m.authorBlock[d])}
}

// across returns the places that the threads in a box access with their first copies. Along each dimension, as many
// threads as the stride are neighbours, and the next ones come after those threads' other copies.
func (m *mapping) across(s *stream, box [3]float64) places {
	var p places
	for d := range 3 {
		step, together := s.thread[d], min(m.stride[d], box[d])
		p = p.with(run{step, together}, run{step * m.stride[d] * m.factor[d], box[d] / together}, m.blockwise(s, d, box[d], box[d]))
	}
	return p
}

// withCopies adds the places that the other copies access.
func (m *mapping) withCopies(p places, s *stream) places {
	for d := range 3 {
		block := s.block[d]
		if s.kind == sharedAccess {
			block = float64(int64(scattered) << (8*d + 32)) // each merged block has shared memory of its own
		}
		p = p.with(run{s.thread[d] * m.stride[d], m.factor[d]}, run{block, m.blocks[d]},
			m.blockwise(s, d, m.factor[d], m.stride[d]*m.factor[d]))
	}
	return p
}
