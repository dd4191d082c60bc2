package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
	"github.com/coarsen/coarsen/transform/internal/ranges"
)

const (
	// maxRegionSize bounds the instructions of one region, and maxGrowth those that all second versions add.
	maxRegionSize, maxGrowth = 2000, 6000
	// maxProofs bounds the parts of a loop's test.
	maxProofs = 160
	// minRounds is how many waits for memory a block outside loops must save, to be worth its test.
	minRounds = 3
)

// spareMemory gives a second version to each region in which stores hold up loads. A region is a loop or a block with no
// barrier, fence, atomic, call or warp operation. Ahead of it each thread tests the addresses that it will touch, and
// runs the region as it was if any overlap that the second version takes to be apart.
//
// In the second version, what a loop touches in every trip stays in registers (spare_memory_promote.go), and other
// stores wait until the loads behind them have been issued (spare_memory_delay.go).
func spareMemory(u *unit) bool {
	f := u.f
	if u.config.Unroll == 0 && !storesBeforeLoads(f) {
		return false
	}
	f.ShapeLoops()
	kernel, blocks := ranges.NewKernel(f, estimates.Nominal(f, u.geometry.Block)), f.Blocks
	s := &sparer{unit: u, kernel: kernel, exposure: newExposure(kernel), growth: maxGrowth, taken: map[*ir.Block]bool{}}
	s.planLoops(f.Loops(kernel.Dominators))
	for _, b := range blocks {
		if !s.taken[b] {
			s.planBlock(b)
		}
	}
	if len(s.versions) == 0 {
		f.Tidy()
		return true
	}
	u.spared = map[int]Sparing{}
	for _, v := range s.versions {
		for _, a := range v.accesses {
			u.spared[a.Line] = Sparing{InRegister: v.locationOf[a.Instruction] != nil, Together: max(v.together, 1)}
		}
		v.setApart(f)
	}
	f.RemovePhis()
	for _, v := range s.versions {
		s.write(v)
	}
	f.ToSSA()
	u.algebra.Renumbered()
	// The copies may share loads that stores had kept apart.
	reuseLoads(u)
	return true
}

// Sparing is what becomes of a load or store where no pointers overlap. The zero value leaves it as it is.
type Sparing struct {
	// InRegister says that it leaves its loop.
	InRegister bool
	// Together is the number of trips whose loads are issued ahead of their stores.
	Together int
}

// Sparing returns what variants make of the access on a line of the PTX, judging by one with the author's launch.
func (p *Plan) Sparing(line int) Sparing { return sparing.Of(p.kernel())[line] }

var sparing = analysis.Derive(func(k *analysis.Kernel) map[int]Sparing {
	if p := (*Plan)(k); len(k.Refusals()) == 0 && !p.Launches() && storesBeforeLoads(k.Graph().Func) {
		return p.body(neutral, []tier{{}}, p.originalGeometry(), "", nil).spared
	}
	return nil
})

// storesBeforeLoads reports whether a store to global memory lies in a loop, or ahead of a load in its block.
func storesBeforeLoads(f *ir.Func) bool {
	loopsFrom := len(f.Blocks)
	for _, b := range slices.Backward(f.Blocks) {
		for _, succ := range b.Succs {
			loopsFrom = min(loopsFrom, succ.ID)
		}
		loads := loopsFrom <= b.ID
		for _, in := range slices.Backward(b.Instrs) {
			if space := in.Space(); space != ptx.Global && space != ptx.Generic {
				continue
			}
			if loads = loads || in.Op == ptx.Ld && !aliasing.IsReadOnly(in); loads && in.Op == ptx.St {
				return true
			}
		}
	}
	return false
}

type sparer struct {
	*unit
	kernel   *ranges.Kernel
	exposure *exposure
	versions []*version
	// taken holds the blocks of the versions, and growth is what is left of maxGrowth.
	taken  map[*ir.Block]bool
	growth int
}

// version is the plan for the second version of a region.
type version struct {
	*aliasing.Tested
	blocks   []*ir.Block
	accesses []aliasing.Access
	// gate is the block before the region. It leads to glance, which holds the quick test worthwhile, and that to check,
	// which holds the rest.
	gate, glance, check *ir.Block
	worthwhile          ranges.Test

	promotion
	// once is the plan for one trip. If together is above 1, unrolled is that for so many trips, which runs passes times.
	once, unrolled []move
	together       int
	passes         ranges.Value
}

// newVersion returns nil if the blocks are no region, or have nothing to gain. The test's blocks belong to the function at once,
// and vanish if nothing comes to lead to them.
func (s *sparer) newVersion(blocks []*ir.Block, loop *ir.Loop) *version {
	v, size, stores := &version{blocks: blocks}, 0, false
	for _, b := range blocks {
		if size += len(b.Instrs); size > min(maxRegionSize, s.growth) {
			return nil
		}
		for _, in := range b.Instrs {
			switch effects := s.f.Effects(in); {
			case effects.Any(ptx.Orders | ptx.SyncsBlock | ptx.SyncsWarp):
				return nil
			case effects != 0 && (in.Op == ptx.Ld || in.Op == ptx.St):
				v.accesses, stores = append(v.accesses, s.access(in)), stores || in.Op == ptx.St
			}
		}
	}
	if !stores && (s.config.Unroll == 0 || loop == nil || len(blocks) > 1) {
		return nil
	}
	v.glance, v.check = s.f.NewBlock(), s.f.NewBlock()
	region := s.kernel.OfBlock(blocks[0], s.f.At(v.check))
	if loop != nil {
		region = s.kernel.OfLoop(loop, s.f.At(v.glance))
		if len(loop.Inner) == 0 {
			v.worthwhile = region.MayRepeat(1)
		}
		region.At = s.f.At(v.check)
	}
	v.Tested = aliasing.NewTested(region, v.accesses)
	return v
}

