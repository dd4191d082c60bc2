package choice

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Result is a variant, and how to launch it. predict.Result has the same fields, and describes them.
type Result struct {
	Variant   *transform.Variant
	Launch    kernels.Launch
	ExtraArgs []uint32
	Warnings  []string
}

// Launching returns how a variant does the work of the author's launch. It fails if the grid does not fit the variant.
func Launching(v *transform.Variant, author kernels.Launch) (*Result, error) {
	launch, err := v.Geometry.Launch(author)
	if err != nil {
		return nil, err
	}
	return &Result{Variant: v, Launch: launch, ExtraArgs: v.ExtraArgs(author)}, nil
}

// Basis is what the variants for a launch are written from.
type Basis struct {
	// Plan is of the kernel with its rounding pinned. If that changes nothing or cannot be done, it is the Chooser's own.
	Plan *transform.Plan
	// Objections say why no variant may run unless the user names it.
	Objections []Objection
}

// Basis pins the kernel's rounding, if it has not been yet.
func (c *Chooser) Basis(ctx context.Context, launch kernels.Launch) (Basis, error) {
	pinned, err := c.pin(ctx)
	if err != nil {
		return Basis{}, err
	}
	var basis Basis
	if basis.Plan, err = c.planOf((*kernels.Kernel)(pinned.Kernel), launch); err != nil {
		return Basis{}, err
	}
	for _, objection := range []*Objection{c.idle(), c.lockstep(basis.Plan), c.inexact(pinned)} {
		if objection != nil {
			basis.Objections = append(basis.Objections, *objection)
		}
	}
	return basis, nil
}

// Caveats are warnings of what cannot be promised of variants that are written in spite of the objections.
func (b Basis) Caveats() (warnings []string) {
	for _, objection := range b.Objections {
		if objection.Verdict != model.DoesNothing {
			warnings = append(warnings, caveat(b.Plan, objection.Reason))
		}
	}
	return warnings
}

func caveat(plan *transform.Plan, reason string) string {
	return fmt.Sprintf("the results of %s cannot be promised to stay the same, as %s", kernelOf(plan).Name(), reason)
}

func kernelOf(plan *transform.Plan) *kernels.Kernel {
	return (*kernels.Kernel)((*analysis.Kernel)(plan).Source())
}

// Apply writes the variant of a config that the user named. What would rule it out of a
// decision is a warning here. A launch that fails kernels.Kernel.CheckShared allows only the original.
func (c *Chooser) Apply(ctx context.Context, launch kernels.Launch, config transform.Config) (*Result, error) {
	plan, err := c.Plan(launch)
	if err != nil {
		return nil, err
	}
	if config == transform.Original {
		return keep(plan, launch)
	}
	result, err := c.apply(ctx, plan, launch, config)
	if err != nil {
		return nil, fmt.Errorf("cannot apply %v: %w", config, err)
	}
	return result, nil
}

// ApplyMeasured is Apply for a config that a search found. If there is an objection, it gives the original and a warning.
func (c *Chooser) ApplyMeasured(ctx context.Context, launch kernels.Launch, config transform.Config) (*Result, error) {
	if config == transform.Original {
		return c.Apply(ctx, launch, config)
	}
	basis, err := c.Basis(ctx, launch)
	if err != nil {
		return nil, err
	}
	if len(basis.Objections) == 0 {
		return c.Apply(ctx, launch, config)
	}
	kept, err := c.Apply(ctx, launch, transform.Original)
	if err == nil {
		kept.Warnings = []string{c.leftAlone(basis.Objections[0])}
	}
	return kept, err
}

func (c *Chooser) apply(ctx context.Context, plan *transform.Plan, launch kernels.Launch, config transform.Config) (*Result, error) {
	if err := c.kernel.CheckShared(launch); err != nil {
		return nil, err
	}
	if err := fits(plan, launch, config); err != nil {
		return nil, err
	}
	basis, err := c.Basis(ctx, launch)
	if err != nil {
		return nil, err
	}
	variant, err := c.write(basis.Plan, launch, config)
	if err == nil {
		err = c.checkEarly(ctx, variant)
	}
	if err != nil {
		return nil, err
	}
	result, err := Launching(variant, launch)
	if err != nil {
		return nil, err
	}
	result.Warnings = basis.Caveats()
	if reason := c.limit(plan, Request{Launch: launch}, config); reason != "" {
		result.Warnings = append(result.Warnings, caveat(plan, reason))
	}
	return result, nil
}

// fits says why a config is not Launchable, or is nil.
func fits(plan *transform.Plan, launch kernels.Launch, config transform.Config) error {
	geometry, err := plan.Geometry(config)
	if err == nil {
		_, err = geometry.Launch(launch)
	}
	return err
}

// keep returns the original.
func keep(plan *transform.Plan, launch kernels.Launch) (*Result, error) {
	variant, err := plan.Apply(transform.Original)
	if err != nil {
		return nil, err
	}
	return Launching(variant, launch)
}

// variantKey is the same for the launches of a kernel that one variant serves.
type variantKey struct {
	shape  kernels.Launch
	config transform.Config
}

func (c *Chooser) keyOf(launch kernels.Launch, config transform.Config) variantKey {
	key := variantKey{shapeOf(launch), config}
	key.shape.IndependentLaunches = launch.IndependentLaunches && config.Nested()
	// Other code reads the size of its dynamic shared memory as it runs.
	if !analysis.FromOpenCLDriver(c.source().Module()) {
		key.shape.SharedBytes = 0
	}
	return key
}

// write writes a variant from the plan of a Basis.
func (c *Chooser) write(plan *transform.Plan, launch kernels.Launch, config transform.Config) (*transform.Variant, error) {
	if !c.frontEnd.OneModule {
		return plan.Apply(config)
	}
	// A linker takes entries of one name in several files to be the same, so the name covers all that decides the code.
	shape := c.keyOf(launch, config).shape
	identity := fmt.Sprint(kernelOf(plan).Hash(), shape.Block, config, transform.EngineVersion)
	if config.Nested() {
		identity += fmt.Sprint(shape.IndependentLaunches)
	}
	if shape.Cooperative || shape.SharedBytes > 0 {
		identity += fmt.Sprint(shape.Cooperative, shape.SharedBytes)
	}
	return plan.ApplyAs(config, c.kernel.Entry()+"_coarse_"+digest(identity)[:12])
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
