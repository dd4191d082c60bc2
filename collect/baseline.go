package collect

import (
	"context"
	"errors"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/measure/bench"
	"github.com/coarsen/coarsen/internal/measure/worker"
	"github.com/coarsen/coarsen/transform"
)

const (
	// The original is measured again after every baselineInterval variants. They
	// are compared with the median of its last baselineWindow times, which follows
	// a drift of the clocks but not one stray time.
	baselineInterval = 25
	baselineWindow   = 3
)

// baseline is what this run knows of the original on one workload.
type baseline struct {
	times []time.Duration
	// trials counts the variants tried since the last of the times.
	trials int
	// failed means that the workload has been given up.
	failed bool
}

// stale reports whether the original must be measured before the next variant.
func (b *baseline) stale(effort bench.Effort) bool {
	return len(b.times) == 0 || effort != bench.CheckOnly && b.trials >= baselineInterval
}

// time is the original's time now, or 0 if nothing is being timed.
func (b *baseline) time() time.Duration {
	return bench.Summarize(b.times[max(len(b.times)-baselineWindow, 0):]).Median
}

// measureOriginal tries the original like any variant. That also shows whether
// it repeats its own results: if not, no variant could be blamed for a mismatch.
func (c *campaign) measureOriginal(ctx context.Context, g *group, s *size) error {
	trial := bench.Trial{Launch: s.Launch, Effort: c.effort, Original: s.time(), Warm: s.warm}
	if c.effort == bench.Quick && len(s.times) == 0 {
		trial.Effort = bench.Careful
	}
	outcome, err := c.session.Try(ctx, &g.Subject, s.slot, g.Original, trial)
	if failed, ok := errors.AsType[*worker.OriginalError](err); ok {
		return c.abandon(g, s, failed.Outcome)
	} else if err != nil {
		return err
	}
	if outcome.Status == datasets.Mismatch {
		outcome.Detail = "two launches give different results, so give its outputs a tolerance or remove its race: " + outcome.Detail
	}
	if !outcome.Status.Matched() {
		return c.abandon(g, s, outcome)
	}
	s.times, s.trials = append(s.times, outcome.Timing.Median), 0
	key := s.keyOf(transform.Original, g.original.hash)
	if m, found := c.lookUp(key); len(s.times) > 1 || found && m.Status.Matched() {
		return nil
	}
	return c.record(g.original, s, key, outcome)
}

// abandon gives up a workload on which the original fails. The next run tries it again.
func (c *campaign) abandon(g *group, s *size, outcome worker.Outcome) error {
	s.failed = true
	c.summary.Skipped = append(c.summary.Skipped, &SkippedError{s.Workload, (&worker.OriginalError{Outcome: outcome}).Error()})
	key := s.keyOf(transform.Original, g.original.hash)
	if m, found := c.lookUp(key); found && m.Status == outcome.Status {
		return nil
	}
	return c.record(g.original, s, key, outcome)
}
