package nest

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// effect is what children do to the memory that they have in common.
type effect uint8

const (
	// commutes: they read none of it, and all update it by one kind of integer atomic. No order changes the result.
	commutes effect = iota
	// accumulates: they update it only by atomics whose results are unused, and read only what they take for constant.
	accumulates
	anyEffect
)

// effectOf returns the effect of the sites' children together.
func effectOf(sites []*Site) (worst effect) {
	var first *ptx.Instruction
	for _, s := range sites {
		if s.Child == nil || len(s.Child.Refusals()) > 0 {
			return anyEffect
		}
		g := s.Child.Graph()
		for _, in := range g.Instructions() {
			switch {
			case !g.Effects(in).Any(ptx.ReadsMemory|ptx.WritesMemory) || in.Op != ptx.Cp && slices.Contains(ownSpaces, in.Space()):
			case in.Op == ptx.Ld && in.Has(mod.NC):
				worst = accumulates
			case !combines(g, in):
				return anyEffect
			case !in.Type().IsInteger() || first != nil && !slices.Equal(in.Mods, first.Mods):
				worst = accumulates
			default:
				first = in
			}
		}
	}
	return worst
}

// ownSpaces are those that no other grid writes.
var ownSpaces = []ptx.Space{ptx.Param, ptx.Local, ptx.Shared, ptx.Const}

// combines reports whether in is an atomic that commutes with others like it, and whose result nobody reads.
func combines(g *facts.Graph, in *ptx.Instruction) bool {
	return (in.Op == ptx.Red || in.Op == ptx.Atom) && in.HasAny(mod.Add, mod.Min, mod.Max, mod.And, mod.Or, mod.Xor) && !observes(g, in)
}

// observes reports whether in reads what other threads may change at any moment, and something uses that.
func observes(g *facts.Graph, in *ptx.Instruction) (used bool) {
	if in.Effects().Any(ptx.Observes) {
		in.Defs(func(result *ptx.Operand) { used = used || g.IsRead(result.Reg) })
	}
	return used
}

// Observes reports whether the kernel may learn of what other threads do while it runs.
func Observes(g *facts.Graph) bool {
	for _, in := range g.Instructions() {
		if observes(g, in) {
			return true
		}
	}
	return false
}

// Signals reports whether the member may talk to the threads of other grids while it runs.
func (m *Member) Signals() bool {
	return m.Calls().Find(func(in *ptx.Instruction) bool {
		return in.Op != ptx.Call && in.Space() != ptx.Shared && in.Effects().Any(ptx.ReadsMemory|ptx.WritesMemory) &&
			(in.Op == ptx.Atom || in.Op == ptx.Red || in.HasAny(mod.Volatile, mod.Relaxed, mod.Acquire, mod.Release))
	}) != nil
}