func (s *sparer) adopt(v *version) {
	s.versions = append(s.versions, v)
	for _, b := range v.blocks {
		s.taken[b] = true
		s.growth -= len(b.Instrs) * (1 + v.together)
	}
}

// planLoops takes each loop as a whole if that rids it of stores, and otherwise looks within it.
func (s *sparer) planLoops(loops []*ir.Loop) {
	for _, l := range loops {
		if v := s.planLoop(l); v != nil {
			s.adopt(v)
		} else {
			s.planLoops(l.Inner)
		}
	}
}

func (s *sparer) planLoop(l *ir.Loop) *version {
	if l.Exit() == nil {
		return nil
	}
	v := s.newVersion(l.Blocks, l)
	if v == nil || isRemainder(v) {
		return nil
	}
	s.planPromotion(v)
	gains := v.promotesStores()
	if len(l.Blocks) == 1 {
		gains = s.planTrips(v) || gains
	} else {
		gains = gains && v.leavesNoHindrance(l)
	}
	if _, proofs := v.Test(); !gains || proofs > maxProofs {
		return nil
	}
	return v
}

// isRemainder reports whether a loop seems to run the few trips that an unrolled one has left over.
func isRemainder(v *version) bool {
	const fewRepeats = 3
	trips := v.Trips(v.Loop)
	return v.Loop.Header.NoUnroll && len(v.Loop.Inner) == 0 && trips != nil && trips.Repeats.Guess < fewRepeats
}

func (s *sparer) planBlock(b *ir.Block) {
	v := s.newVersion([]*ir.Block{b}, nil)
	if v == nil {
		return
	}
	plan := s.delay(v, 1)
	v.Rely(plan.proofs...)
	if _, proofs := v.Test(); plan.saved >= minRounds && proofs <= min(maxProofs, len(v.accesses)) {
		v.once = plan.moves
		s.adopt(v)
	}
}

// setApart gives the region a gate, and takes a block's phis and branch out of it.
func (v *version) setApart(f *ir.Func) {
	if v.Loop != nil {
		v.gate = v.Loop.Entry
		return
	}
	head, body, tail := v.blocks[0], f.NewBlock(), f.NewBlock()
	tail.Cond, tail.Succs, tail.Line, tail.Skips = head.Cond, head.Succs, head.Line, head.Skips
	for _, succ := range tail.Succs {
		succ.ReplacePred(head, tail)
	}
	body.Instrs, head.Instrs, head.Skips = head.Instrs, nil, false
	head.Jump(body)
	body.Jump(tail)
	v.gate, v.blocks = head, []*ir.Block{body}
}

// write adds the second version and its test to the function, which has no phis.
func (s *sparer) write(v *version) {
	f, first := s.f, v.blocks[0]
	start, twins := f.At(f.NewBlock()), f.Twins(v.blocks)
	branch := func(from *ir.Block, test ranges.Test, to *ir.Block) {
		if from.Jump(to); test.Operand().Kind != ptx.None {
			from.Branch(test.Operand(), to, first)
		}
	}
	test, _ := v.Test()
	v.gate.Jump(v.glance)
	branch(v.glance, v.worthwhile, v.check)
	branch(v.check, test, start.B)
	start.B.Jump(twins[first])

	v.enter(s, start)
	for _, b := range v.blocks {
		at := f.At(twins[b])
		if at.B.Instrs = nil; v.once != nil {
			s.writeMoves(at, v, b, v.once, 1)
			continue
		}
		for _, in := range b.Instrs {
			s.writeInstruction(at, v, in)
		}
	}
	if v.Loop == nil {
		return
	}
	latch, end := twins[v.Loop.Latch], f.At(f.NewBlock())
	leaves := 1 - slices.Index(latch.Succs, twins[first])
	end.B.Jump(latch.Succs[leaves])
	latch.Succs[leaves] = end.B
	v.leave(s, end)
	if v.together > 1 {
		s.writeUnrolled(start, v, twins[first])
	}
}

// writeInstruction adds a copy of an instruction of the region, or what stands for it.
func (s *sparer) writeInstruction(at ir.Builder, v *version, in *ptx.Instruction) {
	if l := v.locationOf[in]; l != nil {
		l.access(s, at, in)
		return
	}
	at.Append(s.cloneAccess(in))
	for _, l := range v.watched[in] {
		l.correct(at, in)
	}
}

func (u *unit) access(in *ptx.Instruction) aliasing.Access {
	return aliasing.Access{Instruction: in, Copies: u.copiesOf[in]}
}

// cloneAccess returns a copy of an instruction that is made for the same copies.
func (u *unit) cloneAccess(in *ptx.Instruction) *ptx.Instruction {
	out := in.Clone()
	if copies := u.copiesOf[in]; copies != 0 {
		u.copiesOf[out] = copies
	}
	return out
}
