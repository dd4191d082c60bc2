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

// parent rewrites the launches of one kernel. Its function is out of SSA form.
type parent struct {
	*Merger
	member *nest.Member
	f      *ir.Func
	// plan is the address of the nest's plan.
	plan ptx.Operand
	// dropsRefused is set if children run in this kernel. A launch that fails could then hang its warp, so it is not made.
	dropsRefused bool
}

// Rewrites reports whether RewriteLaunches has anything to do for a member.
func (n *Merger) Rewrites(m *nest.Member) bool { return slices.ContainsFunc(m.Sites, n.changes) }

// RewriteLaunches changes f, a clone of the member's graph, and takes it out of SSA form.
// Each launch writes its arguments to a record on the
// thread's stack. Where it would have started the grid, it runs the child, or adds the record to the group's batch, or
// else makes the launch after all.
func (n *Merger) RewriteLaunches(m *nest.Member, f *ir.Func) {
	dropsRefused := slices.ContainsFunc(m.Sites, n.Inlines)
	// Launches that stay as they are go through a record too. Paths of one warp can hang if they launch at once, and
	// the device code makes them take turns.
	sites := slices.DeleteFunc(slices.Clone(m.Sites), func(s *nest.Site) bool { return !s.Recordable() })
	var opens, starts []*ptx.Instruction
	for _, s := range sites {
		opens, starts = append(opens, s.Open.In(f)), append(starts, s.Start.In(f))
	}
	f.RemovePhis()
	f.CallParams = maps.Clone(f.CallParams)
	start := prepend(f)
	p := &parent{n, m, f, genericAddress(start, ptx.Global, n.planName()), dropsRefused}
	for i, s := range sites {
		record := &ptx.Variable{Name: "$R_" + strconv.Itoa(i), Space: ptx.Local, Type: ptx.B8, Align: batching.Align}
		_, arguments := ptx.Offsets(s.Child.Source().Entry().Params)
		record.Dims, f.Variables = []int{batching.RecordBytes(arguments)}, append(f.Variables, record)
		p.replaceCall(opens[i], func(at *ir.Builder) ptx.Operand { return openRecord(*at, s, record.Name) })
		p.replaceCall(starts[i], func(at *ir.Builder) ptx.Operand { return p.submit(at, s, record.Name) })
	}
	call(start, batching.Prepare)
	if slices.ContainsFunc(sites, n.Merges) {
		threads := ptx.Int(int64(m.Threads()))
		if m.Shape().AnyBlock {
			threads = start.Constant(32, 1)
			for d := range 3 {
				threads = start.Value(32, ptx.Mul, ir.Mods{mod.Lo, mod.U32}, threads, start.Copy(32, ptx.BlockSize.In(d)))
			}
		}
		call(start, batching.Begin, p.plan, threads, ptx.Int(int64(n.launchesPerBlock(m))))
		f.Tidy()
		p.endEveryThread(f.Exit())
	}
	f.Tidy()
}

// prepend returns a builder for code that runs before all of f.
func prepend(f *ir.Func) ir.Builder {
	first := f.NewBlock()
	first.Jump(f.Blocks[0])
	f.Blocks[0], f.Blocks[first.ID] = first, f.Blocks[0]
	first.ID, first.Succs[0].ID = 0, first.ID
	return f.At(first)
}

func genericAddress(at ir.Builder, space ptx.Space, variable string) ptx.Operand {
	return at.Value(64, ptx.Cvta, ir.Mods{space.Modifier(), mod.U64}, at.Copy(64, ptx.Symbol(variable)))
}

func list(elems ...ptx.Operand) ptx.Operand { return ptx.Operand{Kind: ptx.ListOperand, Elems: elems} }

func call(at ir.Builder, function string, args ...ptx.Operand) {
	at.Do(ptx.Call, nil, ptx.Symbol(function), list(args...))
}

// ask calls a function that returns an int.
func ask(at ir.Builder, function string, args ...ptx.Operand) ptx.Operand {
	result := ptx.R(at.F.NewReg(32))
	at.Do(ptx.Call, nil, list(result), ptx.Symbol(function), list(slices.Clone(args)...))
	return result
}

