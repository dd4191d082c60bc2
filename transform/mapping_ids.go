package transform

import (
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// place is the position of a copy along each dimension: constants in interleaved
// code, and registers where a loop runs the copies one by one.
type place [3]ptx.Operand

// linear returns the copy's number.
func (m *mapping) linear(b ir.Builder, at place) ptx.Operand {
	return b.MulAdd(b.MulAdd(at[2], m.factor[1], at[1]), m.factor[0], at[0])
}

// offset returns the copy's position within the tile of original threads that a block covers.
func (m *mapping) offset(b ir.Builder, at place, d int) ptx.Operand {
	thread := b.Copy(32, ptx.ThreadID.In(d))
	if m.factor[d] == 1 {
		return thread
	}
	group, lane := b.DivMod(thread, m.stride[d])
	return b.MulAdd(group, m.stride[d]*m.factor[d], b.MulAdd(at[d], m.stride[d], lane))
}

// locate returns the original block and thread for an offset within a regrouped block's tile. The global index might
// not fit 32 bits. So it counts from the last place at which a tile and an original block start together.
func (m *mapping) locate(b ir.Builder, offset ptx.Operand, d int) (block, thread ptx.Operand) {
	num, den := m.gridRatio()
	id, tile := b.Copy(32, ptx.BlockID.In(d)), m.to[d]*m.factor[d]
	// This global index is not used here. The kernel will most likely compute it from the original ids, and simplify
	// then replaces that longer computation by this one.
	b.MulAdd(id, tile, offset)
	period, within := b.DivMod(id, num[d])
	block, thread = b.DivMod(b.MulAdd(within, tile, offset), m.from[d])
	return b.MulAdd(period, den[d], block), thread
}

// unstack returns which of the packed blocks a thread belongs to, and its z there.
func (m *mapping) unstack(b ir.Builder) (block, z ptx.Operand) {
	return b.DivMod(b.Copy(32, ptx.ThreadID.In(2)), m.from[2])
}

// threadID returns the original %tid of a copy.
func (m *mapping) threadID(b ir.Builder, at place, d int) ptx.Operand {
	thread := ptx.ThreadID.In(d)
	switch {
	case m.level == regrouped:
		_, thread = m.locate(b, m.offset(b, at, d), d)
	case m.level == threadLevel:
		thread = m.offset(b, at, d)
	case m.level == packed && d == 2:
		_, thread = m.unstack(b)
	}
	return thread
}

// blockID returns the original %ctaid of a copy.
func (m *mapping) blockID(b ir.Builder, at place, d int) ptx.Operand {
	block := b.Copy(32, ptx.BlockID.In(d))
	switch {
	case m.level == regrouped:
		block, _ = m.locate(b, m.offset(b, at, d), d)
	case m.level == blockLevel:
		block = b.MulAdd(block, m.factor[d], at[d])
	case m.level == packed && d == 0:
		block = b.MulAdd(block, m.sharedCopies(), m.sharedIndex(b, at))
	}
	return block
}

// gridSize returns the original %nctaid.
func (m *mapping) gridSize(b ir.Builder, d int) ptx.Operand {
	if m.level == threadLevel {
		return ptx.GridSize.In(d)
	}
	return originalGridSize(b, m.entry, d)
}

// originalGridSize reads the argument of a variant that holds the original %nctaid.
func originalGridSize(b ir.Builder, entry string, d int) ptx.Operand {
	return b.Value(32, ptx.Ld, ir.Mods{mod.Param, mod.U32}, ptx.Address(ptx.Symbol(gridParameter(entry, d)), 0))
}

// sharedIndex returns which clone of shared memory belongs to a copy.
func (m *mapping) sharedIndex(b ir.Builder, at place) ptx.Operand {
	if m.level == packed {
		block, _ := m.unstack(b)
		return block
	}
	return m.linear(b, at)
}

// inGrid returns whether the original blocks that block gives lie in the
// original grid. The mapping must be partial.
func (m *mapping) inGrid(b ir.Builder, block func(d int) ptx.Operand) (inside ptx.Operand) {
	_, den := m.gridRatio()
	for d := range 3 {
		if den[d] > 1 {
			inside = b.And(inside, b.Compare(mod.Lt, block(d), m.gridSize(b, d)))
		}
	}
	return inside
}

// exists returns whether a copy is a thread of the original launch.
func (m *mapping) exists(b ir.Builder, at place) ptx.Operand {
	if !m.partial() {
		return b.Constant(1, 1)
	}
	return m.inGrid(b, func(d int) ptx.Operand { return m.blockID(b, at, d) })
}

// startsInGrid returns whether the regrouped block with that id holds any thread of the original launch.
func (m *mapping) startsInGrid(b ir.Builder, id ptx.Operand, d int) ptx.Operand {
	wide := func(x ptx.Operand, factor uint32) ptx.Operand {
		return b.Value(64, ptx.Mul, ir.Mods{mod.Wide, mod.U32}, x, ptx.Int(int64(factor)))
	}
	return b.Value(1, ptx.Setp, ir.Mods{mod.Lt, mod.U64}, wide(id, m.to[d]*m.factor[d]), wide(m.gridSize(b, d), m.from[d]))
}

// whole returns whether every copy of every thread in the block exists.
func (m *mapping) whole(b ir.Builder) ptx.Operand {
	return m.inGrid(b, func(d int) ptx.Operand {
		if m.level == regrouped {
			block, _ := m.locate(b, ptx.Int(int64(m.to[d]*m.factor[d]-1)), d)
			return block
		}
		var last place
		last[d] = ptx.Int(int64(m.factor[d] - 1))
		return m.blockID(b, last, d)
	})
}
