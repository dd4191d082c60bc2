// Package collect measures variants on a GPU, and checks them against their originals.
//
// On a GPU the variants have their rounding pinned, as those of package predict do.
//
// [Run] appends measurements to a dataset, and [Verify] only checks. Both run
// kernels in a worker process, which is the same program started again, so a
// program that uses them calls [ServeWorker] first in main.
package collect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/measure/worker"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// ServeWorker must be called at the start of main, or of TestMain. In a worker
// process it does the worker's job and exits. In any other it returns at once.
func ServeWorker() { worker.Serve() }

// Options are the settings of Run and Verify. The zero value takes every
// candidate of every workload. Run uses every visible GPU, and Verify the first.
type Options struct {
	Device Device
	// Select chooses the configs to try; nil is Candidates.
	Select Selector
	// Shard takes a share of the workloads.
	Shard Shard
	// Round numbers the records that Run makes. Round 0 is the sweep. A later
	// round times its configs afresh, and with more repeats.
	Round int
	// Warm has Run measure a second time each workload whose buffers fit in L2, with its data left there by the launch before.
	Warm bool
	// Timeout is the longest that one trial may take: by default a minute on a
	// GPU and ten on the emulator. A variant that takes hundreds of times as long
	// as its original is given up sooner.
	Timeout time.Duration
	// Progress, if set, is called before the first trial and after each, never twice at once.
	Progress func(Progress)
	// Warn, if set, is told before the first trial of each kernel whose variants cannot be promised to give its results,
	// as when its rounding cannot be pinned. They are tried all the same. It is also told of a bundled kernel that the GPU is too old for.
	Warn func(string)

	// apply is the engine. Tests put faulty variants in its place.
	apply func(*transform.Plan, transform.Config) (*transform.Variant, error)
	// gpu is the worker's GPU, and others are those of Run's further workers. Tests set them, for want of several GPUs.
	gpu    int
	others []int
}

// Progress says how far a run has come.
type Progress struct {
	// Done includes what an earlier run measured, and what had to be skipped.
	Done, Total int
	// Workload is the name of the latest one.
	Workload string
}

// Device is what variants run on.
type Device uint8

const (
	// GPU is those that CUDA_VISIBLE_DEVICES leaves visible.
	GPU Device = iota
	// Emulator checks variants on the CPU. It never gives a time.
	Emulator
)

// ParseDevice reads "gpu" or "emulator", in any letter case.
func ParseDevice(name string) (Device, error) {
	for _, d := range []Device{GPU, Emulator} {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return GPU, fault.Inputf("unknown device %q: use gpu or emulator", name)
}

// String returns the name that ParseDevice reads.
func (d Device) String() string {
	if d == Emulator {
		return "emulator"
	}
	return "gpu"
}

// Sizes returns the workloads that suit the device. A GPU takes all but the
// tiny sizes. The emulator takes the tiny sizes, or the smallest launch of a
// file that marks none.
func (d Device) Sizes(workloads []*kernels.Workload) []*kernels.Workload {
	if d != Emulator {
		return slices.DeleteFunc(slices.Clone(workloads), func(w *kernels.Workload) bool { return w.Tiny })
	}
	type file struct{ path, name string }
	first := map[file]*kernels.Workload{}
	for _, w := range workloads {
		f := file{w.File, w.Name}
		if best := first[f]; best == nil || w.Tiny || !best.Tiny && smallerLaunch(w, best) < 0 {
			first[f] = w
		}
	}
	return slices.DeleteFunc(slices.Clone(workloads), func(w *kernels.Workload) bool {
		return !w.Tiny && w != first[file{w.File, w.Name}]
	})
}

// smallerLaunch orders workloads by their count of threads.
func smallerLaunch(a, b *kernels.Workload) int {
	threads := func(l kernels.Launch) float64 { return float64(l.Grid.Count()) * float64(l.Block.Count()) }
	return cmp.Compare(threads(a.Launch), threads(b.Launch))
}

// SkippedError is a workload that could not be used, because its original fails on it.
type SkippedError struct {
	Workload *kernels.Workload
	// Reason says how the original failed.
	Reason string
}

func (e *SkippedError) Error() string { return fmt.Sprintf("%s: %s", e.Workload, e.Reason) }
