package merge

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/gpu"
)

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
			makeCoherent(in)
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
	b, span, after := cutOutCall(f, call)
	made, passed, rest := f.At(f.NewBlock()), f.At(f.NewBlock()), f.At(f.NewBlock())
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
	rest.B.Jump(after)
	if holds := condition(f.At(b)); holds.Kind == ptx.None {
		b.Jump(passed.B)
	} else {
		b.Branch(holds, passed.B, made.B)
	}
	passed.B.Jump(rest.B)
	made.B.Jump(rest.B)
}
