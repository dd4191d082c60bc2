package standin

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/coarsen/coarsen/internal/toolchain"
)

// The time that ptxas gets for a file's variants. On rare ones it runs for many minutes.
const assemblyTime, assemblyTimeEach = time.Minute, 2 * time.Second

// dropUnfit assembles the variants, and drops those that spill registers, or all if ptxas does not take them.
// nvcc may only embed the PTX, and a fault in it would then stop the whole file from loading.
func (u *unit) dropUnfit(ctx context.Context) error {
	var entries []string
	for _, k := range u.kernels {
		for _, v := range k.variants() {
			entries = append(entries, v.Entry)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	limit := assemblyTime + time.Duration(len(entries))*assemblyTimeEach
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var reports map[string]toolchain.Report
	ptxas, err := exec.LookPath("ptxas") // nvcc has put its own first
	if err == nil {
		reports, err = toolchain.Resources(ctx, ptxas, u.withVariants(), entries, u.relocatable)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("ptxas took over %v on its variants", limit)
	}
	for _, k := range u.kernels {
		for i, c := range k.choices {
			switch {
			case c.variant == nil:
			case err != nil:
				k.choices[i] = choice{shape: c.shape, reason: "ptxas did not take the variants"}
			case c.config == nil && reports[c.variant.Entry].SpillStoreBytes > 0:
				k.choices[i] = choice{shape: c.shape, reason: fmt.Sprintf("%v would spill registers", c.variant.Config)}
			}
		}
	}
	return err
}
