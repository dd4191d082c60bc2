package choice

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/transform"
)

// ErrReadsEarly rules out an Early variant.
var ErrReadsEarly = errors.New("its machine code may read memory before it waits for the kernel ahead of it")

// CheckWaits returns ErrReadsEarly unless each of some entries of a cubin waits first.
func CheckWaits(image []byte, entries ...string) error {
	if slices.ContainsFunc(entries, func(entry string) bool { return !sass.WaitsFirst(image, entry) }) {
		return ErrReadsEarly
	}
	return nil
}

// earlyOf lists a variant's entry if it is Early.
func earlyOf(v *transform.Variant) []string {
	if v.Config.Early {
		return []string{v.Entry}
	}
	return nil
}

// checkEarly assembles an Early variant, to see that it waits first.
func (c *Chooser) checkEarly(ctx context.Context, v *transform.Variant) error {
	if !v.Config.Early {
		return nil
	}
	if len(c.frontEnd.Assemblers) == 0 {
		return fmt.Errorf("its machine code must be checked: %w", ErrNoAssembler)
	}
	_, err := c.machines(ctx, v.PTX, earlyOf(v), v.Entry)
	return err
}
