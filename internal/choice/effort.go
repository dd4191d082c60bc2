package choice

import (
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/native/rounding"
	"github.com/coarsen/coarsen/transform"
)

// Effort is work for the CPU, in units of what ptxas takes for one instruction of PTX: about 0.2 ms. It is counted and
// never timed, so a limit on it has the same outcome on every machine.
type Effort int

const (
	// toolEffort is that of starting ptxas.
	toolEffort Effort = 80
	// effortPerWorth is what a variant may take for each unit of its worth, so 10% is worth about a second and a half.
	effortPerWorth = 80_000
	// asCheap is the worth that a launch gives up for a variant of fewer copies.
	asCheap = 0.015
)

// effortOf is that of assembling some PTX once.
func effortOf(text string) Effort {
	// ptxas turns each of these into a long sequence.
	const expanding, expansion = "div.rn div.s div.u rem. sqrt.rn rcp.rn", 12
	count := strings.Count(text, ";\n")
	for name := range strings.FieldsSeq(expanding) {
		count += expansion * strings.Count(text, name)
	}
	return Effort(count)
}

// Size is the effort of assembling the kernel, with what it calls and launches.
func (c *Chooser) Size() (size Effort) {
	module := c.source().Module()
	if analysis.UsesDeviceRuntime(c.source()) {
		for _, child := range analysis.KernelsNamed(c.source()) {
			size += effortOf(module.Text(child))
		}
	}
	for _, f := range c.reached() {
		size += effortOf(module.Text(f))
	}
	return size
}

// RankEffort is that of ranking the configs of a kernel of some Size for some requests, with a plan for each of their blocks.
func RankEffort(size Effort, requests []Request) Effort {
	var plans []planKey
	for _, r := range requests {
		if key := (planKey{shape: shapeOf(r.Launch)}); !slices.Contains(plans, key) {
			plans = append(plans, key)
		}
	}
	return Effort(len(requests))*(22+size/20) + Effort(len(plans))*size/8
}

// pinEffort is that of pinning the kernel's rounding.
func (c *Chooser) pinEffort(size Effort) Effort {
	if !rounding.LeavesChoice(c.source()) {
		return 0
	}
	return 5 * size / 2
}

// leastSize is about the smallest that a config's variant can be. Most have other versions beside their fastest, and are twice that.
func leastSize(kernel Effort, config transform.Config) Effort {
	return kernel * Effort(config.Copies()) * 4 / 5
}

// A variant is written, then assembled to be examined, and then assembled by the build.
func writeEffort(size Effort) Effort    { return size / 4 }
func assembleEffort(size Effort) Effort { return 2 * size }

// purse holds what may still be spent on the variants of one kernel.
type purse struct {
	left Effort
	// size is the kernel's.
	size Effort
}

// affords reports whether a variant of some size and worth may be assembled. Its original is assembled beside it.
func (p *purse) affords(size Effort, worth float64) bool {
	return assembleEffort(size)+p.size <= p.left && float64(assembleEffort(size)) <= effortPerWorth*worth
}
