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
	// maxHoisted bounds the locations that a loop only reads and yet keeps in registers.
	maxHoisted = 16
	// maxWatched bounds the locations that one load is compared with in each trip.
	maxWatched = 2
)

// promotion is the part of a version that keeps locations in registers.
type promotion struct {
	locations  []*location
	locationOf map[*ptx.Instruction]*location
	// watched holds the loads whose addresses cannot be told beforehand, such as those of a gather, and the locations that
	// each might read.
	watched map[*ptx.Instruction][]*location
}

// location is some bytes that a loop touches through an address that is the same in all its trips.
type location struct {
	// load and store are its first, or nil. whole is either, as an access of all the copies that make any.
	load, store *ptx.Instruction
	whole       aliasing.Access
	accesses    []*ptx.Instruction
	// address and guard are as they are ahead of the loop. The guard is that of all the accesses, if they have the same.
	address, guard ptx.Operand
	// sure says that the loop touches it if the guard and reached hold, so that it may be loaded beforehand.
	// surelyStored says that it is then stored, too.
	sure, surelyStored bool
	reached            ranges.Test
	// hidden says that what is stored must be hidden from ptxas.
	hidden bool

	// words hold its elements. It is held once they do, and dirty once they differ from memory.
	words       []ptx.Reg
	held, dirty ptx.Reg
}

// planPromotion finds the locations that nothing else in the loop touches.
func (s *sparer) planPromotion(v *version) {
	v.locationOf, v.watched = map[*ptx.Instruction]*location{}, map[*ptx.Instruction][]*location{}
	hoisted := 0
	for _, l := range s.findLocations(v) {
		if l.store == nil && (!l.sure || hoisted == maxHoisted) {
			continue
		}
		proofs, watchers, ok := v.isolate(l)
		if !ok {
			continue
		}
		v.Rely(append(proofs, l.reached)...)
		v.locations = append(v.locations, l)
		for _, in := range l.accesses {
			v.locationOf[in] = l
		}
		for _, load := range watchers {
			v.watched[load] = append(v.watched[load], l)
		}
		if l.store == nil {
			hoisted++
		}
		for _, load := range slices.Concat(l.accesses, watchers) {
			l.hidden = l.hidden || load.Op == ptx.Ld && slices.ContainsFunc(l.accesses, func(store *ptx.Instruction) bool {
				return store.Op == ptx.St && s.exposure.hides(store, load)
			})
		}
	}
}

func (s *sparer) findLocations(v *version) (all []*location) {
	blockOf := map[*ptx.Instruction]*ir.Block{}
	for _, b := range v.blocks {
		for _, in := range b.Instrs {
			blockOf[in] = b
		}
	}
	for _, a := range v.accesses {
		in := a.Instruction
		base, fixed := v.Fixed(in.Address().Elems[0])
		if !fixed || !v.IsTold(a) || !isTransferable(s.f, in) || aliasing.IsReadOnly(in) {
			continue
		}
		at := slices.IndexFunc(all, func(l *location) bool {
			return aliasing.ByOffsets(l.whole.Instruction, in) == aliasing.Same && l.whole.VectorLength() == in.VectorLength()
		})
		if at < 0 {
			at, all = len(all), append(all, &location{whole: a, address: ptx.Address(base, in.Address().Value)})
		}
		l := all[at]
		l.accesses, l.whole.Copies = append(l.accesses, in), l.whole.Copies.With(a.Copies)
		if in.Op == ptx.Ld && l.load == nil {
			l.load = in
		} else if in.Op == ptx.St && l.store == nil {
			l.store = in
		}
	}
	for _, l := range all {
		if guard, fixed := v.Fixed(l.whole.Guard); fixed && !slices.ContainsFunc(l.accesses, func(in *ptx.Instruction) bool { return !sameGuard(in, l.whole.Instruction) }) {
			l.guard = guard
		}
		for _, op := range []ptx.Opcode{ptx.St, ptx.Ld} {
			var blocks []*ir.Block
			for _, in := range l.accesses {
				if in.Op == op && l.ownGuard(in).Kind == ptx.None {
					blocks = append(blocks, blockOf[in])
				}
			}
			if l.reached, l.sure = v.Reaches(slices.Compact(blocks)); l.sure {
				l.surelyStored = op == ptx.St
				break
			}
		}
	}
	return all
}

