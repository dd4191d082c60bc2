// Package synth generates the kernels that a model is trained on beside the written ones.
//
// A kernel is composed of independent choices: its numbers, its launch, how threads walk over items, what each item
// reads, the arithmetic on that, what threads exchange, and where results go. The weights of the choices follow the
// rates at which real kernels have each construct. layout.go shows how the parts fit together.
//
// Every part keeps three promises, so that any composition is sound:
//   - A float value stays within about [-1, 1], and no step magnifies its rounding errors much.
//   - No branch, index or trip count depends on a float that the assembler is free to round differently.
//   - Apart from atomics, a thread writes only its own items, and nothing reads what another thread writes without
//     a barrier between.
//
// The generator itself uses integer arithmetic alone, so an index gives the same bytes on every machine.
package synth

import "fmt"

// Kernel is a generated kernel and its workload.
type Kernel struct {
	// Name is that of the kernel, and of its files without their extensions.
	Name string
	// Source is the CUDA C++ for NAME.cu, and Workload the YAML for NAME.yaml.
	Source, Workload string
}

// Series is a numbered sequence of kernels. Measurements name a kernel by its series and index, so neither ever changes.
type Series int

// The series. The Second has the kinds of kernel that real programs have and the First lacks.
const (
	First Series = 1 + iota
	Second
)

// Generate returns the kernel that has the given index.
func (s Series) Generate(index uint32) Kernel {
	name, composer := fmt.Sprintf("generated_%04d", index), compose
	if s == Second {
		name, composer = fmt.Sprintf("generated2_%04d", index), composeSecond
	}
	// A few compositions need too much shared memory, or too long for their smallest launch.
	for attempt := uint64(0); ; attempt++ {
		// The series start from different states, or they would draw the same numbers and habits.
		b := composer(newDice(index, uint64(s-First)<<32+attempt))
		if sizes, ok := b.drawSizes(); ok && b.sharedBytes() <= maxSharedBytes {
			return Kernel{Name: name, Source: b.source(name), Workload: b.workload(name, sizes)}
		}
	}
}
