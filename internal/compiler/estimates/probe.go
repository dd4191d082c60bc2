package estimates

import (
	"math"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/integer"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// nominalArgument is the value that a Profile assumes for an integer argument.
const nominalArgument = 1024

// The imagined threads, as indices into a sample.
const (
	// origin is one thread. nextThread and nextBlock start its three neighbours in each id, and nextTrip the same
	// thread one trip later in the loops of each depth.
	origin     = 0
	nextThread = 1
	nextBlock  = 4
	nextTrip   = 7
	probeCount = 10
)

// tripProbe returns the imagined thread that is one trip further in the loops of that depth.
func tripProbe(depth int) int { return min(nextTrip+depth-1, probeCount-1) }

// sample is one value as each imagined thread sees it.
type sample [probeCount]int64

func everywhere(value int64) (s sample) {
	for i := range s {
		s[i] = value
	}
	return s
}

// probes holds the value of each register in the imagined threads.
type probes struct {
	// g is nil where only the origin matters.
	g     *facts.Graph
	block [3]uint32
	// blockID is the origin's.
	blockID [3]int64
	values  []sample
	symbols map[string]int64
	// sizes marks the registers that are multiplied or compared, and so are no pointers.
	sizes map[ptx.Reg]bool
}

func newProbes(f *ir.Func, block [3]uint32, blockID [3]int64) *probes {
	return &probes{block: block, blockID: blockID, sizes: findSizes(f), values: make([]sample, len(f.Widths)), symbols: map[string]int64{}}
}

// Nominal returns the first value of each register of an SSA function in one imagined thread, whose ids differ between
// dimensions. Each pointer argument has an array of its own.
func Nominal(f *ir.Func, block [3]uint32) []int64 {
	p := newProbes(f, block, [3]int64{3, 1, 2})
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			p.values[phi.Dst] = p.values[phi.Args[0].Reg]
		}
		for _, in := range b.Instrs {
			p.run(in)
		}
	}
	values := make([]int64, len(p.values))
	for r := range values {
		values[r] = p.values[r][origin]
	}
	return values
}

// runProbes evaluates the kernel twice: the second time the loops' phis know
// their next values.
func runProbes(g *facts.Graph, shape analysis.Shape) *probes {
	p := newProbes(g.Func, shape.Block, [3]int64{1, 1, 1})
	p.g = g
	for round := range 2 {
		for _, b := range g.Blocks {
			for _, phi := range b.Phis {
				first, last := phi.Args[0], phi.Args[len(phi.Args)-1]
				next := p.values[last.Reg][origin]
				p.values[phi.Dst] = p.values[first.Reg]
				if round > 0 && last.From.ID >= b.ID {
					p.values[phi.Dst][tripProbe(g.Depth[b.ID])] = next
				}
			}
			for _, in := range b.Instrs {
				p.run(in)
			}
		}
	}
	return p
}

// symbol gives each variable and pointer argument an address of its own.
func (p *probes) symbol(name string, spacing int64) int64 {
	if p.symbols[name] == 0 {
		p.symbols[name] = int64(len(p.symbols) + 1)
	}
	return p.symbols[name] * spacing
}

func (p *probes) operand(o *ptx.Operand) sample {
	kind, d := o.Special()
	var s sample
	switch {
	case o.IsReg():
		s = p.values[o.Reg]
	case o.Kind == ptx.SymbolOperand:
		s = everywhere(p.symbol(o.Name, 1<<20) + o.Value)
	case kind == ptx.ThreadID:
		s[nextThread+d] = 1
	case kind == ptx.LaneID:
		s[nextThread] = 1
	case kind == ptx.BlockID:
		s = everywhere(p.blockID[d])
		s[nextBlock+d]++
	case kind == ptx.GridSize:
		s = everywhere(max(nominalArgument/int64(p.block[d]), 4))
	default:
		s = everywhere(o.Value)
	}
	return s
}

func (p *probes) run(in *ptx.Instruction) {
	if !in.HasResult() {
		return
	}
	var args [3]sample
	count := 0
	in.Inputs(func(o *ptx.Operand) {
		if count < len(args) && o != &in.Guard {
			args[count] = p.operand(o)
			count++
		}
	})
	var result sample
	switch t := in.Type(); {
	case in.Op == ptx.Ld && in.Space() == ptx.Param:
		result = everywhere(nominalArgument)
		if address := in.Address(); t.Bits() == 64 && !p.sizes[in.Args[0].Reg] {
			result = everywhere(p.symbol(address.Elems[0].Name, 1<<44) + address.Value<<36)
		}
	default:
		if address := in.Address(); address != nil {
			args[1] = everywhere(address.Value)
		}
		operation := operationOf(in)
		for i := range result {
			result[i] = operation(args[0][i], args[1][i], args[2][i])
		}
	}
	in.Defs(func(o *ptx.Operand) { p.values[o.Reg] = result })
}

// findSizes marks the registers that are multiplied, divided or compared with something other than zero.
func findSizes(f *ir.Func) map[ptx.Reg]bool {
	sizes := map[ptx.Reg]bool{}
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			switch in.Op {
			case ptx.Setp, ptx.Mul, ptx.Mad, ptx.Shl, ptx.Div, ptx.Rem:
				testsForNull := in.Args[2].Kind == ptx.IntOperand && in.Args[2].Value == 0
				for _, o := range in.Args[1:3] {
					if o.IsReg() && !testsForNull {
						sizes[o.Reg] = true
					}
				}
			}
		}
	}
	return sizes
}

// scramble stands for a value that cannot be followed: the same for the same inputs, and otherwise unrelated.
func scramble(x, y, z int64) int64 {
	h := uint64(x*31+y*17+z+1) * 0x9E3779B97F4A7C15
	return int64((h ^ h>>29) * 0xBF58476D1CE4E5B9 >> 44)
}

// operationOf returns roughly what an instruction does to integers of unlimited width.
func operationOf(in *ptx.Instruction) integer.Operation {
	if !in.Type().IsInteger() || !in.SourceType().IsInteger() || in.Has(mod.Hi) {
		return scramble
	}
	if operation, ok := RoughOperation(in.Op); ok {
		return operation
	}
	return scramble
}

// tripsUntil estimates after how many trips the comparison that ends b flips; 0 if it cannot tell.
func (p *probes) tripsUntil(b *ir.Block) float64 {
	compare := p.g.Defs[b.Cond].Instr
	if compare == nil || compare.Op != ptx.Setp || p.g.Depends[b.Cond].On(facts.Irregular) {
		return 0
	}
	x, y := p.operand(&compare.Args[1]), p.operand(&compare.Args[2])
	later := tripProbe(p.g.Depth[b.ID])
	gap, next := x[origin]-y[origin], x[later]-y[later]
	switch gap {
	case next:
		return 0
	case 2 * next:
		return math.Log2(math.Abs(float64(gap))) + 2
	}
	return min(max(float64(gap)/float64(gap-next)+1, 1), nominalArgument)
}
