package emulate

import (
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// step is a decoded instruction.
type step struct {
	run action
	// guard selects the lanes that run the step; nil selects all.
	guard   *source
	negated bool
	// ends is set if lanes may have moved, stopped or begun to wait afterwards.
	ends bool
	// communicates is set for an atomic, and for a load of what other threads may write at any moment.
	communicates bool
	// collective is set for an instruction that lanes wait in for one another.
	collective *collective
	arrival    *arrival
	in         *ptx.Instruction
}

// action runs an instruction for the lanes in mask, of which there is at least one.
type action func(w *warp, mask uint32)

// decoder turns the instructions of one function into steps. It notes which
// modifiers and operands it has understood: an instruction with any left over
// is not emulated, rather than emulated wrongly.
type decoder struct {
	program   *program
	function  *function
	graph     *flowGraph
	origins   []*object
	constants map[uint64]*row

	in          *ptx.Instruction
	mods        []mod.Modifier
	args        []ptx.Operand
	step        step
	temporaries int
	problem     string
}

func decodeFunction(p *program, f *function) {
	d := &decoder{program: p, function: f, graph: newFlowGraph(f.source), constants: map[uint64]*row{}}
	d.origins = findOrigins(p, f)
	f.registers = d.carryFlag() + 1
	layOut(d.graph.entry, d.block, func(head *basicBlock) {
		head.latch = len(f.code)
		f.code = append(f.code, step{run: repeat(head.start), ends: true, in: head.instructions[0]})
	})
}

func (d *decoder) block(b *basicBlock) {
	b.start, b.placed = len(d.function.code), true
	for _, in := range b.instructions {
		d.instruction(in)
	}
	if b.next != nil {
		d.function.code = append(d.function.code, step{run: jump(edgeTo(b.next)), ends: true, in: d.in})
	}
}

// instruction appends the steps of in. One that cannot be emulated fails only
// when a thread reaches it.
func (d *decoder) instruction(in *ptx.Instruction) {
	d.in, d.mods, d.args, d.temporaries, d.problem = in, slices.Clone(in.Mods), in.Args, 0, ""
	d.step = step{in: in}
	if in.Guarded() {
		guard := in.Guard
		guard.Negated = false
		predicate := d.source(guard, ptx.Pred)
		d.step.guard, d.step.negated = &predicate, in.Guard.Negated
	}
	d.step.run = d.dispatch()
	switch {
	case d.step.run == nil:
		d.reject("the instruction")
	case len(d.mods) > 0:
		d.reject("the modifier .%s", d.mods[0])
	case len(d.args) > 0:
		d.reject("the form with %d operands", len(in.Args))
	}
	if problem := d.problem; problem != "" {
		d.step.run = func(w *warp, mask uint32) { w.fail(lowest(mask), NotEmulated, "%s", problem) }
	}
	d.function.code = append(d.function.code, d.step)
}

// dispatch returns nil for an instruction that is not emulated.
func (d *decoder) dispatch() action {
	switch d.in.Class() {
	case ptx.Arithmetic, ptx.Transcendental:
		return d.arithmetic()
	case ptx.Logic:
		return d.logic()
	case ptx.Compare:
		return d.comparison()
	case ptx.Move:
		return d.move()
	case ptx.Convert:
		return d.convert()
	case ptx.Load:
		return d.load()
	case ptx.Store:
		return d.store()
	case ptx.Atomic:
		return d.atomic()
	case ptx.AsyncCopy:
		return d.asyncCopy()
	case ptx.BlockBarrier:
		return d.barrier()
	case ptx.WarpOperation:
		return d.warpOperation()
	case ptx.Matrix:
		return d.matrixProduct()
	case ptx.Branch:
		return d.branch()
	case ptx.CallClass:
		return d.call()
	case ptx.Fence, ptx.Hint:
		// Every access takes effect at once, so there is nothing to order.
		d.mods, d.args = nil, nil
		return func(*warp, uint32) {}
	case ptx.Abort:
		return func(w *warp, mask uint32) { w.fail(lowest(mask), Trapped, "the kernel aborted") }
	default:
		return nil
	}
}

func (d *decoder) arithmetic() action {
	switch {
	case d.in.Effects().Any(ptx.ReadsCarry | ptx.WritesCarry):
		return d.carry()
	case d.in.Type().IsFloat():
		return d.float()
	default:
		return d.integer()
	}
}

// reject marks the instruction as not emulated.
func (d *decoder) reject(format string, args ...any) {
	if d.problem == "" {
		d.problem = fmt.Sprintf(format, args...)
	}
}

// take consumes the first modifier that is among the choices; "" if none is.
func (d *decoder) take(choices ...mod.Modifier) mod.Modifier {
	return d.takeFunc(func(m mod.Modifier) bool { return slices.Contains(choices, m) })
}

func (d *decoder) takeFunc(match func(mod.Modifier) bool) mod.Modifier {
	i := slices.IndexFunc(d.mods, match)
	if i < 0 {
		return mod.None
	}
	m := d.mods[i]
	d.mods = slices.Delete(d.mods, i, i+1)
	return m
}

// flag consumes a modifier and reports whether it was there.
func (d *decoder) flag(m mod.Modifier) bool { return d.take(m) != mod.None }

// takeType consumes the next type, which must fit a 64-bit register.
func (d *decoder) takeType() ptx.Type {
	t := ptx.TypeOf(d.takeFunc(func(m mod.Modifier) bool { return ptx.TypeOf(m) != "" }))
	if t == "" || t.Bits() > 64 {
		d.reject("the instruction's type")
		return ptx.B64
	}
	return t
}

// carryFlag is the register that holds the carry; temporaries follow it.
func (d *decoder) carryFlag() int { return len(d.function.source.Registers) }
