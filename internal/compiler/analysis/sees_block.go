package analysis

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// SeesItsBlock reports whether the kernel's result may depend on the size of its blocks, in a launch with under 2^31
// threads in each dimension. It cannot if the threads share nothing, and their ids only ever add up to global ids, sizes
// and offsets. A block is called a group here, as in OpenCL, whose registers for that count too.
func (k *Kernel) SeesItsBlock() bool {
	_, required := k.source.Entry().Attribute("reqntid")
	return required || len(k.refusals) > 0 || k.needs.Blocks || k.needs.Warps || k.needs.Launches || slices.ContainsFunc(k.calls.reached, leaksGroup)
}

// trace says how a value depends on the size of the group. The zero value does not.
type trace struct {
	// factor, if set, says that the value is just that quantity in dimension dim.
	factor factor
	dim    int
	// Otherwise the value is one that does not depend on the group, plus starts[d] times the global index of
	// the group's first work-item in each dimension d. A local id is the global one minus that.
	starts [3]int32
	// small says that the value lies in [0, 2^31), so that widening keeps it.
	small bool
}

type factor uint8

const (
	noFactor factor = iota
	groupSize
	groupID
	// groupCount also covers the offset of the groups: times the size, neither depends on the group.
	groupCount
)

func (t trace) free() bool { return t.factor == noFactor && t.starts == [3]int32{} }

// leaksGroup reports whether a value that depends on the group's size reaches anything but the arithmetic that cancels it.
func leaksGroup(f *ptx.Function) bool {
	writes := make([]int, len(f.Registers))
	for in := range f.Instructions() {
		in.Defs(func(o *ptx.Operand) { writes[o.Reg]++ })
	}
	traces, read := tracer{}, make([]bool, len(f.Registers))
	for in := range f.Instructions() {
		free := true
		in.Inputs(func(o *ptx.Operand) { free = free && traces.of(o).free() })
		in.Uses(func(o *ptx.Operand) { read[o.Reg] = true })
		if free {
			continue
		}
		result, ok := traces.follow(in)
		if !ok {
			return true
		}
		if result.free() {
			continue
		}
		// One pass in the order of the text is enough for a register that is written once, before it is read.
		to := in.Args[0].Reg
		if writes[to] != 1 || read[to] || slices.ContainsFunc(f.Returns, func(v *ptx.Variable) bool { return v.Reg == to }) {
			return true
		}
		traces[to] = result
	}
	return false
}

type tracer map[ptx.Reg]trace

func (traces tracer) of(o *ptx.Operand) (t trace) {
	switch kind, d := o.Special(); {
	case o.IsReg():
		return traces[o.Reg]
	case kind == ptx.ThreadID:
		t.starts[d], t.small = -1, true
	case kind == ptx.BlockSize:
		t = trace{factor: groupSize, dim: d, small: true}
	case kind == ptx.BlockID:
		t = trace{factor: groupID, dim: d, small: true}
	case kind == ptx.GridSize:
		t = trace{factor: groupCount, dim: d, small: true}
	case kind == ptx.Environment:
		// NVIDIA's OpenCL has the offsets of the groups in the first three.
		if n, _ := o.Environment(); n < 3 || n >= ptx.OpenCLGroupCount && n < ptx.OpenCLGroupCount+3 {
			t = trace{factor: groupCount, dim: n % 3, small: true}
		}
	}
	return t
}

// follow returns the trace of an instruction's result, if it is plain arithmetic on 32 or 64 bits.
func (traces tracer) follow(in *ptx.Instruction) (trace, bool) {
	plain := []mod.Modifier{mod.Lo, mod.Wide, mod.B32, mod.U32, mod.S32, mod.B64, mod.U64, mod.S64}
	if in.Guarded() || !in.HasResult() || len(in.Args) < 2 || !in.Args[0].IsReg() ||
		slices.ContainsFunc(in.Mods, func(m mod.Modifier) bool { return !slices.Contains(plain, m) }) ||
		slices.ContainsFunc(in.Args, func(o ptx.Operand) bool { return len(o.Elems) > 0 }) {
		return trace{}, false
	}
	arg := func(i int) trace { return traces.of(&in.Args[i]) }
	switch in.Op {
	case ptx.Mov:
		return arg(1), true
	case ptx.Cvt:
		return arg(1), arg(1).small || in.Type().Bits() <= in.SourceType().Bits()
	case ptx.Add:
		return sum(arg(1), arg(2), 1)
	case ptx.Sub:
		return sum(arg(1), arg(2), -1)
	case ptx.Mul:
		return product(arg(1), arg(2))
	case ptx.Mad:
		if p, ok := product(arg(1), arg(2)); ok {
			return sum(p, arg(3), 1)
		}
	}
	return trace{}, false
}

func sum(a, b trace, sign int32) (t trace, ok bool) {
	const limit = 1 << 8 // far below where a count could wrap
	for d := range 3 {
		if t.starts[d] = a.starts[d] + sign*b.starts[d]; max(t.starts[d], -t.starts[d]) > limit {
			return trace{}, false
		}
	}
	return t, a.factor == noFactor && b.factor == noFactor
}

func product(a, b trace) (t trace, ok bool) {
	if a.free() && b.free() {
		return trace{}, true
	}
	if b.factor == groupSize {
		a, b = b, a
	}
	if b.factor == groupID {
		t.starts[b.dim], t.small = 1, true
	}
	return t, a.factor == groupSize && a.dim == b.dim && (b.factor == groupID || b.factor == groupCount)
}
