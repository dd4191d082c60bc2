package main

import (
	"errors"
	"slices"
	"time"
	"unsafe"

	"gorgonia.org/cu"
)

// onGPU runs work with the first GPU's context current. What work allocates goes with the context.
func onGPU(work func() error) (err error) {
	device, err := cu.GetDevice(0)
	if err != nil {
		return err
	}
	context, err := device.RetainPrimaryCtx()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, device.ReleasePrimaryCtx()) }()
	if err := context.Lock(); err != nil {
		return err
	}
	return errors.Join(work(), context.Unlock())
}

func sizeOf[T any](values []T) int64 { return int64(len(values)) * int64(unsafe.Sizeof(values[0])) }

func upload[T any](pointer *cu.DevicePtr, values []T) (err error) {
	if *pointer, err = cu.MemAlloc(sizeOf(values)); err != nil {
		return err
	}
	return cu.MemcpyHtoD(*pointer, unsafe.Pointer(&values[0]), sizeOf(values))
}

// medianTimes takes turns with the launches, so that a change in the GPU's clock falls on all alike.
func medianTimes(repeats int, launches ...func() error) ([]time.Duration, error) {
	start, startErr := cu.MakeEvent(cu.DefaultEvent)
	end, endErr := cu.MakeEvent(cu.DefaultEvent)
	if err := errors.Join(startErr, endErr); err != nil {
		return nil, err
	}
	samples := make([][]time.Duration, len(launches))
	for range repeats {
		for i, launch := range launches {
			// The first launch keeps the GPU busy while the timed one is queued.
			if err := errors.Join(launch(), start.Record(cu.NoStream), launch(), end.Record(cu.NoStream), end.Synchronize()); err != nil {
				return nil, err
			}
			milliseconds, err := start.Elapsed(end)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], time.Duration(milliseconds*float64(time.Millisecond)))
		}
	}
	medians := make([]time.Duration, len(launches))
	for i, times := range samples {
		slices.Sort(times)
		medians[i] = times[repeats/2]
	}
	return medians, nil
}
