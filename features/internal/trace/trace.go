// Package trace estimates how one launch of a kernel runs, by following a few warps through its index arithmetic.
//
// Nothing is executed on data. A branch on data is taken with some chance, a loop on data runs a fixed number of
// times, and long loops are skipped through. The time is linear in the kernel's length. The results guide a choice of
// config, and soundness never rests on them.
package trace

import (
	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Arguments holds the little-endian bytes of the arguments that are known, by their place in the parameter list.
type Arguments map[int][]byte

// Trace is the estimate of a launch.
type Trace struct {
	// Blocks is indexed by block ID.
	Blocks   []Runs
	Accesses []Access
	// Read and Written are the bytes of global memory that the whole launch touches, each counted once.
	Read, Written float64
}

// Runs says how often a block of the graph runs.
type Runs struct {
	// Warp is the mean over warps, and Thread the mean over threads, which is less where lanes sit idle.
	Warp, Thread float64
	// First is the part of Thread that goes on to the first successor of a branch.
	First float64
	// Guessed is set within a loop whose length follows from a guessed argument, and OnData within one that data end.
	Guessed, OnData bool
}

// Access is a load, store or atomic, other than of a parameter.
type Access struct {
	Instr *ptx.Instruction
	Block int
	// Depends is what the address depends on.
	Depends facts.Depends
	// FromData is set if the address comes from memory. The strides then mean little.
	FromData bool
	// Address is where one thread points at first. Different buffers lie far apart.
	Address int64
	// ThreadStride and BlockStride are the bytes that the address moves for one step of an id.
	ThreadStride, BlockStride [3]int64
	// Loops has the loops around the access, outermost first.
	Loops [maxDepth]Loop
	// Sectors and Passes are means over a warp's requests: the 32-byte sectors, and the cache lines, bank conflicts or constant addresses.
	Sectors, Passes float64

	headers   [maxDepth]*ir.Block
	requests  float64
	visits    int
	low, high int64
}

// Loop is the trips of a loop, and the bytes that an address moves with each.
type Loop struct {
	Trips  float64
	Stride int64
}

// Buffer tells apart the buffers that accesses go to.
func (a *Access) Buffer() int64 { return (a.Address + bufferSpacing/2) / bufferSpacing }

// Follow traces a launch of k, which must have a graph, on the given grid.
func Follow(k *analysis.Kernel, grid [3]uint32, known Arguments) *Trace {
	p := newProgram(k, known)
	threads := newThreads(grid, k.Shape().Block)
	arguments := inferArguments(p, threads, known)
	t := walk(p, threads, arguments)
	if t.sparse() && arguments.inferSteps(t) {
		t = walk(p, threads, arguments)
	}
	for !t.plausible(p, threads) && arguments.shrinkGuess(p.size > longKernel) {
		t = walk(p, threads, arguments)
	}
	return t
}

// longKernel is the instructions past which a kernel gets no more steps for its loops, and two guesses at most.
const longKernel = 5000

// Guessed arguments are made smaller until a launch is of a size that people run.
const (
	plausibleBytes        = 1 << 29
	plausibleInstructions = 3e10 // a few milliseconds of a large GPU
	plausiblePerThread    = 3e3
	// The threads of a small launch may run longer, up to this many instructions between them.
	plausibleInAnyLaunch = 3e8
)

func (t *Trace) plausible(p *program, threads *threads) bool {
	guessed := 0.0
	for id, runs := range t.Blocks {
		if runs.Guessed {
			guessed += runs.Warp * float64(len(p.graph.Blocks[id].Instrs))
		}
	}
	most := max(min(plausiblePerThread, plausibleInstructions/threads.count), plausibleInAnyLaunch/threads.count)
	// A launch may be large in its own right: each thread is allowed some words.
	return t.Read+t.Written <= max(plausibleBytes, 64*threads.count) && guessed <= most
}
