package merge

import (
	"maps"
	"slices"
	"strconv"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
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
