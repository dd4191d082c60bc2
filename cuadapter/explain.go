package cuadapter

import (
	"errors"
	"fmt"

	"gorgonia.org/cu"
)

// unsupportedPTXVersion is a status for which cu has no name.
const unsupportedPTXVersion = cu.Success + 222

// explain adds the likely cause to those of the driver's errors that do not tell it.
func explain(err error) error {
	switch {
	case errors.Is(err, unsupportedPTXVersion):
		return fmt.Errorf("%w: the PTX is newer than the driver, so update the driver or use an older toolkit", err)
	case errors.Is(err, cu.InvalidContext):
		return fmt.Errorf("%w: lock the goroutine to a thread with a current context, as CUContext.Lock does", err)
	case errors.Is(err, cu.CooperativeLaunchTooLarge):
		return fmt.Errorf("%w: all blocks of a cooperative launch must fit the GPU at once", err)
	}
	return err
}
