package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/transform/internal/ranges"
)

func assumesDense(u *unit) bool { return u.tier.assumesDense }

// assumeDense writes an element-wise kernel as it runs in a dense launch: one with a thread for each element, so that a
// grid-stride loop runs once, and with strides that make neighbouring threads touch neighbouring elements. Libraries
// write such kernels for any launch, and launch most of them so. join_versions tests the launch.
func assumeDense(u *unit) bool {
	d := denseForms.Of(u.plan.kernel())
	u.f, u.graph = d.graph.Func, d.graph
	return true
}

// VectorFactor is for an element-wise kernel that is given its strides, as those of array libraries are. It returns the
// factor at which its widest accesses become whole vectors in a dense launch, and 0 for any other kernel.
func (p *Plan) VectorFactor() uint32 {
	if len(p.kernel().Refusals()) > 0 {
		return 0
	}
	d, widest := denseForms.Of(p.kernel()), 1
	if d == nil || len(d.strides) == 0 {
		return 0
	}
	for _, a := range estimates.Of(p.kernel()).Accesses {
		widest = max(widest, a.Instr.AccessBytes())
	}
	return uint32(max(gpu.MaxVectorBytes/widest, 1))
}

// dense is a kernel in a dense launch.
type dense struct {
	graph *facts.Graph
	// source is the kernel as it was. Its loops run once, and the registers of strides have those values.
	source  *ranges.Kernel
	loops   []*ir.Loop
	strides []stride
}

// stride is the register of an argument, and its value in a dense launch.
type stride struct {
	reg   ptx.Reg
	value int64
}

// denseForms is nil for a kernel that is not element-wise, or that a dense launch would not simplify.
var denseForms = analysis.Derive(newDense)

func newDense(k *analysis.Kernel) *dense {
	g := k.Graph()
	if g.Syncs() != 0 || slices.Max(g.Depth) > 1 {
		return nil
	}
	d, f := &dense{graph: g}, g.Clone()
	f.ShapeLoops()
	d.source = ranges.NewKernel(f, estimates.Nominal(f, k.Shape().Block))
	d.loops = f.Loops(d.source.Dominators)
	if slices.ContainsFunc(d.loops, func(l *ir.Loop) bool {
		return !l.Latch.Branches() || !readsGridSize(d.source.Defs, l.Latch.Cond, maxSearchDepth)
	}) {
		return nil
	}
	f = f.Clone()
	for _, l := range d.loops {
		latch := f.Blocks[l.Latch.ID]
		latch.Jump(latch.Succs[1-slices.Index(l.Latch.Succs, l.Header)])
	}
	f.Tidy()
	f.RemoveTrivialPhis()
	f.RemoveDeadCode()
	f.Tidy()
	if len(d.loops) > 0 {
		d.graph = facts.NewGraph(f, k.Source())
	}
	if slices.Max(d.graph.Depth) > 0 {
		return nil
	}
	d.strides = guessStrides(f, estimates.Of(k).Reads, k.Shape().Block[0] == 1)
	scratch := f.Empty()
	if _, ok := d.test(scratch.At(scratch.NewBlock()), k.Shape().Block, ""); !ok || len(d.loops)+len(d.strides) == 0 {
		return nil
	}
	if len(d.strides) > 0 {
		fixStrides(f, d.strides)
		d.graph = facts.NewGraph(f, k.Source())
	}
	return d
}

// maxSearchDepth bounds the expressions that are searched for the grid's size and for strides.
const maxSearchDepth = 12

func readsGridSize(defs []ir.Definition, r ptx.Reg, depth int) (reads bool) {
	if in := defs[r].Instr; in != nil && depth > 0 && in.Op != ptx.Ld {
		in.Inputs(func(o *ptx.Operand) {
			kind, _ := o.Special()
			reads = reads || kind == ptx.GridSize || o.IsReg() && readsGridSize(defs, o.Reg, depth-len(in.Args)+1)
		})
	}
	return reads
}

func fixStrides(f *ir.Func, strides []stride) {
	start, same := f.At(&ir.Block{}), newAliases(f)
	for _, s := range strides {
		same[s.reg] = start.Constant(f.Widths[s.reg], s.value).Reg
	}
	f.Replace(same.resolve)
	f.Blocks[0].Instrs = append(start.B.Instrs, f.Blocks[0].Instrs...)
	f.RemoveDeadCode()
}

// test adds code to a variant that tests whether its launch is dense.
func (d *dense) test(at ir.Builder, block [3]uint32, entry string) (holds ptx.Operand, ok bool) {
	launch := d.source.OfLaunch(ranges.Launch{Block: block, Grid: func(at ir.Builder, dimension int) ptx.Operand {
		return originalGridSize(at, entry, dimension)
	}}, d.loops, at)
	var all ranges.Test
	for _, l := range d.loops {
		once, ok := launch.RunsOnce(l)
		if !ok {
			return ptx.Operand{}, false
		}
		all = launch.And(all, once)
	}
	for _, s := range d.strides {
		// An argument is the same in all threads, so its walk is its value.
		all = launch.And(all, launch.Equal(launch.Walk(ptx.R(s.reg), d.source.Widths[s.reg]).First, ranges.Int(s.value)))
	}
	return all.Operand(), true
}
