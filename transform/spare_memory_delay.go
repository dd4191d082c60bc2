package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
	"github.com/coarsen/coarsen/transform/internal/ranges"
)

const (
	// maxWaiting bounds the 32-bit words of the stores that wait, and of the loads of the trips that run together.
	maxWaiting = 32
	// maxTogether bounds those trips, and maxTogetherSize their instructions.
	maxTogether, maxTogetherSize = 8, 600
	// minRepeats is what a loop must make in a nominal launch, to seem long.
	minRepeats = 32
	// lookBack is how many accesses are searched for the value of a load.
	lookBack = 96
)

// move is the plan for one access of a block, in one of the trips that run together.
type move struct {
	aliasing.Access
	trip int64
	// source, if not nil, is an earlier access that has a load's value. hidden says that ptxas must not see it pass.
	source *move
	hidden bool
	// released holds the waiting stores that are made just before this access.
	released []*move
	// overwritten says that a store need not be made.
	overwritten bool
}

// delays is the plan for some trips of a block.
type delays struct {
	moves  []move
	proofs []ranges.Test
	// saved counts the times that a load would have had to wait for a store, and now does not.
	saved int
}

// planTrips plans what promotion leaves of a loop of one block, and reports whether that gains.
func (s *sparer) planTrips(v *version) bool {
	once, trips := s.delay(v, 1), v.Trips(v.Loop)
	v.once = once.moves
	v.Rely(once.proofs...)
	if trips == nil || v.Loop.Header.NoUnroll {
		return once.saved > 0
	}
	together := s.together(v, trips)
	if together < 2 {
		return once.saved > 0
	}
	unrolled := s.delay(v, together)
	if s.config.Unroll == 0 && unrolled.saved <= together*once.saved {
		return once.saved > 0
	}
	// At least one trip is left to the loop that follows.
	v.together, v.unrolled, v.passes = together, unrolled.moves, v.Div(trips.Repeats, ranges.Int(int64(together)))
	v.Rely(append(unrolled.proofs, trips.Valid)...)
	return true
}

// together returns how many trips are to run together. Unless the config says, that is left to ptxas where no store is in
// its way, and a loop that seems short is spared the registers.
func (s *sparer) together(v *version, trips *ranges.Trips) int {
	size := max(len(v.blocks[0].Instrs), 1)
	if s.config.Unroll != 0 {
		return min(int(s.config.Unroll), min(maxRegionSize, s.growth)/size)
	}
	words, stores := 0, false
	for _, m := range v.once {
		if stores = stores || m.Op == ptx.St; m.Op == ptx.Ld && m.source == nil {
			words += wordsOf(m.Instruction)
		}
	}
	if !stores || trips.Repeats.Guess < minRepeats {
		return 1
	}
	together := maxTogether
	for together*words > maxWaiting || together*size > min(maxTogetherSize, s.growth) {
		together /= 2
	}
	return together
}

func wordsOf(in *ptx.Instruction) int { return in.VectorLength() * max(in.Type().Bytes()/4, 1) }

// delay lets each store wait until a load might read it, too many wait, or the block ends. Stores keep their order.
// A load takes the value of an earlier access to its bytes, and a store that waits gives way to a later one.
func (s *sparer) delay(v *version, trips int) delays {
	d := &delayer{sparer: s, version: v}
	for trip := range int64(trips) {
		for _, a := range v.accesses {
			if v.locationOf[a.Instruction] == nil {
				d.moves = append(d.moves, move{Access: a, trip: trip})
			}
		}
	}
	for i := range d.moves {
		if m := &d.moves[i]; m.Op == ptx.St {
			d.store(m)
		} else if !d.forward(m, d.moves[max(i-lookBack, 0):i]) {
			d.load(m)
		}
	}
	return d.delays
}

type delayer struct {
	*sparer
	version *version
	delays
	waiting []*move
	// fresh says that a store has begun to wait since the last load.
	fresh bool
}

// relation relates an access to an earlier one.
func (d *delayer) relation(m, earlier *move) (aliasing.Relation, ranges.Test) {
	if (m.Op == ptx.St || earlier.Op == ptx.St) && aliasing.Independent(m.Access, earlier.Access) {
		return aliasing.Apart, ranges.Test{}
	}
	return d.version.At(m.Access, earlier.Access, m.trip-earlier.trip)
}

// stands reports whether an access has all the elements of another, whenever that runs.
func (d *delayer) stands(m, other *move) bool {
	_, fixed := d.version.Fixed(m.Guard)
	return m.VectorLength() == other.VectorLength() && isTransferable(d.f, m.Instruction) && isTransferable(d.f, other.Instruction) &&
		m.Copies.Covers(other.Copies) && (!m.Guarded() || sameGuard(m.Instruction, other.Instruction) && (fixed || m.trip == other.trip))
}

