package transform

import (
	"cmp"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
)

// vectorise joins scalar accesses to consecutive addresses into aligned vector
// accesses. A vector touches only bytes that the scalars touched. It stands at
// its first load or its last store, and no access that may overlap lies between.
func vectorise(u *unit) (changed bool) {
	for _, b := range u.f.Blocks {
		z := &vectoriser{u: u, block: b, before: map[int][]*ptx.Instruction{}, instead: map[int][]*ptx.Instruction{}}
		for i := range b.Instrs {
			z.visit(i)
		}
		z.closeIf(func(*run) bool { return true })
		if len(z.instead) == 0 {
			continue
		}
		var instrs []*ptx.Instruction
		for i, in := range b.Instrs {
			replacement, replaced := z.instead[i]
			if !replaced {
				replacement = []*ptx.Instruction{in}
			}
			instrs = append(append(instrs, z.before[i]...), replacement...)
		}
		b.Instrs, changed = instrs, true
	}
	return changed
}

// run is a group of like accesses through one base that may move next to each other.
type run struct {
	base  ptx.Reg
	first *ptx.Instruction
	// members holds their indices in the block.
	members []int
	// offsets and copies are those of all the members. An address of 32 bits may wrap.
	offsets map[int32]bool
	copies  aliasing.Copies
}

type vectoriser struct {
	u     *unit
	block *ir.Block
	open  []*run
	// before and instead hold the changes, by index in the block.
	before, instead map[int][]*ptx.Instruction
}

// maxOpenRuns keeps the pass linear in a block with very many bases.
const maxOpenRuns = 256

// joinable reports whether in is a plain scalar load or store that could become part of a vector.
func joinable(in *ptx.Instruction, effects ptx.Effects) bool {
	if in.Op != ptx.Ld && in.Op != ptx.St || effects.Any(ptx.Orders) || len(in.Args) != 2 || in.VectorLength() > 1 {
		return false
	}
	space, size := in.Space(), in.Type().Bytes()
	return in.Address().Elems[0].IsReg() && size >= 1 && size <= 8 && (space == ptx.Global || space == ptx.Shared || space == ptx.Generic) &&
		(in.Op == ptx.St || in.Args[0].IsReg())
}

func alike(a, b *ptx.Instruction) bool {
	return sameGuard(a, b) && a.Op == b.Op && slices.Equal(a.Mods, b.Mods)
}

// visit closes the runs that an instruction conflicts with, and then adds it to a run if it can join one.
func (z *vectoriser) visit(index int) {
	in := z.block.Instrs[index]
	effects := z.u.f.Effects(in)
	if effects.Any(ptx.ReadsMemory | ptx.WritesMemory | ptx.Orders) {
		z.closeIf(func(r *run) bool { return z.conflicts(r, in, effects) })
	}
	if !joinable(in, effects) {
		return
	}
	base := in.Address().Elems[0].Reg
	at := slices.IndexFunc(z.open, func(r *run) bool { return r.base == base && alike(r.first, in) })
	if at < 0 {
		if len(z.open) == maxOpenRuns {
			oldest := z.open[0]
			z.closeIf(func(r *run) bool { return r == oldest })
		}
		at, z.open = len(z.open), append(z.open, &run{base: base, first: in, offsets: map[int32]bool{}, copies: z.u.copiesOf[in]})
	}
	r := z.open[at]
	r.members, r.offsets[int32(in.Address().Value)], r.copies = append(r.members, index), true, r.copies.With(z.u.copiesOf[in])
}

// conflicts reports whether in keeps the run's accesses from moving past it.
// Later loads would move up past it; earlier stores would move down.
func (z *vectoriser) conflicts(r *run, in *ptx.Instruction, effects ptx.Effects) bool {
	switch {
	case effects.Any(ptx.Orders):
		return true
	case !r.first.Space().MayAlias(in.Space()):
		return false
	case r.first.Op == ptx.Ld:
		return effects.Any(ptx.WritesMemory) && !aliasing.IsReadOnly(r.first)
	case in.Op != ptx.Ld && in.Op != ptx.St:
		return true
	}
	if !aliasing.SharesBase(r.first, in) {
		return !aliasing.Independent(aliasing.Access{Instruction: r.first, Copies: r.copies}, z.u.access(in))
	}
	// Only a member that starts near it can overlap it.
	offset := in.Address().Value
	for near := offset - int64(r.first.AccessBytes()) + 1; near < offset+int64(in.AccessBytes()); near++ {
		if r.offsets[int32(near)] {
			return true
		}
	}
	return false
}

func (z *vectoriser) offset(index int) int64 { return z.block.Instrs[index].Address().Value }

// closeIf turns some of the open runs into vectors. No later access can join them.
func (z *vectoriser) closeIf(closes func(*run) bool) {
	z.open = slices.DeleteFunc(z.open, func(r *run) bool {
		if !closes(r) {
			return false
		}
		z.join(r)
		return true
	})
}

// join covers the run with the widest vectors that are aligned.
func (z *vectoriser) join(r *run) {
	if len(r.members) < 2 {
		return
	}
	members := r.members
	slices.SortStableFunc(members, func(i, j int) int { return cmp.Compare(z.offset(i), z.offset(j)) })
	members = slices.CompactFunc(members, func(i, j int) bool { return z.offset(i) == z.offset(j) })
	size, base := r.first.Type().Bytes(), z.u.algebra.Of(r.base).Poly
	for len(members) > 0 {
		count := gpu.MaxVectorBytes / size
		for ; count > 1; count /= 2 {
			if count <= len(members) && z.consecutive(members[:count], size) && z.u.algebra.Aligned(base, z.offset(members[0]), count*size) {
				break
			}
		}
		switch {
		case count == 1:
		case r.first.Op == ptx.Ld:
			z.load(members[:count])
		default:
			z.store(members[:count])
		}
		members = members[count:]
	}
}

func (z *vectoriser) consecutive(members []int, size int) bool {
	for i, member := range members {
		if z.offset(member) != z.offset(members[0])+int64(i*size) {
			return false
		}
	}
	return true
}
