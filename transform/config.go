package transform

import (
	"fmt"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
)

// Lowering says what a variant does at a branch that its copies may take differently.
type Lowering uint8

// The lowerings.
const (
	// Auto chooses for each branch: Agree where it follows from indices,
	// predication where its region is small, and otherwise Serial.
	Auto Lowering = iota
	// Agree keeps the copies interleaved while they all go the same way.
	Agree
	// Serial always runs the copies one by one up to the join.
	Serial
)

// Config is one mapping of a kernel's threads onto fewer or regrouped threads, or of its launches onto fewer.
// The zero value is Original. In any other config an element of Factor, Stride
// or Blocks that is not used is 1, and so is Pack.
type Config struct {
	// Workgroup is the variant's block when the kernel's whole index space is
	// regrouped, with no regard to its blocks. It is zero at thread and block level.
	Workgroup kernels.Dim3
	// Factor is the number of original threads that one thread runs in each
	// dimension. Without a Workgroup they come from one block, which shrinks:
	// this is the thread level.
	Factor kernels.Dim3
	// Stride is the distance between those threads. 1 makes them neighbours.
	Stride kernels.Dim3
	// Blocks is the number of original blocks that merge into one, thread by
	// thread: this is the block level.
	Blocks kernels.Dim3
	// Pack is the number of original blocks that sit side by side in one block.
	Pack uint32
	// Lowering applies to every branch that depends on the copy.
	Lowering Lowering
	// Unroll, unless 0, is how many trips of each innermost loop run together. Registers, unless 0, is how many a thread
	// is to use at most, and may use even if that leaves room for fewer blocks.
	Unroll, Registers uint32
	// Launches is for a kernel that launches others, and goes with none of the above.
	Launches Launches
	// Early makes the variant begin by waiting for the grid before it in its stream. It may then be launched with programmatic
	// stream serialization, and start while that grid drains. Alone it leaves the kernel otherwise unchanged.
	Early bool
}

// Original leaves the kernel alone. It is legal for every kernel.
var Original Config

// maxCopies bounds the threads that one thread of a variant stands for.
const maxCopies = 64

// maxUnroll bounds Unroll. ptxas gives a thread at least minRegisters.
const maxUnroll, minRegisters = 16, 24

var ones = kernels.Dim3{1, 1, 1}

// neutral is t1, which keeps the author's launch and only improves the code. The parts of an ID are added to it.
var neutral = Config{Factor: ones, Stride: ones, Blocks: ones, Pack: 1}

// Copies returns the number of original threads that one thread runs.
func (c Config) Copies() int {
	if c.WithEarly(false) == Original {
		return 1
	}
	return int(c.Factor.Count() * c.Blocks.Count())
}

// regroups reports whether the config ignores the original blocks.
func (c Config) regroups() bool { return c.Workgroup != kernels.Dim3{} }

// check returns what is wrong with the config for any kernel.
func (c Config) check() error {
	if c == Original.WithEarly(true) {
		return nil
	}
	sizes := []kernels.Dim3{c.Factor, c.Stride, c.Blocks, {c.Pack, 1, 1}}
	if c.regroups() {
		sizes = append(sizes, c.Workgroup)
	}
	for _, d := range sizes {
		if min(d[0], d[1], d[2]) < 1 || max(d[0], d[1], d[2]) > gpu.MaxThreadsPerBlock {
			return fmt.Errorf("each size in a config must be from 1 to %d", gpu.MaxThreadsPerBlock)
		}
	}
	for d := range 3 {
		if c.Factor[d] == 1 && c.Stride[d] != 1 {
			return fmt.Errorf("a stride in %c needs a factor there", "xyz"[d])
		}
	}
	switch {
	case c.Copies() > maxCopies:
		return fmt.Errorf("%d copies in one thread are more than the limit of %d", c.Copies(), maxCopies)
	case c.regroups() && (c.Blocks != ones || c.Pack != 1):
		return fmt.Errorf("a workgroup size regroups all threads, so blocks cannot also merge")
	case c.Pack != 1 && c.Blocks != ones:
		return fmt.Errorf("blocks can be packed or merged, but not both")
	case c.Lowering > Serial || c.Lowering != Auto && c.Copies() == 1:
		return fmt.Errorf("a lowering is agree or serial, and needs a factor")
	case c.Unroll == 1 || c.Unroll > maxUnroll:
		return fmt.Errorf("from 2 to %d trips can run together", maxUnroll)
	case c.Registers != 0 && (c.Registers < minRegisters || c.Registers > gpu.MaxRegistersPerThread):
		return fmt.Errorf("a thread has from %d to %d registers", minRegisters, gpu.MaxRegistersPerThread)
	case c.Nested() && c != nestedConfig(c.Launches):
		return fmt.Errorf("a config changes a kernel's threads or its launches, but not both; c coarsens the merged child")
	}
	return c.Launches.check()
}
