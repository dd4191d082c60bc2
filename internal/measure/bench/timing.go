package bench

import (
	"errors"
	"time"

	"github.com/coarsen/coarsen/internal/native/cuda"
)

// sample times launches in batches, until there are enough for the trial's effort.
func (b *Bench) sample(p *Program, t Trial, launch func() error) ([]time.Duration, error) {
	if t.Effort == CheckOnly {
		return nil, nil
	}
	if err := b.gpu.warmUp(); err != nil {
		return nil, err
	}
	var samples []time.Duration
	for {
		events := b.gpu.events[:min(nextBatch(samples, t.Original, t.Effort), maxBatch)]
		if len(events) == 0 {
			return samples, nil
		}
		err := b.gpu.gated(func() error {
			if t.Warm { // the check before has pushed the data out
				if err := errors.Join(b.restore(p), launch()); err != nil {
					return err
				}
			}
			for _, pair := range events {
				if err := b.queueTimed(p, launch, t.Warm, pair); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, pair := range events {
			elapsed, err := pair[1].Since(pair[0])
			if err != nil {
				return nil, err
			}
			samples = append(samples, elapsed)
		}
	}
}

// queueTimed queues one launch on fresh data, between two events.
func (b *Bench) queueTimed(p *Program, launch func() error, warm bool, events [2]cuda.Event) error {
	if err := b.restore(p); err != nil {
		return err
	}
	if !warm {
		if err := b.gpu.flushCache(); err != nil {
			return err
		}
	}
	if err := events[0].Record(); err != nil {
		return err
	}
	if err := launch(); err != nil {
		return err
	}
	return events[1].Record()
}
