package collect

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/measure/bench"
	"github.com/coarsen/coarsen/internal/measure/worker"
	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/transform"
)

// campaign takes groups of workloads through one worker. Run and Verify differ
// in its effort, and in what they do with its records.
type campaign struct {
	Options
	effort bench.Effort
	// anonymous runs each kernel as a dataset holds it.
	anonymous bool
	// lookUp finds an earlier record; it is called from many goroutines. keep takes a new one.
	lookUp func(datasets.Key) (datasets.Measurement, bool)
	keep   func(*size, transform.Config, datasets.Measurement) error

	session   *worker.Session
	assembler *assembler // nil for the emulator
	device    datasets.Device
	meter     *meter
	// builders is the number of cores that build its variants.
	builders int
	summary  Summary
}

// start starts the worker. The caller closes the campaign's session.
func start(ctx context.Context, options Options, sanitizer []string) (*campaign, error) {
	c := &campaign{Options: options, device: datasets.Device{GPU: datasets.Emulator}, meter: &meter{report: options.Progress}, builders: buildersFor(1)}
	c.summary.Counts = map[datasets.Status]int{}
	c.lookUp = func(datasets.Key) (datasets.Measurement, bool) { return datasets.Measurement{}, false }
	if c.Select == nil {
		c.Select = Candidates
	}
	if c.apply == nil {
		c.apply = (*transform.Plan).Apply
	}
	var err error
	c.session, err = worker.Start(ctx, worker.Options{Emulator: c.Device == Emulator, GPU: c.gpu, Sanitizer: sanitizer, Timeout: c.Timeout})
	if err != nil {
		return nil, err
	}
	if gpu := c.session.Device; c.Device != Emulator {
		if c.assembler, err = newAssembler(ctx, gpu); err != nil {
			c.session.Close()
			return nil, err
		}
		c.device = deviceRecord(gpu, c.assembler.version)
	}
	return c, nil
}

// deviceRecord has the figures of a GPU that is not a listed card.
func deviceRecord(gpu cuda.Device, toolkit string) datasets.Device {
	return datasets.Device{
		GPU: gpu.Name, Arch: gpu.SM, Driver: cmp.Or(gpu.Driver, "CUDA "+gpu.CUDA.String()), Toolkit: toolkit, Figures: gpu.GPU().Spec().Figures,
	}
}

func (c *campaign) recorded(key datasets.Key) bool {
	_, found := c.lookUp(key)
	return found
}

// run tries every job of the groups on each of its sizes. The meter must expect them.
func (c *campaign) run(ctx context.Context, groups []*group) error {
	queue, stop := c.buildAhead(ctx, groups)
	defer stop()
	for _, g := range groups {
		for _, s := range g.sizes {
			if m, found := c.lookUp(s.keyOf(transform.Original, g.original.hash)); found && m.Status.Matched() {
				c.summary.Resumed++
			} else if err := c.measureOriginal(ctx, g, s); err != nil {
				return err
			}
			c.meter.advance(s)
		}
		for range g.jobs {
			if err := c.runNext(ctx, queue); err != nil {
				return err
			}
		}
	}
	return nil
}

// runNext waits for the next variant, and tries it on each size while it is loaded.
func (c *campaign) runNext(ctx context.Context, queue <-chan *job) error {
	waiting := time.Now()
	j, more := <-queue
	if !more {
		return context.Cause(ctx)
	}
	<-j.ready
	c.summary.AssemblerWait += time.Since(waiting)
	if j.err != nil {
		return j.err
	}
	for _, s := range j.sizes {
		if err := c.measure(ctx, j, s); err != nil {
			return err
		}
		c.meter.advance(s)
	}
	j.built = built{}
	return nil
}

// measure makes the record of one variant on one size, unless it exists or the original fails there.
func (c *campaign) measure(ctx context.Context, j *job, s *size) error {
	trial, outcome := j.trial(s)
	hash := j.hash
	if outcome.Status == datasets.Refused {
		hash = ""
	}
	key := s.keyOf(j.config, hash)
	if c.recorded(key) {
		c.summary.Resumed++
		return nil
	}
	if !s.failed && s.stale(c.effort) {
		if err := c.measureOriginal(ctx, j.group, s); err != nil {
			return err
		}
	}
	if s.failed {
		return nil
	}
	if outcome.Status == "" {
		trial.Effort, trial.Original = c.effort, s.time()
		var err error
		outcome, err = c.session.Try(ctx, &j.group.Subject, s.slot, j.program, trial)
		if failed, ok := errors.AsType[*worker.OriginalError](err); ok {
			return c.abandon(j.group, s, failed.Outcome)
		} else if err != nil {
			return err
		}
		s.trials++
	}
	return c.record(j, s, key, outcome)
}

// trial returns how to launch the job's variant on a size, or else the outcome of one that cannot be.
func (j *job) trial(s *size) (bench.Trial, worker.Outcome) {
	if j.variant == nil {
		return bench.Trial{}, worker.Outcome{Status: datasets.Refused, Detail: j.failure.Error()}
	}
	launch, err := j.variant.Geometry.Launch(s.Launch)
	switch {
	case err != nil:
		return bench.Trial{}, worker.Outcome{Status: datasets.Refused, Detail: err.Error()}
	case j.failure != nil:
		return bench.Trial{}, worker.Outcome{Status: datasets.AssemblyFailed, Detail: j.failure.Error()}
	}
	return bench.Trial{Launch: launch, Extra: j.variant.ExtraArgs(s.Launch), Warm: s.warm}, worker.Outcome{}
}

func (c *campaign) record(j *job, s *size, key datasets.Key, outcome worker.Outcome) error {
	m := datasets.Measurement{
		Key: key, Engine: transform.EngineVersion, Status: outcome.Status, Detail: outcome.Detail,
		Time: outcome.Timing.Median, Spread: outcome.Timing.Spread, Repeats: outcome.Timing.Repeats,
		Registers: j.report.Registers, SpillBytes: j.report.SpillStoreBytes, Code: j.code,
	}
	if m.Time > 0 {
		m.OriginalTime = s.time()
	}
	if err := c.keep(s, j.config, m); err != nil {
		return err
	}
	c.summary.Counts[m.Status]++
	return nil
}
