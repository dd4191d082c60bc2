package analysis

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/integer"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/gpu"
)

// route holds the blocks that one thread may visit, each with the successors that it may take there. It is no estimate:
// a branch goes both ways unless the thread's ids alone decide it.
type route map[*ir.Block][]*ir.Block

func (r route) visits(b *ir.Block) bool {
	_, ok := r[b]
	return ok
}

// findRoutes returns the route of each thread of a block, in the order in which they fill warps. alone says that the block is its whole grid.
func findRoutes(g *facts.Graph, block [3]uint32, alone bool) []route {
	routes := make([]route, block[0]*block[1]*block[2])
	for thread := range routes {
		n := uint32(thread)
		t := &knownThread{g: g, ids: [3]uint32{n % block[0], n / block[0] % block[1], n / block[0] / block[1]}, lane: n % gpu.WarpSize, alone: alone, values: map[ptx.Reg]int64{}}
		routes[thread] = route{}
		t.visit(routes[thread], g.Blocks[0])
	}
	return routes
}

// knownThread computes the values that follow from one thread's ids.
type knownThread struct {
	g      *facts.Graph
	ids    [3]uint32
	lane   uint32
	alone  bool
	values map[ptx.Reg]int64
}

// Only values from 0 to maxKnown are followed. They mean the same in every type
// of 16 bits or more, signed or not. All others are unknown.
const (
	maxKnown = 1<<15 - 1
	unknown  = -1
)

func (t *knownThread) visit(r route, b *ir.Block) {
	if r.visits(b) {
		return
	}
	r[b] = b.Succs
	if b.Branches() {
		if taken := t.value(ptx.R(b.Cond)); taken != unknown {
			r[b] = b.Succs[1-taken : 2-taken]
		}
	}
	for _, succ := range r[b] {
		t.visit(r, succ)
	}
}

func (t *knownThread) value(o ptx.Operand) int64 {
	v := int64(unknown)
	switch kind, d := o.Special(); {
	case o.IsReg():
		var done bool
		if v, done = t.values[o.Reg]; !done {
			v = t.result(t.g.Defs[o.Reg].Instr)
			t.values[o.Reg] = v
		}
		if o.Negated && v != unknown {
			v = 1 - v
		}
	case o.Kind == ptx.IntOperand:
		v = o.Value
	case kind == ptx.ThreadID:
		v = int64(t.ids[d])
	case kind == ptx.BlockID && t.alone:
		v = 0
	case o.Is(ptx.LaneNumber):
		v = int64(t.lane)
	}
	if v < 0 || v > maxKnown {
		return unknown
	}
	return v
}

func (t *knownThread) result(in *ptx.Instruction) int64 {
	if in == nil || in.Guarded() || !in.HasResult() || !in.Args[0].IsReg() || len(in.Args) > 4 || t.g.Func.Effects(in) != 0 {
		return unknown
	}
	args := [3]int64{}
	for i, o := range in.Args[1:] {
		args[i] = t.value(o)
	}
	x, y, z := args[0], args[1], args[2]
	wide := func(t ptx.Type) bool { return t.IsInteger() && t.Bits() >= 16 }
	switch predicate := in.Type() == ptx.Pred; {
	case predicate:
		return logic(in.Op, x, y)
	case !wide(in.Type()) || !wide(in.SourceType()) || in.HasAny(mod.Hi, mod.Relu, mod.Pack):
		return unknown
	case in.Op == ptx.And && x != unknown && in.Args[2].Kind == ptx.IntOperand:
		return x & in.Args[2].Value
	case in.Op == ptx.Setp && len(in.Args) == 3 && in.HasAny(mod.Eq, mod.Ne) && x != unknown && t.isNegative(in.Args[2]):
		// Compilers write a + b == 0 as a == -b.
		return map[bool]int64{true: 1}[in.Has(mod.Ne)]
	case x == unknown || y == unknown || z == unknown:
		return unknown
	case in.Op == ptx.Setp && len(in.Args) == 3:
		if integer.RelationOf(in).Holds(x, y) {
			return 1
		}
		return 0
	}
	return arithmetic(in.Op, x, y, z)
}

// isNegative reports whether o is the negation of a known value other than 0.
func (t *knownThread) isNegative(o ptx.Operand) bool {
	if !o.IsReg() {
		return false
	}
	in := t.g.Defs[o.Reg].Instr
	return in != nil && in.Op == ptx.Neg && !in.Guarded() && in.Type().IsInteger() && in.Type().Bits() >= 16 && t.value(in.Args[1]) > 0
}

// arithmetic computes in 64 bits, where known values cannot wrap. A result that is small enough to be known is
// therefore right in a narrower type too, saturating or not.
func arithmetic(op ptx.Opcode, x, y, z int64) int64 {
	followed := false
	switch op {
	case ptx.Mov, ptx.Cvt, ptx.Add, ptx.Sub, ptx.Mul, ptx.Mad, ptx.Or, ptx.Div, ptx.Rem:
		followed = true
	case ptx.Shl, ptx.Shr:
		followed = y > 0 && y < 16
	}
	if result, ok := integer.Compute(op, integer.Of(ptx.S64), x, y, z); ok && followed {
		return result
	}
	return unknown
}

// logic combines predicates. One of them can settle the result although the other is unknown.
func logic(op ptx.Opcode, x, y int64) int64 {
	switch {
	case op == ptx.And && (x == 0 || y == 0), op == ptx.Or && x == 0 && y == 0, op == ptx.Not && x == 1:
		return 0
	case op == ptx.Or && (x == 1 || y == 1), op == ptx.And && x == 1 && y == 1, op == ptx.Not && x == 0:
		return 1
	}
	return unknown
}

// Visitors returns how many threads of a block may come to one of the given blocks of the graph, at most.
func (k *Kernel) Visitors(blocks ...*ir.Block) int {
	if k.shape.AnyBlock {
		return gpu.MaxThreadsPerBlock
	}
	return visitors(k.routes(), blocks)
}

// VisitorsAlone is Visitors for a grid of one block, of a known shape.
func (k *Kernel) VisitorsAlone(blocks ...*ir.Block) int {
	return visitors(findRoutes(k.graph, k.shape.Block, true), blocks)
}

func visitors(routes []route, blocks []*ir.Block) (threads int) {
	for _, r := range routes {
		if slices.ContainsFunc(blocks, r.visits) {
			threads++
		}
	}
	return threads
}
