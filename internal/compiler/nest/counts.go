package nest

import "github.com/coarsen/coarsen/internal/compiler/ir"

// A launch in a loop is taken to be made launchesInLoop times by each thread, and at least leastInLoop times in a block.
const launchesInLoop, leastInLoop = 8, 256

// launchers returns how many threads of a block may reach one of the sites, at most.
func (m *Member) launchers(sites ...*Site) int { return m.Visitors(m.blocksOf(sites)...) }

func (m *Member) blocksOf(sites []*Site) []*ir.Block {
	blocks := make([]*ir.Block, len(sites))
	for i, s := range sites {
		blocks[i] = m.Graph().Blocks[s.Start.Block]
	}
	return blocks
}

// Launches estimates how many launches a block makes at some of its sites. Soundness never rests on it.
func (m *Member) Launches(sites ...*Site) (launches int) {
	for _, s := range sites {
		threads := m.launchers(s)
		if m.Graph().Depth[s.Start.Block] > 0 {
			threads = max(threads*launchesInLoop, leastInLoop)
		}
		launches += threads
	}
	return launches
}

// LeastThreads returns the threads of the smallest grid that the member can have.
func (m *Member) LeastThreads() uint32 {
	if m.Shape().AnyBlock {
		return 1
	}
	return m.Threads()
}

// Threads returns the threads of the member's block, or of the largest if it has no one shape.
func (m *Member) Threads() uint32 {
	block := m.Shape().Block
	return block[0] * block[1] * block[2]
}
