package standin

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/runtime/standin/sites"
	"github.com/coarsen/coarsen/kernels"
)

// The common blocks, the likeliest first, by the number of dimensions in which a kernel reads thread ids. Code that
// reads all three, as cooperative groups do, is mostly launched with fewer.
var commonBlocks = [...][]kernels.Dim3{
	1: {{256, 1, 1}, {128, 1, 1}, {512, 1, 1}, {1024, 1, 1}, {64, 1, 1}},
	2: {{16, 16, 1}, {32, 8, 1}, {32, 32, 1}, {8, 8, 1}, {32, 4, 1}, {32, 16, 1}},
	3: {{256, 1, 1}, {128, 1, 1}, {16, 16, 1}, {512, 1, 1}, {1024, 1, 1}, {32, 8, 1}, {8, 8, 4}, {8, 8, 8}},
}

// The guessed launches have these numbers of threads, as powers of two, in the order in which they get their variants.
var (
	// Few blocks gain only by being regrouped.
	ofAnyBlock = []int{22, 12, 18, 24, 20, 10, 14, 26, 16, 8}
	ofOneBlock = []int{22, 18, 24, 20, 26, 16}
	// A GPU holds no more at once.
	ofCooperative = []int{17, 15}
	// A kernel that launches others gains at any size, and a chain in one block.
	ofParents = []int{16, 10, 20, 14, 0, 12, 18, 8, 6, 22}
)

const (
	// sharedPerThread is the guess at the dynamic shared memory of a kernel that has some.
	sharedPerThread = 8
	maxGuesses      = 64
)

// guess returns the likely launches of a kernel, the likeliest first, and whether one variant can serve every block.
func guess(k *kernel, c *choice.Chooser, known []sites.Site) (_ []kernels.Launch, anyBlock bool) {
	blockDims, gridDims := dimensionsOf(k.function)
	known = slices.DeleteFunc(withBlocks(k, known, blockDims), func(s sites.Site) bool {
		return k.CheckLaunch(kernels.Launch{Grid: cmp.Or(s.Grid, kernels.Dim3{1, 1, 1}), Block: s.Block, SharedBytes: s.SharedBytes}) != nil
	})
	if len(known) == 0 {
		return nil, false
	}
	first := launchAt(known[0], 0, nil)
	syncs := c.SyncsGrid(first)
	anyBlock = !syncs && !slices.ContainsFunc(known, func(s sites.Site) bool { return s.Cooperative }) && c.TakesAnyBlock(first)
	parent := analysis.UsesDeviceRuntime((*ptx.Kernel)(k.Kernel))

	var byTurn [][]kernels.Launch
	for i, s := range known {
		powers := ofOneBlock
		switch s.Cooperative = s.Cooperative || syncs; {
		case s.Cooperative:
			powers = ofCooperative
		case parent:
			powers = ofParents
		case anyBlock:
			powers = ofAnyBlock
		}
		dims := slices.DeleteFunc(slices.Clone(gridDims), func(d int) bool { return blockDims == 3 && s.Block[d] == 1 })
		for j, power := range powers {
			// The likeliest block has a start of two grids on the next.
			turn := j + i + min(i, 1)
			byTurn = append(byTurn, make([][]kernels.Launch, max(0, turn+1-len(byTurn)))...)
			byTurn[turn] = append(byTurn[turn], launchAt(s, power, dims))
		}
	}
	all := slices.DeleteFunc(distinct(slices.Concat(byTurn...)), func(l kernels.Launch) bool { return k.CheckLaunch(l) != nil })
	return all[:min(len(all), maxGuesses)], anyBlock
}

func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}

// withBlocks puts the common blocks in the place of those that are no constants. A kernel with no site gets one.
func withBlocks(k *kernel, known []sites.Site, blockDims int) []sites.Site {
	if len(known) == 0 {
		known = []sites.Site{{SharedVaries: k.UsesDynamicShared()}}
	}
	blocks := commonBlocks[blockDims]
	if bound, ok := boundOf(k.function); ok && (blockDims != 2 || bound[1] > 1) {
		// A bound is nearly always the block itself.
		blocks = []kernels.Dim3{bound}
	}
	var constant, guessed []sites.Site
	for _, s := range distinct(slices.Clone(known)) {
		if s.Block != (kernels.Dim3{}) {
			constant = append(constant, s)
			continue
		}
		for _, s.Block = range blocks {
			guessed = append(guessed, s)
		}
	}
	return distinct(append(constant, guessed...))
}

// launchAt completes a site's launch, with 2^power threads over some dimensions unless it has a grid.
func launchAt(s sites.Site, power int, dims []int) kernels.Launch {
	launch := s.Launch
	if launch.Grid == (kernels.Dim3{}) {
		launch.Grid = evenGrid(math.Exp2(float64(power)), launch.Block, dims)
	}
	if s.SharedVaries {
		launch.SharedBytes = sharedPerThread * uint32(launch.Block.Count())
	}
	return launch
}

// dimensionsOf returns in how many dimensions a kernel reads thread ids, and in which it reads block ids.
func dimensionsOf(f *ptx.Function) (blockDims int, gridDims []int) {
	for in := range f.Instructions() {
		in.Inputs(func(o *ptx.Operand) {
			switch kind, d := o.Special(); kind {
			case ptx.ThreadID:
				blockDims = max(blockDims, d+1)
			case ptx.BlockID:
				gridDims = append(gridDims, d)
			}
		})
	}
	slices.Sort(gridDims)
	return max(blockDims, 1), slices.Compact(gridDims)
}

func boundOf(f *ptx.Function) (kernels.Dim3, bool) {
	values, ok := f.Attribute("reqntid")
	if !ok {
		values, ok = f.Attribute("maxntid")
	}
	bound := kernels.Dim3{1, 1, 1}
	for d := range min(len(values), len(bound)) {
		bound[d] = uint32(values[d])
	}
	return bound, ok
}

// evenGrid spreads threads equally over some dimensions. With none, it takes x.
func evenGrid(threads float64, block kernels.Dim3, dims []int) kernels.Dim3 {
	if len(dims) == 0 {
		dims = []int{0}
	}
	threads /= float64(block.Count())
	for _, d := range dims {
		threads *= float64(block[d])
	}
	grid := kernels.Dim3{1, 1, 1}
	for _, d := range dims {
		grid[d] = uint32(max(1, math.Round(math.Pow(threads, 1/float64(len(dims)))/float64(block[d]))))
	}
	return grid
}

// plainName is the kernel's, without namespaces or template arguments.
func (k *kernel) plainName() string {
	template, _, _ := strings.Cut(k.Name(), "<")
	return template[strings.LastIndex(template, ":")+1:]
}