// replaceCall removes a call and the passing of its parameters, and lets with write other code there. with returns what
// stands for the call's result, and may leave its builder in a new block.
func (p *parent) replaceCall(in *ptx.Instruction, with func(*ir.Builder) ptx.Operand) {
	b, span, rest := cutOutCall(p.f, in)
	at := p.f.At(b)
	var result ptx.Operand
	for _, old := range span {
		switch {
		case old == in:
			result = with(&at)
		case !p.f.PassesCallParam(old):
			at.Append(old)
		case old.Op == ptx.Ld:
			at.Move(old.Args[0].Reg, result)
		}
	}
	at.B.Jump(rest)
}

// cutOutCall takes a call, with what passes its parameters, out of its block. That ends before it, and rest is a new block with all after it.
func cutOutCall(f *ir.Func, call *ptx.Instruction) (b *ir.Block, span []*ptx.Instruction, rest *ir.Block) {
	b = f.Blocks[slices.IndexFunc(f.Blocks, func(b *ir.Block) bool { return slices.Contains(b.Instrs, call) })]
	first, end := facts.CallSpan(f, b, slices.Index(b.Instrs, call))
	span, rest = slices.Clone(b.Instrs[first:end]), f.NewBlock()
	rest.Instrs, rest.Cond, rest.Succs = slices.Clone(b.Instrs[end:]), b.Cond, b.Succs
	b.Instrs = b.Instrs[:first]
	return b, span, rest
}

// openRecord writes the shape of a launch, and returns where its arguments go.
func openRecord(at ir.Builder, s *nest.Site, record string) ptx.Operand {
	store := func(offset int, value ptx.Operand) {
		at.Do(ptx.St, ir.Mods{mod.Local, mod.B32}, ptx.Address(ptx.Symbol(record), int64(offset)), at.Copy(32, value))
	}
	for d := range 3 {
		store(batching.GridAt+4*d, s.Grid[d])
		store(batching.BlockAt+4*d, s.Block[d])
	}
	store(batching.SharedAt, s.Shared)
	return at.Value(64, ptx.Add, ir.Mods{mod.U64}, genericAddress(at, ptx.Local, record), ptx.Int(batching.ArgumentsAt))
}

// submit writes the code that gets a recorded launch run: in its parent, in a batch, or by itself. It returns the
// launch's status.
func (p *parent) submit(at *ir.Builder, s *nest.Site, record string) ptx.Operand {
	args := []ptx.Operand{p.plan, ptx.Int(int64(p.kindOf(s.Child))), genericAddress(*at, ptx.Local, record), at.Copy(64, s.Stream)}
	status, done := at.Constant(32, 0), p.f.NewBlock()
	unless := func(answer ptx.Operand, then *ir.Block) {
		otherwise := p.f.NewBlock()
		at.B.Branch(at.Compare(mod.Ne, answer, ptx.Int(0)), then, otherwise)
		at.B = otherwise
	}
	if p.Inlines(s) {
		unless(ask(*at, batching.IsSmall, append(args, ptx.Int(int64(p.Threshold)))...), p.inline(s, record, done))
	}
	if p.Merges(s) {
		unless(ask(*at, batching.Record, args...), done)
	}
	if p.dropsRefused {
		unless(ask(*at, batching.IsRefused, args[2], ptx.Int(int64(nest.MostThreads(s.Child.Source().Entry())))), done)
	}
	at.Move(status.Reg, ask(*at, batching.Launch, args...))
	at.B.Jump(done)
	at.B = done
	return status
}

// endEveryThread makes each thread tell its group that it has ended. Each way out gets its own call: at a common one,
// ptxas could hold back the lanes that leave early, and a barrier would wait for them in vain.
func (p *parent) endEveryThread(exit *ir.Block) {
	if !exit.IsBareExit() {
		call(p.f.At(exit), batching.End, p.plan)
		return
	}
	for _, b := range exit.Preds {
		own := p.f.NewBlock()
		call(p.f.At(own), batching.End, p.plan)
		b.Succs[slices.Index(b.Succs, exit)] = own
	}
}
