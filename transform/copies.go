package transform

import (
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
)

// axes is a set of dimensions, x being bit 0.
type axes uint8

const axisSets = 8

// copies numbers the copies of one thread, x fastest. Copies that differ only along axes on which a value does not
// depend share one register for it, which is called its slot. So a value that depends on x alone has one slot for each
// position along x.
type copies struct {
	m     *mapping
	count int
	// all holds the axes that have more than one position.
	all axes
	// ids holds what differs between copies along each axis.
	ids [3]facts.Depends
	// slot holds, for each set of axes, the slot of each copy.
	slot [axisSets][]int
	// distinct holds the first copy of each slot.
	distinct [axisSets][]int
}

func newCopies(m *mapping) *copies {
	cs := &copies{m: m, count: int(m.factor.Count()), ids: [3]facts.Depends{m.axis(0), m.axis(1), m.axis(2)}}
	cs.all = cs.axes(facts.OwnThread)
	for along := range axes(axisSets) {
		for c := range cs.count {
			slot := 0
			for d := 2; d >= 0; d-- {
				if along&(1<<d) != 0 {
					slot = slot*int(m.factor[d]) + cs.position(c, d)
				}
			}
			cs.slot[along] = append(cs.slot[along], slot)
			if slot == len(cs.distinct[along]) {
				cs.distinct[along] = append(cs.distinct[along], c)
			}
		}
	}
	return cs
}

func (cs *copies) position(c, d int) int {
	for _, factor := range cs.m.factor[:d] {
		c /= int(factor)
	}
	return c % int(cs.m.factor[d])
}

func (cs *copies) place(c int) (at place) {
	for d := range at {
		at[d] = ptx.Int(int64(cs.position(c, d)))
	}
	return at
}

// axes returns along which dimensions a value with that dependence varies.
func (cs *copies) axes(depends facts.Depends) (along axes) {
	for d, ids := range cs.ids {
		if depends.On(ids) {
			along |= 1 << d
		}
	}
	return along
}

// sharing returns the copies that have c's slot.
func (cs *copies) sharing(along axes, c int) (set aliasing.Copies) {
	for other, slot := range cs.slot[along] {
		if slot == cs.slot[along][c] {
			set |= 1 << other
		}
	}
	return set
}

// leads reports whether c is the first copy of its slot.
func (cs *copies) leads(along axes, c int) bool { return cs.distinct[along][cs.slot[along][c]] == c }