// isolate returns what proves that nothing else hinders a location, and the loads that must watch it instead.
func (v *version) isolate(l *location) (proofs []ranges.Test, watchers []*ptx.Instruction, ok bool) {
	for _, a := range v.accesses {
		if a.Op == ptx.Ld && l.store == nil || slices.Contains(l.accesses, a.Instruction) {
			continue
		}
		if proof, apart := v.Ever(a, l.whole); apart {
			proofs = append(proofs, proof)
			continue
		}
		// Accesses are aligned, so two of one size are the same or apart.
		if a.Op != ptx.Ld || v.IsTold(a) || !l.sure || !isTransferable(v.Func, a.Instruction) || len(v.watched[a.Instruction]) == maxWatched ||
			!a.Address().Elems[0].IsReg() || !l.address.Elems[0].IsReg() || a.Space() != l.whole.Space() ||
			a.AccessBytes() != l.whole.AccessBytes() || a.VectorLength() != l.whole.VectorLength() {
			return nil, nil, false
		}
		watchers = append(watchers, a.Instruction)
	}
	return proofs, watchers, true
}

func (p *promotion) promotesStores() bool {
	return slices.ContainsFunc(p.locations, func(l *location) bool { return l.store != nil })
}

// leavesNoHindrance reports whether the stores that are left in a loop of several blocks may stay where they are. One in
// an inner loop is better served by a version of that. And ptxas might now forward one to a load through the same base,
// and so come to know what exposure is there to hide.
func (v *version) leavesNoHindrance(l *ir.Loop) bool {
	for _, b := range l.Blocks {
		for _, in := range b.Instrs {
			reread := func(a aliasing.Access) bool {
				return a.Op == ptx.Ld && v.locationOf[a.Instruction] == nil && aliasing.SharesBase(a.Instruction, in)
			}
			inner := func(inner *ir.Loop) bool { return inner.Contains(b) }
			if in.Op == ptx.St && v.locationOf[in] == nil && (slices.ContainsFunc(l.Inner, inner) || slices.ContainsFunc(v.accesses, reread)) {
				return false
			}
		}
	}
	return true
}

// ownGuard returns an access's guard, unless that is the location's.
func (l *location) ownGuard(in *ptx.Instruction) ptx.Operand {
	if l.guard.Kind != ptx.None {
		return ptx.Operand{}
	}
	return in.Guard
}

// transfer returns a load into some words or a store from them, which moves the bits as they are.
func (l *location) transfer(s *sparer, op ptx.Opcode, guard ptx.Operand, words []ptx.Reg) *ptx.Instruction {
	like := l.whole.Instruction
	if op == ptx.St {
		like = l.store
	} else if l.load != nil {
		like = l.load
	}
	mods := slices.DeleteFunc(slices.Clone(like.Mods), func(m mod.Modifier) bool {
		_, isSpace := ptx.SpaceNamed(m.String())
		return ptx.TypeOf(m) != "" || like.Op != op && !isSpace && m != mod.V2 && m != mod.V4 && m != mod.V8
	})
	data := ptx.R(words[0])
	if like.VectorLength() > 1 {
		data = ptx.Vector()
		for _, word := range words {
			data.Elems = append(data.Elems, ptx.R(word))
		}
	}
	args := []ptx.Operand{data, l.address.Clone()}
	if op == ptx.St {
		slices.Reverse(args)
	}
	out := ptx.NewInstruction(op, append(mods, ir.Untyped(uint8(like.Type().Bits()))), args...)
	out.Guard, out.Line, out.Loc = guard, like.Line, like.Loc
	s.copiesOf[out] = l.whole.Copies
	return out
}

func (l *location) newWords(f *ir.Func) []ptx.Reg {
	words := make([]ptx.Reg, l.whole.VectorLength())
	for i := range words {
		words[i] = f.NewReg(wordWidth(l.whole.Instruction))
	}
	return words
}

