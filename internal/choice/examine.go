package choice

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/native/cubin"
	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// wish is a variant that a decision would like to run.
type wish struct {
	chooser *Chooser
	launch  kernels.Launch
	config  transform.Config
	// purse, if not nil, pays for it, by its worth.
	purse *purse
	worth float64
}

var errTooLarge = errors.New("it would take too long to build")

// pay takes the effort of a variant that has been written from the wish's purse, or else rules the variant out.
func (w wish) pay(f *finding, paidOriginals map[*purse]bool) {
	if w.purse == nil || f.failure != nil {
		return
	}
	size := effortOf(f.variant.Definition())
	affordable := w.purse.affords(size, w.worth)
	if w.purse.left -= writeEffort(size); !affordable {
		f.variant, f.failure = nil, errTooLarge
		return
	}
	if w.purse.left -= assembleEffort(size); !paidOriginals[w.purse] {
		w.purse.left, paidOriginals[w.purse] = w.purse.left-w.purse.size-toolEffort, true
	}
}

// finding is what writing and assembling a variant showed. It does not change once it is returned.
type finding struct {
	variant *transform.Variant
	// failure is why the engine or ptxas did not take it.
	failure error
	// machine is what ptxas made of it, and author of its original. Either is zero if that is not known.
	machine, author features.Machine
}

func (f *finding) spillCost() float64 {
	return model.SpillCost(f.machine.SpillBytes, f.author.SpillBytes)
}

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
			if f.failure = c.checkEarly(ctx, f.variant); f.failure != nil {
				return f, ctx.Err()
			}
			machines, err := c.machines(ctx, f.variant.PTX, nil, f.variant.Entry)
			if err == nil {
				f.machine = machines[f.variant.Entry]
				f.author, _ = c.ownMachine(ctx) // if that is not known, all of a spill is the variant's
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
	InParallel(len(wishes), func(i int) {
		if findings[i] = wishes[i].write(ctx); findings[i].failure == nil {
			findings[i].variant.PTX = "" // each has a copy of the module
		}
	})
	var written []int
	paidOriginals := map[*purse]bool{}
	for i, f := range findings {
		if wishes[i].pay(f, paidOriginals); f.failure == nil {
			written = append(written, i)
		}
	}
	assemble := func(some ...int) (map[string]features.Machine, error) {
		variants, entries, early := Variants{}, []string{}, []string{}
		for _, i := range some {
			early = append(early, earlyOf(findings[i].variant)...)
			entry := wishes[i].chooser.source().Entry()
			variants[entry], entries = append(variants[entry], AdditionOf(findings[i].variant)), append(entries, entry.Name, findings[i].variant.Entry)
		}
		slices.Sort(entries)
		return wishes[0].chooser.machines(ctx, variants.In(wishes[0].chooser.source().Module()), early, slices.Compact(entries)...)
	}
	if len(written) == 0 {
		return findings, ctx.Err()
	}
	machines, err := assemble(written...)
	someAtFault := err != nil && len(written) > 1 && !stopped(err) && wishes[0].chooser.assembles(ctx)
	InParallel(len(written), func(at int) {
		i, machines, err := written[at], machines, err
		if someAtFault {
			machines, err = assemble(i)
		}
		if findings[i].failure = err; err == nil {
			findings[i].machine, findings[i].author = machines[findings[i].variant.Entry], machines[wishes[i].chooser.kernel.Entry()]
		}
	})
	return findings, ctx.Err()
}

func (w wish) write(ctx context.Context) *finding {
	f := &finding{failure: ctx.Err()}
	if f.failure != nil {
		return f
	}
	w.launch.Grid = kernels.Dim3{1, 1, 1} // no variant depends on it, and one that counts threads may be past CUDA's limits
	basis, err := w.chooser.Basis(ctx, w.launch)
	if f.failure = err; err == nil {
		f.variant, f.failure = w.chooser.write(basis.Plan, w.launch, w.config)
	}
	return f
}

// machines returns what the last of the assemblers makes of each entry, with the most bytes that any has it spill.
// It fails if any makes code for one of the early entries that does not wait first.
func (c *Chooser) machines(ctx context.Context, ptxText string, early []string, entries ...string) (map[string]features.Machine, error) {
	machines, ptxText := map[string]features.Machine{}, c.source().Module().Sparing(ptxText, entries)
	for _, ptxas := range c.frontEnd.Assemblers {
		image, reports, err := cubin.Assembler(ptxas).Assemble(ctx, ptxText, entries)
		if err == nil {
			err = CheckWaits(image, early...)
		}
		if err != nil {
			return nil, err
		}
		outlines := sass.Read(image, entries...)
		for entry, report := range reports {
			machines[entry] = features.Machine{
				Registers: report.Registers, SpillBytes: max(machines[entry].SpillBytes, report.SpillStoreBytes), Code: outlines[entry],
			}
		}
	}
	return machines, nil
}

func (c *Chooser) ownMachine(ctx context.Context) (features.Machine, error) {
	return c.own.Get(ctx, struct{}{}, 1, func() (features.Machine, error) {
		machines, err := c.machines(ctx, c.kernel.PTX(), nil, c.kernel.Entry())
		return machines[c.kernel.Entry()], err
	})
}

// assembles reports whether the assemblers take the original.
func (c *Chooser) assembles(ctx context.Context) bool {
	_, err := c.ownMachine(ctx)
	return err == nil
}

// stopped reports whether ptxas ran past its time limit.
func stopped(err error) bool {
	rejection, ok := errors.AsType[*toolchain.CompileError](err)
	return ok && rejection.StoppedAfter > 0
}

// fault says what is wrong with a variant that disappoints.
func (f *finding) fault(revised model.Forecast) string {
	switch {
	case f.failure != nil:
		return f.failure.Error()
	case f.spillCost() > 0:
		return fmt.Sprintf("it would spill %d bytes of registers", f.machine.SpillBytes)
	}
	return fmt.Sprintf("its machine code is predicted at %.2fx, with a %.0f%% risk", math.Exp(revised.Gain), 100*revised.Risk)
}

// InParallel calls do for each index, on all cores.
func InParallel(count int, do func(int)) {
	var tasks errgroup.Group
	tasks.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		tasks.Go(func() error { do(i); return nil })
	}
	_ = tasks.Wait() // none fails
}
