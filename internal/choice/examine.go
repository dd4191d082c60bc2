package choice

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/coarsen/coarsen/internal/native/cubin"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// wish is a variant that a decision would like to run.
type wish struct {
	chooser *Chooser
	launch  kernels.Launch
	config  transform.Config
}

// finding is what writing and assembling a variant showed. It does not change once it is returned.
type finding struct {
	variant *transform.Variant
	// failure is why the engine or ptxas did not take it.
	failure error
	// spill is in bytes, and cost is its SpillCost.
	spill int
	cost  float64
}

func (f *finding) disappoints() bool { return f.failure != nil || f.cost > 1 }

// examiner returns a finding for each wish. Its only error is the context's.
type examiner func(context.Context, []wish) ([]*finding, error)

// examineApart is the examiner of variants that are each a module. The chooser keeps what it finds.
func examineApart(ctx context.Context, wishes []wish) ([]*finding, error) {
	findings := make([]*finding, len(wishes))
	for i, w := range wishes {
		c := w.chooser
		var err error
		findings[i], err = c.findings.Get(ctx, c.keyOf(w.launch, w.config), maxVariants, func() (*finding, error) {
			f := w.write(ctx)
			if f.failure != nil {
				return f, ctx.Err()
			}
			spills, err := c.spills(ctx, f.variant.PTX, f.variant.Entry)
			if err == nil {
				c.weigh(ctx, f, spills[f.variant.Entry])
			} else if stopped(err) || c.assembles(ctx) {
				// A ptxas that does not take the original either, being older than its PTX, says nothing against a variant.
				f.failure = err
			}
			return f, ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	return findings, nil
}

// examineTogether is the examiner of variants that go into one module. One run of ptxas serves them all. Each must be
// shown to assemble: a build may only embed the PTX, and a fault in it would then stop the whole module from loading.
func examineTogether(ctx context.Context, wishes []wish) ([]*finding, error) {
	findings := make([]*finding, len(wishes))
	inParallel(len(wishes), func(i int) { findings[i] = wishes[i].write(ctx) })
	var written []int
	for i, f := range findings {
		if f.failure == nil {
			written = append(written, i)
		}
	}
	assemble := func(some ...int) (map[string]int, error) {
		variants, entries := Variants{}, []string{}
		for _, i := range some {
			entry := wishes[i].chooser.source().Entry()
			variants[entry], entries = append(variants[entry], findings[i].variant), append(entries, findings[i].variant.Entry)
		}
		return wishes[0].chooser.spills(ctx, variants.In(wishes[0].chooser.source().Module()), entries...)
	}
	if len(written) == 0 {
		return findings, ctx.Err()
	}
	spills, err := assemble(written...)
	someAtFault := err != nil && len(written) > 1 && !stopped(err) && wishes[0].chooser.assembles(ctx)
	inParallel(len(written), func(at int) {
		i, spills, err := written[at], spills, err
		if someAtFault {
			spills, err = assemble(i)
		}
		if findings[i].failure = err; err == nil {
			wishes[i].chooser.weigh(ctx, findings[i], spills[findings[i].variant.Entry])
		}
	})
	return findings, ctx.Err()
}

func (w wish) write(ctx context.Context) *finding {
	f := &finding{cost: 1}
	w.launch.Grid = kernels.Dim3{1, 1, 1} // no variant depends on it, and one that counts threads may be past CUDA's limits
	basis, err := w.chooser.Basis(ctx, w.launch)
	if f.failure = err; err == nil {
		f.variant, f.failure = w.chooser.write(basis.Plan, w.launch, w.config)
	}
	return f
}

// spills returns the most bytes that any of the assemblers has each entry spill.
func (c *Chooser) spills(ctx context.Context, ptxText string, entries ...string) (map[string]int, error) {
	spills := map[string]int{}
	for _, ptxas := range c.frontEnd.Assemblers {
		_, reports, err := cubin.Assembler(ptxas).Assemble(ctx, ptxText, entries)
		if err != nil {
			return nil, err
		}
		for entry, report := range reports {
			spills[entry] = max(spills[entry], report.SpillStoreBytes)
		}
	}
	return spills, nil
}

func (c *Chooser) originalSpill(ctx context.Context) (int, error) {
	return c.ownSpill.Get(ctx, struct{}{}, 1, func() (int, error) {
		spills, err := c.spills(ctx, c.kernel.PTX(), c.kernel.Entry())
		return spills[c.kernel.Entry()], err
	})
}

// assembles reports whether the assemblers take the original.
func (c *Chooser) assembles(ctx context.Context) bool {
	_, err := c.originalSpill(ctx)
	return err == nil
}

// weigh prices a spill. Merged launches gain far more than any spill costs.
func (c *Chooser) weigh(ctx context.Context, f *finding, spill int) {
	if f.spill = spill; spill > freeSpill && !f.variant.Config.Nested() {
		own, _ := c.originalSpill(ctx) // if that is not known, all of the spill is the variant's
		f.cost = SpillCost(spill, own)
	}
}

// stopped reports whether ptxas ran past its time limit.
func stopped(err error) bool {
	rejection, ok := errors.AsType[*toolchain.CompileError](err)
	return ok && rejection.StoppedAfter > 0
}

// String says what is wrong with a variant that disappoints.
func (f *finding) String() string {
	if f.failure != nil {
		return f.failure.Error()
	}
	return fmt.Sprintf("it would spill %d bytes of registers", f.spill)
}

// inParallel calls do for each index, on all cores.
func inParallel(count int, do func(int)) {
	var tasks errgroup.Group
	tasks.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		tasks.Go(func() error { do(i); return nil })
	}
	_ = tasks.Wait() // none fails
}
