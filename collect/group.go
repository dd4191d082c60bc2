package collect

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/measure/bench"
	"github.com/coarsen/coarsen/internal/measure/worker"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/kernels/corpus"
	"github.com/coarsen/coarsen/transform"
)

// group is the workloads that share a kernel and a plan, and so share variants.
// They are on the device together, smallest first.
type group struct {
	worker.Subject
	// plan is of the kernel as it was written, and basis is what its variants are written from.
	plan  *transform.Plan
	basis choice.Basis
	// sizes has an element for each of the subject's workloads, and a second one where it is also measured warm.
	sizes []*size
	// original is the job that measures the original, and jobs are the others.
	original *job
	jobs     []*job
}

// size is one workload of a group, and how its original has fared.
type size struct {
	*kernels.Workload
	slot int
	warm bool
	// key names its records, but for the config and the variant.
	key datasets.Key
	// wantsOriginal is set if the original was among the selected configs.
	wantsOriginal bool
	baseline
}

// job is one config of a group. The fields after ready are set once it is closed.
type job struct {
	group  *group
	config transform.Config
	sizes  []*size

	ready chan struct{}
	built
}

// groups loads the kernels, sorts the workloads into groups and lists their
// jobs. It finds all bad input, before anything is recorded.
func (c *campaign) groups(ctx context.Context, workloads []*kernels.Workload) ([]*group, error) {
	workloads = c.runnable(workloads, c.session.Device.SM)
	loaded := make([]*kernels.Kernel, len(workloads))
	err := inParallel(len(workloads), func(i int) (err error) {
		if loaded[i], err = workloads[i].Kernel(ctx, c.session.Device.SM); err != nil {
			return err
		}
		return workloads[i].CheckShared(loaded[i])
	})
	if err != nil {
		return nil, err
	}

	type identity struct {
		kernel *kernels.Kernel
		launch kernels.Launch
	}
	var groups []*group
	known := map[identity]*group{}
	for i, w := range workloads {
		w = w.For(loaded[i])
		id := identity{loaded[i], w.Launch}
		id.launch.Grid = kernels.Dim3{}
		if known[id] == nil {
			known[id] = &group{Subject: worker.Subject{Kernel: loaded[i]}}
			groups = append(groups, known[id])
		}
		known[id].Workloads = append(known[id].Workloads, w)
	}
	if err := inParallel(len(groups), func(i int) error { return c.plan(ctx, groups[i]) }); err != nil {
		return nil, err
	}
	for _, g := range groups {
		if g.original.failure != nil {
			return nil, c.explainRejection(ctx, g)
		}
	}
	c.warnOfCaveats(groups)
	return groups, nil
}

// runnable leaves out the bundled kernels that are too new for a GPU, so that it can still measure the rest.
func (c *campaign) runnable(workloads []*kernels.Workload, sm int) []*kernels.Workload {
	warned := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(workloads), func(w *kernels.Workload) bool {
		tooNew := sm < 80 && w.File == "" && corpus.NeedsSM80(w.Name)
		if tooNew && c.Warn != nil && !warned[w.Name] {
			warned[w.Name] = true
			c.Warn(w.Name + " is left out, as it needs sm_80 or later")
		}
		return tooNew
	})
}

// plan lists a group's jobs in shuffled order, and builds its original.
func (c *campaign) plan(ctx context.Context, g *group) (err error) {
	slices.SortStableFunc(g.Workloads, smallerLaunch)
	// What is measured must be what is recorded.
	if c.anonymous {
		g.Kernel, err = g.Kernel.Anonymous()
	}
	var chooser *choice.Chooser
	if err == nil {
		chooser = chooserOn(c.device, g.Kernel, choice.Policy{})
		g.plan, err = chooser.Plan(g.Workloads[0].Launch)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", g.Workloads[0], err)
	}
	g.sizes = c.sizesOf(g)
	jobs := map[transform.Config]*job{}
	for _, s := range g.sizes {
		for _, config := range c.Select(s.Workload, g.plan) {
			if config == transform.Original {
				s.wantsOriginal = true
				continue
			}
			if jobs[config] == nil {
				jobs[config] = &job{group: g, config: config, ready: make(chan struct{})}
				g.jobs = append(g.jobs, jobs[config])
			}
			if j := jobs[config]; !slices.Contains(j.sizes, s) {
				j.sizes = append(j.sizes, s)
			}
		}
	}
	shuffle(g.jobs, uint64(c.Round), g.Kernel.Hash())
	if len(g.jobs) > 0 {
		if g.basis, err = chooser.Basis(ctx, g.Workloads[0].Launch); err != nil {
			return err
		}
	}
	g.original = &job{group: g, sizes: g.sizes}
	g.original.built = c.build(ctx, g.original)
	g.Original = g.original.program
	return g.original.err
}

// Buffers of under leastWarmBytes arrive within a microsecond, wherever they are.
const leastWarmBytes = 256 << 10

func (c *campaign) sizesOf(g *group) (sizes []*size) {
	for slot, w := range g.Workloads {
		cold := size{Workload: w, slot: slot, key: datasets.Key{Kernel: g.Kernel.Hash(), Workload: w.Hash(), Device: c.device.ID(), Round: c.Round}}
		sizes = append(sizes, &cold)
		var bytes uint64
		for _, b := range w.Buffers {
			bytes += b.Bytes()
		}
		if c.Warm && bytes >= leastWarmBytes && bytes <= uint64(c.session.Device.Figures.L2Bytes) {
			warm := cold
			warm.warm, warm.key.Workload = true, datasets.WarmHash(w.Hash())
			sizes = append(sizes, &warm)
		}
	}
	return sizes
}

func (c *campaign) warnOfCaveats(groups []*group) {
	warned := map[string]bool{}
	for _, g := range groups {
		for _, caveat := range g.basis.Caveats() {
			if c.Warn != nil && !warned[caveat] {
				warned[caveat] = true
				c.Warn(caveat)
			}
		}
	}
}

// explainRejection says why ptxas does not take an original. The usual cause is
// PTX from a later release, and the driver can tell whether it is behind too.
func (c *campaign) explainRejection(ctx context.Context, g *group) error {
	if _, rejected := errors.AsType[*toolchain.CompileError](g.original.failure); rejected {
		subject := g.Subject
		subject.Original = &worker.Program{Image: []byte(g.Kernel.PTX()), Entry: g.Kernel.Entry()}
		_, err := c.session.Try(ctx, &subject, 0, subject.Original, bench.Trial{Launch: g.Workloads[0].Launch})
		if fault.IsInput(err) {
			return fmt.Errorf("%s: %w", g.Workloads[0].Name, err)
		}
	}
	return fault.Inputf("%s: %w", g.Workloads[0].Name, g.original.failure)
}

// inParallel calls do for each index on all cores, and returns the error of the lowest.
func inParallel(count int, do func(int) error) error {
	failures := make([]error, count)
	var tasks errgroup.Group
	tasks.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		tasks.Go(func() error {
			failures[i] = do(i)
			return failures[i]
		})
	}
	if tasks.Wait() == nil {
		return nil
	}
	return failures[slices.IndexFunc(failures, func(err error) bool { return err != nil })]
}
