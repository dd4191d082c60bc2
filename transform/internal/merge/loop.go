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
	"github.com/coarsen/coarsen/transform/internal/batching"
)

// The shared variables of a loop. A trip reads its arguments from the first, and writes those of the next trip, and its stage, to the others.
const argumentsName, nextName, stageName = "$F_1", "$F_2", "$F_3"

// tripsPerFence is how long a trip may go on reading from its cache what another grid, or the host, has changed meanwhile.
const tripsPerFence = 64

// Loop makes f, a clone of the chain's first stage, run each tail launch of one block like its own as a trip of a loop.
// Any other is made as it was, and is then the last thing that the grid does. It takes f out of SSA form.
func Loop(c nest.Chain, f *ir.Func) {
	root := &parent{f: f}
	var firsts []*ir.Block
	var ends []*ir.Block
	for i, m := range c.Stages {
		body := f
		if i > 0 {
			body = m.Graph().Clone()
		}
		end := asTrip(c, m, body)
		if i > 0 {
			root.adopt(body, "$K_"+strconv.Itoa(i))
			f.Absorb(body)
		}
		firsts, ends = append(firsts, body.Blocks[0]), append(ends, end)
	}
	shared := func(name string, bytes int) *ptx.Variable {
		return &ptx.Variable{Name: name, Space: ptx.Shared, Type: ptx.B8, Align: batching.Align, Dims: []int{bytes}}
	}
	f.Variables = append(f.Variables, shared(argumentsName, c.SlotBytes()), shared(nextName, c.SlotBytes()), shared(stageName, 4))

	start := prepend(f)
	thread, trips := flatThread(start, c.Stages[0].Shape().Block), start.Constant(32, 0)
	only(&start, start.Compare(mod.Eq, thread, ptx.Int(0)), func(at ir.Builder) { copyParameters(at, c.Stages[0].Source().Entry().Params) })
	start.Do(ptx.Barrier, ir.Mods{mod.Sync}, ptx.Int(0))
	start.B.Jump(firsts[0])

	again := f.At(f.NewBlock())
	for _, end := range ends {
		end.Jump(again.B)
	}
	stage := handOver(&again, c, thread, trips)
	for i, first := range firsts[1:] {
		otherwise := f.NewBlock()
		again.B.Branch(again.Compare(mod.Eq, stage, ptx.Int(int64(1+i))), first, otherwise)
		again.B = otherwise
	}
	again.B.Jump(firsts[0])
	f.Tidy()
}

// asTrip rewrites a clone of a stage, and returns the empty block at which its threads go on to another trip.
func asTrip(c nest.Chain, m *nest.Member, f *ir.Func) *ir.Block {
	var opens, starts []*ptx.Instruction
	for _, s := range m.Sites {
		opens, starts = append(opens, s.Open.In(f)), append(starts, s.Start.In(f))
	}
	f.RemovePhis()
	f.Variables, f.CallParams = slices.Clip(f.Variables), maps.Clone(f.CallParams)
	arguments := argumentsIn(ptx.Shared, argumentsName, 0, m.Source().Entry().Params)
	for _, b := range f.Blocks {
		// launch_dependents would speak for all later trips.
		b.Instrs = slices.DeleteFunc(b.Instrs, (*ptx.Instruction).StartsDependents)
		for _, in := range b.Instrs {
			arguments.replaceIn(f, in)
			// An earlier trip may have written what this one takes for constant.
			in.Mods = slices.DeleteFunc(slices.Clone(in.Mods), func(m mod.Modifier) bool { return m == mod.NC })
		}
	}
	exits := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ir.Block) bool { return len(b.Succs) > 0 })
	launched := prepend(f).Constant(32, 0)
	for i, s := range m.Sites {
		if s.Child == nil {
			continue
		}
		var isTrip ptx.Operand
		bypass(f, opens[i], func(at ir.Builder) ptx.Operand { isTrip = launchesItself(at, m, s); return isTrip },
			func(at ir.Builder) ptx.Operand { return genericAddress(at, ptx.Shared, nextName) })
		bypass(f, starts[i], func(ir.Builder) ptx.Operand { return isTrip }, func(at ir.Builder) ptx.Operand {
			at.Do(ptx.St, ir.Mods{mod.Shared, mod.U32}, ptx.Address(ptx.Symbol(stageName), 0), at.Constant(32, int64(slices.Index(c.Stages, s.Child))))
			at.Move(launched.Reg, ptx.Int(1))
			return at.Constant(32, 0)
		})
	}
	end, goesOn := f.At(f.NewBlock()), f.NewBlock()
	for _, exit := range exits {
		for len(exit.Succs) > 0 { // a bypass has split it
			exit = exit.Succs[0]
		}
		exit.Jump(end.B)
	}
	end.B.Branch(end.Value(1, ptx.Barrier, ir.Mods{mod.Red, mod.Or, mod.Pred}, ptx.Int(0), end.Compare(mod.Ne, launched, ptx.Int(0))), goesOn, f.NewBlock())
	return goesOn
}