// enter loads the locations that are sure to be touched. A load that nothing reads will go.
func (p *promotion) enter(s *sparer, at ir.Builder) {
	for _, l := range p.locations {
		l.words, l.held, l.dirty = l.newWords(at.F), at.Constant(1, 0).Reg, at.Constant(1, 0).Reg
		if l.surelyStored {
			at.Move(l.dirty, ptx.Int(1))
		}
		if l.sure {
			at.Append(l.transfer(s, ptx.Ld, l.guard, l.words))
			continue
		}
		for _, word := range l.words {
			at.Move(word, ptx.Int(0))
		}
	}
}

// leave stores those that have changed.
func (v *version) leave(s *sparer, at ir.Builder) {
	if s.tier.assumesAlignment {
		v.untie(at)
	}
	for _, l := range v.locations {
		if l.store != nil {
			at.Append(l.transfer(s, ptx.St, at.And(l.guard, ptx.R(l.dirty)), l.words))
		}
	}
}

// untie hides the stored values from the code behind the loop. A vector store there needs neighbouring registers, and
// ptxas would copy the values into those in every trip.
func (v *version) untie(at ir.Builder) {
	var stored []ptx.Reg
	for _, l := range v.locations {
		if l.store == nil {
			continue
		}
		stored = append(stored, l.words...)
		for _, in := range l.accesses {
			if data := in.Args[1]; in.Op == ptx.St && data.IsReg() && v.Loop.Contains(v.Defs[data.Reg].Block) && !slices.Contains(stored, data.Reg) {
				stored = append(stored, data.Reg)
			}
		}
	}
	for _, in := range v.Loop.Latch.Instrs {
		if in.Op == ptx.Mov && in.Args[0].IsReg() && in.Args[1].IsReg() && slices.Contains(stored, in.Args[1].Reg) {
			stored = append(stored, in.Args[0].Reg)
		}
	}
	for _, r := range stored {
		at.Move(r, ptx.R(hidden(at, r)))
	}
}

// access adds what stands for one of the location's loads or stores.
func (l *location) access(s *sparer, at ir.Builder, in *ptx.Instruction) {
	runs := l.ownGuard(in)
	raise := func(flag ptx.Reg) {
		if runs.Kind == ptx.None {
			at.Move(flag, ptx.Int(1))
		} else {
			at.Move(flag, at.Or(ptx.R(flag), runs))
		}
	}
	if in.Op == ptx.St {
		l.set(at, runs, storedWords(at, in, l.hidden))
		raise(l.dirty)
		raise(l.held)
		return
	}
	if !l.sure {
		first, loaded := at.And(runs, ptx.R(l.held).Not()), l.newWords(at.F)
		at.Append(l.transfer(s, ptx.Ld, at.And(l.guard, first), loaded))
		l.set(at, first, loaded)
		raise(l.held)
	}
	setResults(at, in, l.words)
}

// set gives the words new values where a predicate holds. One of kind None always does.
func (l *location) set(at ir.Builder, where ptx.Operand, values []ptx.Reg) {
	for i, value := range values {
		if where.Kind != ptx.None {
			value = at.Select(where, value, l.words[i]).Reg
		}
		at.Move(l.words[i], ptx.R(value))
	}
}

// correct follows a load that watches the location. If that was read, and memory is behind, it gets what the words hold.
func (l *location) correct(at ir.Builder, load *ptx.Instruction) {
	address := load.Address()
	target := at.Value(64, ptx.Add, ir.Mods{mod.S64}, l.address.Elems[0], ptx.Int(l.address.Value-address.Value))
	hit := at.And(at.Value(1, ptx.Setp, ir.Mods{mod.Eq, mod.U64}, address.Elems[0], target), l.guard)
	instead := load.Clone()
	var pairs [][2]ptx.Reg
	instead.Defs(func(o *ptx.Operand) {
		pairs = append(pairs, [2]ptx.Reg{o.Reg, at.F.NewReg(at.F.Widths[o.Reg])})
		o.Reg = pairs[len(pairs)-1][1]
	})
	setResults(at, instead, l.words)
	for _, pair := range pairs {
		at.Move(pair[0], at.Select(hit, pair[1], pair[0]))
	}
}
