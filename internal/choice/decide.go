package choice

import (
	"context"
	"errors"
	"fmt"

	"github.com/coarsen/coarsen/internal/native/rounding"
)

// Decide says what runs for a launch. A kernel that cannot be transformed is no error, and nor is a failure of ptxas.
func (c *Chooser) Decide(ctx context.Context, r Request) (*Decision, error) {
	d, err := c.draft(r)
	if err == nil {
		err = settle(ctx, []*draft{d}, examineApart)
	}
	if err != nil {
		return nil, err
	}
	return d.Decision, nil
}

// checkRounding closes an open draft whose kernel cannot be pinned.
func (d *draft) checkRounding(ctx context.Context) error {
	pinned, err := d.chooser.pin(ctx)
	if objection := d.chooser.inexact(pinned); objection != nil {
		d.objectAloud(objection)
		if !errors.Is(pinned.Err, rounding.ErrNoAssembler) && !errors.Is(pinned.Err, rounding.ErrUnclear) && d.Failure == nil {
			d.Failure = fmt.Errorf("%s is left alone: %w", d.chooser.kernel.Name(), pinned.Err)
		}
	}
	return err
}

// settle builds the favourite of each open draft, and then the next best of those that it disappoints, until every
// pick has been built.
func settle(ctx context.Context, drafts []*draft, examine examiner) error {
	for _, d := range drafts {
		if d.open() {
			if err := d.checkRounding(ctx); err != nil {
				return err
			}
		}
	}
	c := contest{found: map[wishKey]*finding{}}
	for {
		picks, wishes, keys := c.round(drafts)
		if len(wishes) == 0 {
			for i, d := range drafts {
				if err := c.conclude(d, picks[i]); err != nil {
					return err
				}
			}
			return nil
		}
		findings, err := examine(ctx, wishes)
		if err != nil {
			return err
		}
		for i, f := range findings {
			c.found[keys[i]], c.outOfTime = f, c.outOfTime || stopped(f.failure)
		}
	}
}
