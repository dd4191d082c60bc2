package choice

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

func (c *Chooser) source() *ptx.Kernel { return (*ptx.Kernel)(c.kernel) }

// refusal concerns no one instruction, and so points to the entry.
func (c *Chooser) refusal(reason string) transform.Refusal {
	return transform.Refusal{Reason: reason, Line: c.source().Entry().Line}
}

// limit returns why a config that is legal cannot be launched by the front end, or "".
func (c *Chooser) limit(plan *transform.Plan, r Request, config transform.Config) string {
	switch {
	case config == transform.Original:
	case (config.Blocks.Count() > 1 || config.Pack > 1) && c.localArguments() > 1 && analysis.FromOpenCLDriver(c.source().Module()):
		return "it has several __local arguments, which the driver lays out in its own way, so work-groups cannot be merged"
	case r.MostDimensions > 0:
		if geometry, err := plan.Geometry(config); err == nil && slices.ContainsFunc(geometry.Block[r.MostDimensions:], func(size uint32) bool { return size > 1 }) {
			return "it reads the number of dimensions, so a variant cannot have more"
		}
	}
	return ""
}

// TakesAnyBlock reports whether one variant can serve the kernel's launches of every block. Any of them may be given.
func (c *Chooser) TakesAnyBlock(launch kernels.Launch) bool {
	plan, err := c.Plan(launch)
	return err == nil && !(*analysis.Kernel)(plan).SeesItsBlock()
}

// SyncsGrid reports whether the kernel synchronises its grid, which only a cooperative launch can. Any launch may be given.
func (c *Chooser) SyncsGrid(launch kernels.Launch) bool {
	launch.Cooperative = false
	plan, err := c.Plan(launch)
	return err == nil && (*analysis.Kernel)(plan).Needs().Resident && !(*analysis.Kernel)(plan).Needs().Waits
}

func (c *Chooser) localArguments() (count int) {
	for _, p := range c.source().Entry().Params {
		if p.PointsToShared() {
			count++
		}
	}
	return count
}
