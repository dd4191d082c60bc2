// Package analysis decides what is legal: whether a kernel can be transformed at all, and what ties its threads to
// each other. None of that depends on a config, so it is done once for a kernel and block shape. It changes no code,
// and rests only on proofs: those of package facts, and the exact arithmetic of package integer.
package analysis

import (
	"sync"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Shape is the part of a launch that a variant is built for.
type Shape struct {
	Block       [3]uint32
	SharedBytes uint32
	Cooperative bool
	// IndependentLaunches is the user's word that the order of the kernel's children does not matter.
	IndependentLaunches bool
	// AnyBlock is for a child whose block differs from launch to launch. Block is then only the largest.
	AnyBlock bool
}

// Kernel is an analysed kernel. It is safe for concurrent use. Its fields are
// unexported so that a public package can define a type from it.
type Kernel struct {
	source   *ptx.Kernel
	shape    Shape
	prepare  Preparer
	refusals []Refusal
	graph    *facts.Graph
	needs    Needs
	calls    *Calls
	launches []Launch
	routes   func() []route
	// derived maps each Derived to the function that returns its value.
	derived sync.Map
}

// Preparer turns a kernel, with the callees that must be inlined, into one function in SSA form. It returns why the
// kernel must be refused, if it finds a reason; the function may then be nil. Package transform has the passes for it.
type Preparer func(*Calls, Shape) (*ir.Func, []Refusal)

// Analyse analyses a kernel for one block shape.
func Analyse(source *ptx.Kernel, shape Shape, prepare Preparer) *Kernel {
	k := &Kernel{source: source, shape: shape, prepare: prepare, calls: findCalls(source)}
	k.routes = sync.OnceValue(func() []route { return findRoutes(k.graph, shape.Block, false) })
	k.needs.Recurses, k.needs.Launches = k.calls.recurses(), k.calls.Find(usesDeviceRuntime) != nil
	if k.refusals = k.calls.refusals; len(k.refusals) > 0 {
		return k
	}
	f, refusals := prepare(k.calls, shape)
	if k.refusals = refusals; f != nil {
		k.stop(screenGraph(f, source))
	}
	if len(k.refusals) > 0 {
		return k
	}
	k.graph = facts.NewGraph(f, source)
	k.findNeeds()
	k.stop(k.screenClusterScopes())
	k.stop(k.findWaits())
	if len(k.refusals) == 0 {
		k.stop(k.screenBarriers())
	}
	if len(k.refusals) == 0 && k.needs.Launches {
		k.stop(k.findLaunches())
	}
	return k
}

// stop makes a refusal, unless it is nil, the one reason why the kernel has no variant.
func (k *Kernel) stop(refusal *Refusal) {
	if refusal != nil {
		k.refusals = []Refusal{*refusal}
	}
}

// Source returns the kernel as it was parsed.
func (k *Kernel) Source() *ptx.Kernel { return k.source }

// Shape returns the launch shape that the kernel was analysed for.
func (k *Kernel) Shape() Shape { return k.shape }

// Calls returns the functions that the kernel may reach.
func (k *Kernel) Calls() *Calls { return k.calls }

// AnalyseChild analyses another entry of the kernel's module in the same way.
func (k *Kernel) AnalyseChild(entry *ptx.Function, shape Shape) *Kernel {
	return Analyse(ptx.NewKernel(k.source.Module(), entry), shape, k.prepare)
}

// Refusals returns why the kernel has no variant at all; it is empty if it may have some.
func (k *Kernel) Refusals() []Refusal { return k.refusals }

// Graph returns the kernel in SSA form with its facts, which must not be
// changed. It may be nil if the kernel has Refusals.
func (k *Kernel) Graph() *facts.Graph { return k.graph }

// Needs returns what ties the kernel's threads to each other.
func (k *Kernel) Needs() Needs { return k.needs }
