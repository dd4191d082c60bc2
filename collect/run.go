package collect

import (
	"context"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/measure/bench"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Run checks and times the original and the selected variants on each workload
// that suits the device (see [Device.Sizes]), and appends the records to the
// dataset at path. What the dataset holds already is not measured again, so a
// run that was interrupted carries on where it stopped.
//
// GPUs of one kind share the kernels, and each kind measures them all.
//
// A variant that fails is a record, not an error. Bad input is found before the
// dataset is created. The summary is of what was done, even after an error.
func Run(ctx context.Context, workloads []*kernels.Workload, path string, options Options) (summary Summary, err error) {
	began := time.Now()
	if workloads = options.Device.Sizes(workloads); len(workloads) == 0 {
		return Summary{}, fault.Inputf("there is nothing to measure: give a workload with a size that is not marked tiny")
	}
	workers, err := startCrew(ctx, options)
	if err != nil {
		return Summary{}, err
	}
	var setUp time.Duration
	defer func() {
		summary = workers.close()
		summary.SetUp, summary.Elapsed = setUp, time.Since(began)
	}()
	if workloads, err = options.Shard.of(ctx, workloads); err != nil {
		return Summary{}, err
	}
	shares, err := workers.share(ctx, workloads)
	if err != nil {
		return Summary{}, err
	}
	dataset, err := datasets.Append(path)
	if err != nil {
		return Summary{}, err
	}
	for i, c := range workers {
		c.effort, c.lookUp = effortOf(options), dataset.Lookup
		c.keep = func(_ *size, _ transform.Config, m datasets.Measurement) error { return dataset.Add(m) }
		if err := describe(dataset, c.device, shares[i]); err != nil {
			return Summary{}, errors.Join(err, dataset.Close())
		}
	}
	setUp = time.Since(began)
	return Summary{}, errors.Join(workers.run(ctx, shares), dataset.Close())
}

func effortOf(options Options) bench.Effort {
	switch {
	case options.Device == Emulator:
		return bench.CheckOnly
	case options.Round > 0:
		return bench.Careful
	}
	return bench.Quick
}

// tables is a dataset in memory or in a journal.
type tables interface {
	AddDevice(datasets.Device) error
	AddKernel(datasets.Kernel) error
	AddWorkload(datasets.Workload) error
}

// describe adds the records that measurements refer to.
func describe(dataset tables, device datasets.Device, groups []*group) error {
	if err := dataset.AddDevice(device); err != nil {
		return err
	}
	for _, g := range groups {
		kernel := datasets.NewKernel(g.Kernel)
		var err error
		if kernel.Source, err = g.sizes[0].Source(); err != nil {
			return err
		}
		if err := dataset.AddKernel(kernel); err != nil {
			return err
		}
		for _, s := range g.sizes {
			w := datasets.Workload{
				Kernel: s.key.Kernel, Hash: s.key.Workload, Name: s.Name, Family: s.Family, Size: s.Size,
				Origin: s.Origin, Launch: s.Launch, Scalars: scalars(s.Workload), Warm: s.warm,
			}
			if s.warm {
				w.Size += "_warm"
			}
			if err := dataset.AddWorkload(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func scalars(w *kernels.Workload) []datasets.Scalar {
	known := w.Scalars()
	var found []datasets.Scalar
	for _, i := range slices.Sorted(maps.Keys(known)) {
		found = append(found, datasets.Scalar{Index: i, Name: w.Arguments[i].Name, Bytes: hex.EncodeToString(known[i])})
	}
	return found
}
