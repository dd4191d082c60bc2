package merge

import (
	"maps"
	"slices"
	"strconv"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/transform/internal/batching"
)

// slotsName is a shared variable with two slots, each of a stage's arguments and then its number. A trip reads one, and
// writes the other for the next trip. So one barrier between them is enough.
const slotsName = "$F_1"

// tripsPerFence is how long a trip may go on reading from its cache what another grid, or the host, has changed meanwhile.
const tripsPerFence = 64

// Loop makes f, a clone of the chain's first stage, run each tail launch of one block like its own as a trip of a loop.
// Any other is made as it was, and is then the last thing that the grid does. A grid of several blocks runs the kernel
// as it was. It takes f out of SSA form.
func Loop(c nest.Chain, f *ir.Func) {
	f.RemovePhis()
	f.CallParams = maps.Clone(f.CallParams)
	slots := &ptx.Variable{Name: slotsName, Space: ptx.Shared, Type: ptx.B8, Align: batching.Align, Dims: []int{2 * c.SlotBytes()}}
	f.Variables = append(slices.Clip(f.Variables), slots)
	choose := prepend(f)
	asItWas, start := choose.B.Succs[0], f.At(f.NewBlock())
	var alone ptx.Operand
	for d := range 3 {
		alone = choose.And(alone, choose.Compare(mod.Eq, choose.Copy(32, ptx.GridSize.In(d)), ptx.Int(1)))
	}
	choose.B.Branch(alone, start.B, asItWas)

	own, trips := start.Copy(32, ptx.Symbol(slotsName)), start.Constant(32, 0)
	next := start.MulAdd(own, 1, ptx.Int(int64(c.SlotBytes())))
	only(&start, start.Compare(mod.Eq, flatThread(start, c.Stages[0].Shape().Block), ptx.Int(0)), func(at ir.Builder) {
		copyParameters(at, c.Stages[0].Source().Entry().Params, own)
	})
	start.Do(ptx.Barrier, ir.Mods{mod.Sync}, ptx.Int(0))

	launched, end := ptx.R(f.NewReg(32)), f.At(f.NewBlock())
	var firsts []*ir.Block
	for i, m := range c.Stages {
		t := asTrip(c, m)
		if i > 0 {
			(&parent{f: f}).adopt(t.f, "$K_"+strconv.Itoa(i))
		}
		shift, enter, leave := ptx.Reg(len(f.Widths)), f.At(f.NewBlock()), f.At(t.last)
		enter.B.Jump(f.Absorb(t.f))
		enter.Move(t.own.Reg+shift, own)
		enter.Move(t.next.Reg+shift, next)
		leave.Move(launched.Reg, ptx.R(t.launched.Reg+shift))
		t.last.Jump(end.B)
		firsts = append(firsts, enter.B)
	}
	start.B.Jump(firsts[0])

	fence(&end, c, trips)
	again := f.At(f.NewBlock())
	end.B.Branch(end.Value(1, ptx.Barrier, ir.Mods{mod.Red, mod.Or, mod.Pred}, ptx.Int(0), end.Compare(mod.Ne, launched, ptx.Int(0))), again.B, f.NewBlock())
	read := again.Copy(32, own)
	again.Move(own.Reg, next)
	again.Move(next.Reg, read)
	for i, first := range firsts[1:] {
		stage, otherwise := again.Value(32, ptx.Ld, ir.Mods{mod.Shared, mod.U32}, stageIn(c, own)), f.NewBlock()
		again.B.Branch(again.Compare(mod.Eq, stage, ptx.Int(int64(1+i))), first, otherwise)
		again.B = otherwise
	}
	again.B.Jump(firsts[0])
	f.Tidy()
}

func stageIn(c nest.Chain, slot ptx.Operand) ptx.Operand {
	return ptx.Address(slot, int64(c.SlotBytes()-4))
}

// trip is the code of a stage. It is given the addresses of the two slots, and says whether a thread has filled the next.
type trip struct {
	f                   *ir.Func
	own, next, launched ptx.Operand
	// last is empty, and every thread comes to it.
	last *ir.Block
}

