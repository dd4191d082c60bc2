package choice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/model"
)

// overruling is a config that takes the place of the model's. Its speedup is 0 if it was not measured.
type overruling struct {
	Candidate
	// verdict is Recorded or Tuned, and by names the line or the run.
	verdict model.Verdict
	by      string
}

// overruling returns the one that holds for a launch, if any does.
func (c *Chooser) overruling(r Request) (overruling, bool) {
	if line := cmp.Or(r.Line, c.nearestLine(r)); line != nil && line.Config != nil {
		return overruling{Candidate{Config: *line.Config}, model.Recorded, fmt.Sprintf("line %d of the launch record", line.Line)}, true
	}
	if result, ok := c.Tuned(r); ok {
		return overruling{Candidate{Config: result.Config, Speedup: result.Speedup}, model.Tuned, result.Run}, true
	}
	return overruling{}, false
}

func (r Request) arch() int { return cmp.Or(r.GPU.DeviceArch, r.GPU.Arch) }

// nearestLine matches the lines of the launch record to a launch as tuned results are matched.
func (c *Chooser) nearestLine(r Request) *launches.Seen {
	if r.Line != nil || len(c.policy.Record) == 0 {
		return nil
	}
	lines := c.policy.Record.Of(c.kernel.Entry())
	results := make(tuned.Results, len(lines))
	for i, line := range lines {
		device := datasets.Device{GPU: line.GPU.Model, Arch: line.GPU.Arch, Figures: line.GPU.Figures}
		results[i] = tuned.Result{Device: device, Launch: line.Launch}
	}
	nearest, ok := results.At(r.GPU.Name, r.arch(), r.Launch)
	if !ok {
		return nil
	}
	return &lines[slices.Index(results, nearest)]
}

// localPadding is the most that a workload file adds to its shared memory for each __local argument, to align it.
const localPadding = 128

// Tuned returns the tuned result that holds for a launch.
func (c *Chooser) Tuned(r Request) (tuned.Result, bool) {
	results := slices.Clone(c.tuned)
	for i := range results {
		// An OpenCL program gives the arguments' own sizes.
		shared := &results[i].Launch.SharedBytes
		if *shared > r.Launch.SharedBytes && *shared-r.Launch.SharedBytes <= uint32(localPadding*c.localArguments()) {
			*shared = r.Launch.SharedBytes
		}
	}
	return results.At(r.GPU.Name, r.arch(), r.Launch)
}

// untuned says why none of the policy's tuned results holds for a launch, or is "" if there are none.
func (c *Chooser) untuned(r Request) string {
	switch {
	case len(c.policy.Tuned) == 0:
		return ""
	case len(c.tuned) == 0:
		return fmt.Sprintf("no tuned result matches the kernel %s; the model chooses", c.kernel.Name())
	}
	first := c.tuned[0]
	return fmt.Sprintf("no tuned result matches this launch on sm_%d: %s has grid %v and block %v; the model chooses",
		r.arch(), first.Run, first.Launch.Grid, first.Launch.Block)
}
