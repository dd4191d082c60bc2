package features

import (
	"fmt"

	"github.com/coarsen/coarsen/features/internal/trace"
	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Extractor gives the vectors of one kernel at one launch on one GPU. It reads the kernel once, so that a vector
// costs the same whatever the kernel's length. It is safe for concurrent use.
type Extractor struct {
	plan     *transform.Plan
	setting  setting
	original *estimate // nil if the engine could not follow the kernel
}

// setting is what all the variants of one launch have in common.
type setting struct {
	kernel *summary
	author kernels.Launch
	gpu    gpu.Spec

	authorMapping mapping
}

// touched is the bytes of global memory that the launch reads and writes.
func (s *setting) touched() float64 { return s.kernel.read + s.kernel.stored }

// New prepares for the launch that plan was made for, on the GPU that --gpu would call gpuName.
// Any arguments that are known make the estimates of loops and memory sharper.
func New(plan *transform.Plan, launch kernels.Launch, gpuName string, known kernels.Scalars) (*Extractor, error) {
	spec, err := target.Named(gpuName)
	if err != nil {
		return nil, err
	}
	return ForDevice(plan, launch, spec.Device, known)
}

// ForDevice is New for a GPU as its driver describes it.
func ForDevice(plan *transform.Plan, launch kernels.Launch, device gpu.Device, known kernels.Scalars) (*Extractor, error) {
	if err := launch.Check(); err != nil {
		return nil, err
	}
	kernel := (*analysis.Kernel)(plan)
	if shape := (analysis.Shape{Block: launch.Block, SharedBytes: launch.SharedBytes, Cooperative: launch.Cooperative, IndependentLaunches: launch.IndependentLaunches}); shape != kernel.Shape() {
		return nil, fmt.Errorf("the plan is for %+v and the launch has %+v: analyse the kernel for this launch", kernel.Shape(), shape)
	}
	e := &Extractor{plan: plan, setting: setting{author: launch, gpu: device.Spec()}}
	if kernel.Graph() != nil {
		e.setting.kernel = summarise(plan, trace.Follow(kernel, launch.Grid, trace.Arguments(known)))
		e.setting.authorMapping = newMapping(transform.Original, launch.Block)
		e.original = newEstimate(&e.setting, transform.Original, launch, corrections{})
		e.original.original = e.original
	}
	return e, nil
}

// Vector gives the features of a config, in the order of Names. Every value is finite.
// It fails for a config that is illegal here, and for a kernel that the engine cannot follow at all.
func (e *Extractor) Vector(c transform.Config) ([]float64, error) {
	variant, err := e.estimate(c)
	if err != nil {
		return nil, err
	}
	vector := make([]float64, len(table))
	for i := range table {
		vector[i] = table[i].value(variant)
	}
	return vector, nil
}

func (e *Extractor) estimate(c transform.Config) (*estimate, error) {
	switch {
	case e.original == nil:
		return nil, fmt.Errorf("the kernel has no features, as it cannot be analysed: %w", e.plan.Refusals()[0])
	case c.Nested():
		return nil, fmt.Errorf("%v has no features: a rule ranks the configs of a kernel that launches others, and no model", c)
	case c.Early:
		return nil, fmt.Errorf("%v has no features: what an early start gains is measured, and not predicted", c)
	case c == transform.Original:
		return e.original, nil
	}
	geometry, err := e.plan.Geometry(c)
	if err != nil {
		return nil, err
	}
	launch, err := geometry.Launch(e.setting.author)
	if err != nil {
		return nil, err
	}
	variant := newEstimate(&e.setting, c, launch, corrections{})
	variant.original = e.original
	return variant, nil
}