func asTrip(c nest.Chain, m *nest.Member) trip {
	f := m.Graph().Clone()
	var opens, starts []*ptx.Instruction
	for _, s := range m.Sites {
		opens, starts = append(opens, s.Open.In(f)), append(starts, s.Start.In(f))
	}
	f.RemovePhis()
	t := trip{f: f, own: ptx.R(f.NewReg(32)), next: ptx.R(f.NewReg(32)), launched: prepend(f).Constant(32, 0)}
	t.readArguments(m.Source().Entry().Params)
	for i, s := range m.Sites {
		if s.Child == nil {
			continue
		}
		var isTrip ptx.Operand
		bypass(f, opens[i], func(at ir.Builder) ptx.Operand { isTrip = launchesItself(at, m, s); return isTrip }, func(at ir.Builder) ptx.Operand {
			return at.Value(64, ptx.Cvta, ir.Mods{mod.Shared, mod.U64}, widened(at, t.next))
		})
		bypass(f, starts[i], func(ir.Builder) ptx.Operand { return isTrip }, func(at ir.Builder) ptx.Operand {
			if len(c.Stages) > 1 {
				at.Do(ptx.St, ir.Mods{mod.Shared, mod.U32}, stageIn(c, t.next), at.Constant(32, int64(slices.Index(c.Stages, s.Child))))
			}
			at.Move(t.launched.Reg, ptx.Int(1))
			return at.Constant(32, 0)
		})
	}
	exits := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ir.Block) bool { return len(b.Succs) > 0 })
	t.last = f.NewBlock()
	for _, exit := range exits {
		exit.Jump(t.last)
	}
	if m.MayEndApart() {
		t.standBy()
	}
	return t
}

// standBy makes the threads that have ended take part in the barriers of the others, until none is at work.
func (t *trip) standBy() {
	anyAtWork := func(at ir.Builder, own int64) ptx.Operand {
		return at.Value(1, ptx.Barrier, ir.Mods{mod.Red, mod.Or, mod.Pred}, ptx.Int(0), at.Constant(1, own))
	}
	for _, b := range t.f.Blocks {
		old, at := b.Instrs, t.f.At(b)
		b.Instrs = nil
		for _, in := range old {
			if in.Class() == ptx.BlockBarrier {
				anyAtWork(at, 1)
			} else {
				at.Append(in)
			}
		}
	}
	waiting := t.last
	t.last = t.f.NewBlock()
	waiting.Branch(anyAtWork(t.f.At(waiting), 0), waiting, t.last)
}

func widened(at ir.Builder, x ptx.Operand) ptx.Operand {
	return at.Value(64, ptx.Cvt, ir.Mods{mod.U64, mod.U32}, x)
}

// readArguments makes the trip take its arguments from its slot, and read memory as an earlier trip has left it.
func (t trip) readArguments(params []*ptx.Variable) {
	arguments := argumentsIn(ptx.Shared, slotsName, 0, params)
	for _, b := range t.f.Blocks {
		old, at := b.Instrs, t.f.At(b)
		b.Instrs = nil
		for _, in := range old {
			if in.StartsDependents() {
				continue // it would speak for all later trips
			}
			arguments.replaceIn(t.f, in)
			if address := in.Address(); address != nil && address.Elems[0].Name == slotsName {
				*address = ptx.Address(t.own, address.Value)
			}
			in.Inputs(func(o *ptx.Operand) {
				if o.Kind == ptx.SymbolOperand && o.Name == slotsName {
					if *o = at.MulAdd(t.own, 1, ptx.Int(o.Value)); in.Type().Bits() == 64 {
						*o = widened(at, *o)
					}
				}
			})
			in.Mods = slices.DeleteFunc(slices.Clone(in.Mods), func(m mod.Modifier) bool { return m == mod.NC })
			at.Append(in)
		}
	}
}

// launchesItself tests whether a launch is of one block of the member's shape, with the shared memory that it needs.
// It returns no operand if that always holds.
func launchesItself(at ir.Builder, m *nest.Member, s *nest.Site) (holds ptx.Operand) {
	equal := func(a, b ptx.Operand) {
		if b.IsReg() || !a.IsInt(b.Value) {
			holds = at.And(holds, at.Compare(mod.Eq, at.Copy(32, a), b))
		}
	}
	for d, size := range m.Shape().Block {
		equal(s.Grid[d], ptx.Int(1))
		equal(s.Block[d], ptx.Int(int64(size)))
	}
	if !s.Shared.IsInt(0) || s.Child.Needs().DynamicAlign > 0 || s.Child.Calls().Find(readsSharedSize) != nil {
		equal(s.Shared, at.Copy(32, ptx.DynamicSharedSize.Operand()))
	}
	if !s.Shared.IsInt(0) {
		// CUDA refuses a launch with more.
		holds = at.And(holds, at.Compare(mod.Ls, at.Copy(32, s.Shared), ptx.Int(int64(gpu.DefaultSharedBytes-s.Child.Needs().StaticShared))))
	}
	return holds
}

