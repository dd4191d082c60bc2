package transform

import (
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform/internal/algebra"
	"github.com/coarsen/coarsen/transform/internal/aliasing"
)

// unit is one function on its way through the passes.
type unit struct {
	// name heads the unit in a dump.
	name string
	// f is nil until the pass ssa has run. It belongs to the plan unless private holds.
	f     *ir.Func
	holds property
	after observer

	// The perKernel passes have only these.
	preparation

	plan   *Plan
	config Config
	// geometry is that of the config, and entry names the function that the unit will become.
	geometry Geometry
	entry    string

	// tier is what this version may assume, and mapping the step that is being applied, or was last.
	tier    tier
	mapping *mapping
	// graph is the analysis of f, if analysed holds.
	graph *facts.Graph
	// algebra has the values of f's integers, and what was assumed to find them, if evaluated holds.
	algebra *algebra.Algebra
	// copiesOf holds the copies that each load and store is made for, as far as lower knows them.
	copiesOf map[*ptx.Instruction]aliasing.Copies
	// spared has the accesses of the regions that spareMemory gave a second version, by their lines.
	spared map[int]Sparing

	// fallbacks are the versions that run if the assumptions of this one do not hold, in order.
	fallbacks []*unit
	// rounds is how many blocks of the config each block of the variant runs in turn, if that is more than one.
	rounds kernels.Dim3
	// nested is set for an entry of a Nested config.
	nested *nestedEntry
}

// property is a set of things that hold of a unit.
type property uint8

const (
	// inSSA: the function is in SSA form.
	inSSA property = 1 << iota
	// private: the function is the unit's own, and may be changed in place. A clone restores it.
	private
	// analysed: graph describes the function. Analysing again restores it, given inSSA.
	analysed
	// evaluated: algebra describes the function's registers. A pass keeps this if every register that stays keeps its
	// number and its value. Nothing restores it, since the code rests on the algebra's assumptions.
	evaluated
	// simplified: simplify would find nothing new in the integers and addresses. Running it again restores this,
	// given inSSA and evaluated.
	simplified
)

// observer sees a unit after each pass.
type observer func(pass string, u *unit, changed bool)

// newUnit returns the plan's kernel, ready for the passes of a config.
func (p *Plan) newUnit(name string, after observer) *unit {
	g := p.kernel().Graph()
	return &unit{name: name, f: g.Func, holds: inSSA | analysed, after: after, plan: p, graph: g, copiesOf: map[*ptx.Instruction]aliasing.Copies{}}
}

// run runs the passes of a stage, unless one refuses the kernel.
func (u *unit) run(s stage) {
	for i := range passes {
		p := &passes[i]
		if p.stage != s || len(u.refusals) > 0 || p.when != nil && !p.when(u) {
			continue
		}
		for range 1 + p.again {
			if !u.runPass(p) {
				break
			}
		}
	}
}

func (u *unit) runPass(p *pass) (changed bool) {
	if u.restore(p.needs); p.needs&^u.holds != 0 {
		panic("the pass " + p.name + " needs what an earlier one has spoilt")
	}
	graph := u.graph
	if changed = p.run(u); changed {
		u.holds = u.holds&^p.spoils | p.gives
		// A pass that had to analyse its own result may have left that in place of the old graph.
		if u.graph == graph {
			u.graph, u.holds = nil, u.holds&^analysed
		}
	}
	if u.after != nil {
		u.after(p.name, u, changed)
	}
	return changed
}

// restore makes as many of some properties hold as it can.
func (u *unit) restore(wanted property) {
	lacks := func(p, given property) bool { return wanted&^u.holds&p != 0 && u.holds&given == given }
	if lacks(private, 0) {
		u.f, u.graph, u.holds = u.f.Clone(), nil, u.holds&inSSA|private
	}
	if lacks(simplified, inSSA|evaluated) {
		u.runPass(&passes[slices.IndexFunc(passes, func(p pass) bool { return p.gives&simplified != 0 })])
	}
	if lacks(analysed, inSSA) {
		u.graph, u.holds = facts.NewGraph(u.f, u.plan.kernel().Source()), u.holds|analysed
	}
}

// isOptimised reports whether the unit is meant to be fast, rather than small.
func isOptimised(u *unit) bool { return !u.tier.oneByOne }

// interleaves reports whether the unit has several copies that run side by side.
func interleaves(u *unit) bool { return u.config.Copies() > 1 && isOptimised(u) }

// String prints the unit's function for people.
func (u *unit) String() string {
	if u.f != nil {
		return u.f.String()
	}
	listing := *u.flat
	listing.IsEntry, listing.Defined, listing.Params = true, true, u.calls.Entry().Params
	// Inlined bodies repeat the names of registers, and those that pass parameters have none.
	listing.Registers = slices.Clone(u.flat.Registers)
	counts := map[ptx.Type]int{}
	for i, r := range listing.Registers {
		listing.Registers[i].Name = fmt.Sprintf("%%%s_%d", r.Type, counts[r.Type])
		counts[r.Type]++
	}
	return listing.String() + "\n"
}
