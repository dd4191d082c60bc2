package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
)

// The kinds of memory that a load may read.
const (
	globalMemory = iota
	sharedMemory
	localMemory
	genericMemory
	readOnlyMemory
	memoryKinds
)

func memoryKind(in *ptx.Instruction) int {
	switch space := in.Space(); {
	case aliasing.IsReadOnly(in):
		return readOnlyMemory
	case space == ptx.Global:
		return globalMemory
	case space == ptx.Shared:
		return sharedMemory
	case space == ptx.Local:
		return localMemory
	}
	return genericMemory
}

// memoryState numbers the contents of each kind of memory. Two loads that see the same number, of which one dominates
// the other, have no store, barrier or fence between them that could change what they read.
type memoryState [memoryKinds]int

// change gives the number now to whatever an instruction with those effects may change.
func (s *memoryState) change(in *ptx.Instruction, effects ptx.Effects, now int) {
	if !effects.Any(ptx.WritesMemory | ptx.Orders) {
		return
	}
	written := memoryKind(in)
	for kind := range s {
		if effects.Any(ptx.Orders) || kind != readOnlyMemory && (kind == written || kind == genericMemory || written >= genericMemory) {
			s[kind] = now
		}
	}
}

// statesOnEntry returns the state at the start of each block. A kind keeps its number across a join, or into a loop, if
// all ways there agree on it. Otherwise it gets the block's own, which is negative.
func statesOnEntry(f *ir.Func) []memoryState {
	before, after := make([]memoryState, len(f.Blocks)), make([]memoryState, len(f.Blocks))
	for round, unsettled := 0, true; unsettled; round++ {
		unsettled = round == 0
		clock := 0
		for _, b := range f.Blocks {
			own := -1 - b.ID
			for kind, number := range before[b.ID] {
				differs := func(pred *ir.Block) bool {
					return (round > 0 || pred.ID < b.ID) && after[pred.ID][kind] != after[b.Preds[0].ID][kind]
				}
				switch {
				case number == own:
				case b.ID == 0 || slices.ContainsFunc(b.Preds, differs):
					before[b.ID][kind], unsettled = own, true
				default:
					before[b.ID][kind] = after[b.Preds[0].ID][kind]
				}
			}
			after[b.ID] = before[b.ID]
			for _, in := range b.Instrs {
				clock++
				after[b.ID].change(in, f.Effects(in), clock)
			}
		}
	}
	return before
}

// reuseLoads drops each load that repeats an earlier one, such as the inner
// points of a stencil, which neighbouring copies read at different instructions.
func reuseLoads(u *unit) (changed bool) {
	f := u.f
	type loadKey struct {
		instruction string
		state       int
	}
	loads := map[loadKey]computation{}
	dominators, same, states := f.Dominators(), newAliases(f), statesOnEntry(f)
	clock := 0
	var text []byte
	// The blocks come in the order in which statesOnEntry has counted their instructions.
	for _, b := range f.Blocks {
		state := states[b.ID]
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *ptx.Instruction) bool {
			clock++
			effects := f.Effects(in)
			state.change(in, effects, clock)
			if in.Op != ptx.Ld || effects != ptx.ReadsMemory {
				return false
			}
			text = appendKey(text[:0], f, in)
			key := loadKey{string(text), state[memoryKind(in)]}
			if earlier, ok := loads[key]; ok && dominators.Contains(earlier.block, b) {
				same.results(in, earlier.in)
				u.copiesOf[earlier.in] = u.copiesOf[earlier.in].With(u.copiesOf[in])
				changed = true
				return true
			}
			loads[key] = computation{b, in}
			return false
		})
	}
	f.Replace(same.resolve)
	return changed
}