func (d *delayer) store(m *move) {
	words := wordsOf(m.Instruction)
	d.waiting = slices.DeleteFunc(d.waiting, func(earlier *move) bool {
		if aliasing.SharesBase(m.Instruction, earlier.Instruction) && d.stands(m, earlier) {
			if relation, proof := d.relation(m, earlier); relation == aliasing.Same {
				earlier.overwritten, d.proofs = true, append(d.proofs, proof)
				return true
			}
		}
		words += wordsOf(earlier.Instruction)
		return false
	})
	if words > maxWaiting {
		m.released, d.waiting = d.waiting, nil
	}
	d.waiting, d.fresh = append(d.waiting, m), true
}

// forward looks for a load's value among the accesses before it.
func (d *delayer) forward(m *move, before []move) bool {
	var proofs []ranges.Test
	for i := range slices.Backward(before) {
		earlier := &before[i]
		if earlier.Op == ptx.Ld && !earlier.Copies.Covers(m.Copies) {
			continue
		}
		// Memory is behind for a location in registers, so a load that watches one is a source for no other.
		switch relation, proof := d.relation(m, earlier); {
		case relation == aliasing.Same && d.stands(earlier, m) && len(d.version.watched[m.Instruction])+len(d.version.watched[earlier.Instruction]) == 0:
			m.source, m.hidden = earlier, earlier.Op == ptx.St && d.exposure.hides(earlier.Instruction, m.Instruction)
			if earlier.source != nil {
				// The value has passed a store already.
				m.hidden = d.exposure.feedsApproximation(m.Instruction)
			}
			d.proofs = append(append(d.proofs, proofs...), proof)
			return true
		case earlier.Op == ptx.Ld:
		case relation == aliasing.Apart:
			proofs = append(proofs, proof)
		default:
			return false
		}
	}
	return false
}

// load releases the last store that a load might read, and those before it.
func (d *delayer) load(m *move) {
	passes := false
	for i, store := range slices.Backward(d.waiting) {
		relation, proof := d.relation(m, store)
		if relation != aliasing.Apart {
			m.released, d.waiting = slices.Clone(d.waiting[:i+1]), d.waiting[i+1:]
			break
		}
		// ptxas needs no help to move a load past a store to other memory.
		passes = passes || m.Space().MayAlias(store.Space()) && !aliasing.IsReadOnly(m.Instruction) && aliasing.ByOffsets(m.Instruction, store.Instruction) != aliasing.Apart
		d.proofs = append(d.proofs, proof)
	}
	if d.fresh && passes && m.released == nil {
		d.saved++
	}
	d.fresh = d.fresh && !passes && m.released == nil
}

// writeMoves adds that many trips of a block, as planned.
func (s *sparer) writeMoves(at ir.Builder, v *version, b *ir.Block, moves []move, trips int) {
	// A later trip writes the same registers, so what is needed later gets its own.
	words, stores := map[*move][]ptx.Reg{}, map[*move]*ptx.Instruction{}
	release := func(m *move) {
		if stores[m] != nil && !m.overwritten {
			at.Append(stores[m])
			stores[m] = nil
		}
	}
	next := 0
	for _, in := range slices.Repeat(b.Instrs, trips) {
		if next == len(moves) || moves[next].Instruction != in {
			s.writeInstruction(at, v, in)
			continue
		}
		m := &moves[next]
		next++
		for _, store := range m.released {
			release(store)
		}
		switch {
		case m.Op == ptx.St:
			stores[m] = s.cloneAccess(in)
			stores[m].Uses(func(o *ptx.Operand) { o.Reg = at.Copy(at.F.Widths[o.Reg], ptx.R(o.Reg)).Reg })
		case m.source == nil:
			s.writeInstruction(at, v, in)
		default:
			values := slices.Clone(words[m.source])
			for i := 0; m.hidden && i < len(values); i++ {
				values[i] = hidden(at, values[i])
			}
			setResults(at, in, values)
		}
		if isTransferable(at.F, in) {
			words[m] = storedWords(at, in, false)
		}
	}
	for i := range moves {
		release(&moves[i])
	}
}

// writeUnrolled puts a loop whose trips run together between the end of a block and the plain loop.
func (s *sparer) writeUnrolled(start ir.Builder, v *version, plain *ir.Block) {
	at, left := s.f.At(s.f.NewBlock()), s.f.NewReg(32)
	start.Do(ptx.Cvt, ir.Mods{mod.U32, mod.U64}, ptx.R(left), start.Copy(64, v.passes.Operand()))
	start.B.Branch(start.Compare(mod.Ne, ptx.R(left), ptx.Int(0)), at.B, plain)
	s.writeMoves(at, v, v.blocks[0], v.unrolled, v.together)
	at.Move(left, at.MulAdd(ptx.R(left), 1, ptx.Int(-1)))
	at.B.Branch(at.Compare(mod.Ne, ptx.R(left), ptx.Int(0)), at.B, plain)
	at.B.NoUnroll, plain.NoUnroll = true, true
}
