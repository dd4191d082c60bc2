package collect

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/measure/worker"
	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// lookAhead is how many variants may wait for the device. It evens out kernels
// that are slow to assemble with those that are slow to run.
const lookAhead = 2048

// built is a job's variant, ready for the device.
type built struct {
	// variant has had its PTX dropped. It is nil if the engine refused the config.
	variant *transform.Variant
	hash    string
	// program is nil after a failure, and if every size is recorded already.
	program *worker.Program
	report  toolchain.Report
	code    sass.Code
	// failure is why the engine or ptxas refused. It makes a record; err ends the run.
	failure, err error
}

// buildersFor shares the cores among some campaigns. One is left to each worker, which spins while it waits for the GPU.
func buildersFor(campaigns int) int { return max(runtime.GOMAXPROCS(0)/campaigns-1, 1) }

// buildAhead builds the groups' jobs on the campaign's cores, and sends them on in order,
// each to be waited for. stop ends the building and waits for it.
func (c *campaign) buildAhead(ctx context.Context, groups []*group) (ordered <-chan *job, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	queue, unbuilt := make(chan *job, lookAhead), make(chan *job)
	var running sync.WaitGroup
	running.Go(func() {
		defer close(queue)
		defer close(unbuilt)
		for _, g := range groups {
			for _, j := range g.jobs {
				select {
				case queue <- j:
					unbuilt <- j
				case <-ctx.Done():
					return
				}
			}
		}
	})
	for range c.builders {
		running.Go(func() {
			for j := range unbuilt {
				j.built = c.build(ctx, j)
				close(j.ready)
			}
		})
	}
	return queue, func() {
		cancel()
		running.Wait()
	}
}

// chooserOn returns the chooser of a kernel that runs on a device. The emulator never fuses a multiply and an add, so a
// variant matches its original there only if it is not pinned.
func chooserOn(device datasets.Device, k *kernels.Kernel, policy choice.Policy) *choice.Chooser {
	if device.GPU == datasets.Emulator {
		policy.Inexact = true
		return choice.New(k, policy, choice.FrontEnd{})
	}
	return choice.New(k, policy, choice.For(k, device.Arch))
}

// write returns a config's variant, and its hash as records have it.
func (c *campaign) write(g *group, config transform.Config) (*transform.Variant, string, error) {
	written, err := c.apply(g.plan, config)
	if err != nil {
		return nil, "", err
	}
	if config == transform.Original || g.basis.Plan == g.plan {
		return written, written.Hash(), nil
	}
	pinned, err := c.apply(g.basis.Plan, config)
	if err != nil {
		return nil, "", err
	}
	return pinned, datasets.VariantHash(written.Hash(), pinned.Hash()), nil
}

// build writes a job's variant, and assembles it if the GPU will need it.
func (c *campaign) build(ctx context.Context, j *job) built {
	if ctx.Err() != nil {
		return built{err: context.Cause(ctx)}
	}
	variant, hash, err := c.write(j.group, j.config)
	if err != nil {
		return built{failure: err}
	}
	b := built{variant: &transform.Variant{Config: variant.Config, Geometry: variant.Geometry, Entry: variant.Entry}, hash: hash}
	unrecorded := func(s *size) bool { return !c.recorded(s.keyOf(j.config, b.hash)) }
	switch {
	case j.config != transform.Original && !slices.ContainsFunc(j.sizes, unrecorded):
	case c.assembler == nil:
		b.program = &worker.Program{Image: []byte(variant.PTX), Entry: variant.Entry}
	default:
		cubin, err := c.assembler.assemble(ctx, variant.PTX, variant.Entry)
		if _, rejected := errors.AsType[*toolchain.CompileError](err); rejected && ctx.Err() == nil {
			b.failure = err
		} else if b.err = err; err == nil {
			b.program, b.report = &worker.Program{Image: cubin.Image, Entry: variant.Entry}, cubin.Report
			b.code = sass.Read(cubin.Image, variant.Entry)[variant.Entry]
		}
	}
	return b
}

func (s *size) keyOf(config transform.Config, variantHash string) datasets.Key {
	key := s.key
	key.Config, key.Variant = config.ID(), variantHash
	return key
}
