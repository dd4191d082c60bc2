package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/coarsen/coarsen/cuadapter"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

// outcome is how the operator ran with and without coarsen.
type outcome struct {
	config              transform.Config
	predicted           float64
	original, coarsened time.Duration
	warnings            []string
}

// run compiles the operator, checks it against the CPU with and without coarsen, and times it both ways.
func run[T number](ctx context.Context, cache *predict.Cache, o *operator[T], repeats int) (result outcome, err error) {
	text, err := o.source()
	if err != nil {
		return result, err
	}
	program, err := cache.Compile(ctx, predict.Source{File: "mass.cu", Text: text})
	if err != nil {
		return result, err
	}

	input, output := make([]T, o.nodes), make([]T, o.nodes)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range input {
		input[i] = T(random.Float64())
	}
	var v, u, elementNodes, pointWeights, basis cu.DevicePtr
	if err := errors.Join(upload(&v, output), upload(&u, input), upload(&elementNodes, o.elementNodes),
		upload(&pointWeights, o.pointWeights), upload(&basis, o.basis)); err != nil {
		return result, fmt.Errorf("cannot copy the mesh to the GPU: %w", err)
	}

	// With coarsen.
	launch := o.launch(o.elements)
	args := []cuadapter.Arg{cuadapter.Value(v), cuadapter.Value(u), cuadapter.Value(elementNodes), cuadapter.Value(pointWeights), cuadapter.Value(basis)}
	kernel, err := cuadapter.Load(program, launch, args...)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, kernel.Close()) }()
	coarsened := func() (err error) {
		result.config, err = kernel.Launch(launch, cu.NoStream, args...)
		return err
	}

	// Without it.
	function, err := kernel.Module().Function("mass")
	if err != nil {
		return result, err
	}
	original := func() error {
		return function.Launch(o.elements, 1, 1, int(launch.Block[0]), int(launch.Block[1]), int(launch.Block[2]), 0, cu.NoStream,
			[]unsafe.Pointer{unsafe.Pointer(&v), unsafe.Pointer(&u), unsafe.Pointer(&elementNodes), unsafe.Pointer(&pointWeights), unsafe.Pointer(&basis)})
	}

	want := o.apply(input)
	for name, start := range map[string]func() error{"without": original, "with": coarsened} {
		if err := errors.Join(cu.MemsetD8(v, 0, sizeOf(output)), start(), cu.MemcpyDtoH(unsafe.Pointer(&output[0]), v, sizeOf(output))); err != nil {
			return result, err
		}
		if err := compare(output, want); err != nil {
			return result, fmt.Errorf("%s coarsen, %w", name, err)
		}
	}
	times, err := medianTimes(repeats, original, coarsened)
	if err != nil {
		return result, err
	}
	choice, err := program.For(launch, nil)
	if err != nil {
		return result, err
	}
	result.predicted, result.original, result.coarsened, result.warnings = choice.Speedup, times[0], times[1], kernel.Warnings()
	return result, nil
}

// compare allows for rounding, which depends on the order of the scatter's atomics.
func compare[T number](got []T, want []float64) error {
	tolerance, largest := 1e-13, 0.0
	if unsafe.Sizeof(got[0]) == 4 {
		tolerance = 1e-5
	}
	for _, value := range want {
		largest = max(largest, math.Abs(value))
	}
	for i, value := range want {
		if !(math.Abs(float64(got[i])-value) <= tolerance*largest) {
			return fmt.Errorf("node %d is %g on the GPU and %g on the CPU", i, got[i], value)
		}
	}
	return nil
}