func readsSharedSize(in *ptx.Instruction) (reads bool) {
	in.Inputs(func(o *ptx.Operand) { reads = reads || o.Is(ptx.DynamicSharedSize) })
	return reads
}

// bypass makes a call only where a condition fails, and never if there is none. Elsewhere, instead gives what stands for the result.
func bypass(f *ir.Func, call *ptx.Instruction, condition, instead func(ir.Builder) ptx.Operand) {
	b := f.Blocks[slices.IndexFunc(f.Blocks, func(b *ir.Block) bool { return slices.Contains(b.Instrs, call) })]
	first, end := facts.CallSpan(f, b, slices.Index(b.Instrs, call))
	span, made, passed, rest := slices.Clone(b.Instrs[first:end]), f.At(f.NewBlock()), f.At(f.NewBlock()), f.At(f.NewBlock())
	later := slices.Clone(b.Instrs[end:])
	rest.B.Cond, rest.B.Succs, b.Instrs = b.Cond, b.Succs, b.Instrs[:first]
	others, result := f.At(b), instead(passed)
	for _, in := range span {
		if in != call && !f.PassesCallParam(in) {
			others.Append(in)
			continue
		}
		if made.Append(in); in == call {
			others = rest
		} else if in.Op == ptx.Ld {
			passed.Move(in.Args[0].Reg, result)
		}
	}
	rest.B.Instrs = append(rest.B.Instrs, later...)
	if holds := condition(f.At(b)); holds.Kind == ptx.None {
		b.Jump(passed.B)
	} else {
		b.Branch(holds, passed.B, made.B)
	}
	passed.B.Jump(rest.B)
	made.B.Jump(rest.B)
}

// only writes code that runs where a condition holds, and leaves the builder after it.
func only(at *ir.Builder, condition ptx.Operand, write func(ir.Builder)) {
	then, after := at.F.At(at.F.NewBlock()), at.F.NewBlock()
	write(then)
	at.B.Branch(condition, then.B, after)
	then.B.Jump(after)
	at.B = after
}

func flatThread(at ir.Builder, block [3]uint32) ptx.Operand {
	id := func(d int) ptx.Operand { return at.Copy(32, ptx.ThreadID.In(d)) }
	return at.MulAdd(at.MulAdd(id(2), block[1], id(1)), block[0], id(0))
}

// copyParameters gives the first trip its arguments.
func copyParameters(at ir.Builder, params []*ptx.Variable, slot ptx.Operand) {
	offsets, _ := ptx.Offsets(params)
	for i, v := range params {
		step := min(v.Alignment(), 8)
		for v.Size()%step != 0 {
			step /= 2
		}
		kind, width := ir.Untyped(uint8(8*step)), uint8(max(8*step, 16))
		for offset := 0; offset < v.Size(); offset += step {
			value := at.Value(width, ptx.Ld, ir.Mods{mod.Param, kind}, ptx.Address(ptx.Symbol(v.Name), int64(offset)))
			at.Do(ptx.St, ir.Mods{mod.Shared, kind}, ptx.Address(slot, int64(offsets[i]+offset)), value)
		}
	}
}

// fence orders a trip's accesses against those of other grids, as the end of its grid would. That matters at once only
// if it may be talking to any.
func fence(at *ir.Builder, c nest.Chain, trips ptx.Operand) {
	scope := mod.GL
	if slices.ContainsFunc(c.Stages, mayTellTheHost) {
		scope = mod.Sys
	}
	membar := func(at ir.Builder) { at.Do(ptx.Membar, ir.Mods{scope}) }
	if slices.ContainsFunc(c.Stages, (*nest.Member).Signals) {
		membar(*at)
		return
	}
	at.Do(ptx.Add, ir.Mods{mod.U32}, trips, trips, ptx.Int(1))
	only(at, at.Compare(mod.Eq, at.Value(32, ptx.And, ir.Mods{mod.B32}, trips, ptx.Int(tripsPerFence-1)), ptx.Int(0)), membar)
}

func mayTellTheHost(m *nest.Member) bool {
	return m.Calls().Find(func(in *ptx.Instruction) bool { return in.HasAny(mod.Volatile, mod.Sys) && in.Space() != ptx.Shared }) != nil
}