// launchesItself tests whether a grid of one block launches another of the same shape, with the shared memory that it needs.
func launchesItself(at ir.Builder, m *nest.Member, s *nest.Site) (holds ptx.Operand) {
	equal := func(a, b ptx.Operand) { holds = at.And(holds, at.Compare(mod.Eq, at.Copy(32, a), b)) }
	for d, size := range m.Shape().Block {
		equal(ptx.GridSize.In(d), ptx.Int(1))
		equal(s.Grid[d], ptx.Int(1))
		equal(s.Block[d], ptx.Int(int64(size)))
	}
	if !s.Shared.IsInt(0) || s.Child.Needs().DynamicAlign > 0 || s.Child.Calls().Find(readsSharedSize) != nil {
		equal(s.Shared, at.Copy(32, ptx.DynamicSharedSize.Operand()))
	}
	return holds
}

func readsSharedSize(in *ptx.Instruction) (reads bool) {
	in.Inputs(func(o *ptx.Operand) { reads = reads || o.Is(ptx.DynamicSharedSize) })
	return reads
}

// bypass makes a call only where a condition fails. Where it holds, instead gives what stands for the result.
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
	b.Branch(condition(f.At(b)), passed.B, made.B)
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
func copyParameters(at ir.Builder, params []*ptx.Variable) {
	offsets, _ := ptx.Offsets(params)
	for i, v := range params {
		step := min(v.Alignment(), 8)
		for v.Size()%step != 0 {
			step /= 2
		}
		kind, width := ir.Untyped(uint8(8*step)), uint8(max(8*step, 16))
		for offset := 0; offset < v.Size(); offset += step {
			value := at.Value(width, ptx.Ld, ir.Mods{mod.Param, kind}, ptx.Address(ptx.Symbol(v.Name), int64(offset)))
			at.Do(ptx.St, ir.Mods{mod.Shared, kind}, ptx.Address(ptx.Symbol(argumentsName), int64(offsets[i]+offset)), value)
		}
	}
}

// handOver goes between two trips, once all threads have ended the first. It returns the next one's stage.
func handOver(at *ir.Builder, c nest.Chain, thread, trips ptx.Operand) ptx.Operand {
	stage := at.Value(32, ptx.Ld, ir.Mods{mod.Shared, mod.U32}, ptx.Address(ptx.Symbol(stageName), 0))
	for first, threads := 0, int(c.Stages[0].Threads()); 4*first < c.SlotBytes(); first += threads {
		only(at, at.Compare(mod.Lt, thread, ptx.Int(int64(c.SlotBytes()/4-first))), func(at ir.Builder) {
			word := func(name string) ptx.Operand {
				return ptx.Address(at.MulAdd(thread, 4, at.Copy(32, ptx.Symbol(name))), int64(4*first))
			}
			at.Do(ptx.St, ir.Mods{mod.Shared, mod.B32}, word(argumentsName), at.Value(32, ptx.Ld, ir.Mods{mod.Shared, mod.B32}, word(nextName)))
		})
	}
	// The end of a grid orders its accesses against those of all other threads. That matters at once if it may be talking to any.
	fence := func(at ir.Builder) { at.Do(ptx.Membar, ir.Mods{mod.GL}) }
	if slices.ContainsFunc(c.Stages, (*nest.Member).Signals) {
		fence(*at)
	} else {
		at.Do(ptx.Add, ir.Mods{mod.U32}, trips, trips, ptx.Int(1))
		only(at, at.Compare(mod.Eq, at.Value(32, ptx.And, ir.Mods{mod.B32}, trips, ptx.Int(tripsPerFence-1)), ptx.Int(0)), fence)
	}
	at.Do(ptx.Barrier, ir.Mods{mod.Sync}, ptx.Int(0))
	return stage
}
