package choice

import (
	"cmp"
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// overreaches reports whether a config coarsens or widens a dimension in which the launch has nothing to merge.
func overreaches(c transform.Config, launch kernels.Launch) bool {
	for d := range 3 {
		if launch.Grid[d] == 1 && (c.Blocks[d] > 1 || launch.Block[d] == 1 && max(c.Factor[d], c.Workgroup[d]) > 1) {
			return true
		}
	}
	return c.Pack > 1 && launch.Grid.Count() == 1
}

// The model can be blind, so one config to try owes nothing to it.
const (
	// The all-rounder has this many copies, a block apart, in blocks of this many threads.
	allRounderCopies, allRounderThreads = 4, 128
	// It comes after this many of the model's, at the latest.
	allRounderPlace = 4
	// A launch with under this share of the threads that the GPU holds is spread over more multiprocessors instead.
	sparseShare = 0.25
)

// varied picks n of the ranking's configs that are worth a trial: the model's shortlist, and the nearest to an all-rounder.
func varied(ranking *Ranking, r Request, vector uint32, n int) (listed []Candidate) {
	picks := ranking.Shortlist(len(ranking.Configs), func(i int) bool { return !overreaches(ranking.Configs[i], r.Launch) })
	fixed := slices.MinFunc(picks, func(a, b int) int {
		return cmp.Compare(oddness(ranking.Configs[a], r, vector), oddness(ranking.Configs[b], r, vector))
	})
	if at := slices.Index(picks, fixed); at > allRounderPlace {
		picks = slices.Insert(slices.Delete(picks, at, at+1), allRounderPlace, fixed)
	}
	for _, i := range picks[:min(n, len(picks))] {
		listed = append(listed, ranking.candidate(i, ranking.Forecasts[i]))
	}
	return listed
}

// oddness is how far a config lies from the launch's all-rounder. Its unit is about one doubling. For a kernel with a
// VectorFactor, the all-rounder has that many copies, and they are neighbours.
func oddness(c transform.Config, r Request, vector uint32) float64 {
	threads := float64(c.Workgroup.Count())
	if threads == 0 {
		threads = float64(r.Launch.Block.Count() / c.Factor.Count() * uint64(c.Pack))
	}
	doublings := func(x, from float64) float64 { return math.Abs(math.Log2(x / from)) }
	copies := float64(c.Copies())
	if float64(r.Launch.Grid.Count())*float64(r.Launch.Block.Count()) < sparseShare*float64(r.GPU.SMs*r.GPU.MaxThreadsPerSM()) {
		return 2*doublings(copies, 1) + doublings(threads, gpu.WarpSize)
	}
	odd := 2*doublings(copies, float64(cmp.Or(vector, allRounderCopies))) + doublings(threads, allRounderThreads)/2
	if c.Factor[0] > 1 && (c.Stride[0] == 1) != (vector > 0) {
		odd++
	}
	if c.Lowering != transform.Auto {
		odd++
	}
	return odd
}

// adjacent reports whether two configs differ in one thing: a factor or a number of blocks by up to two times, the
// workgroup, the strides or the lowering. Strides that follow from such a change are no second one.
func adjacent(a, b transform.Config, block kernels.Dim3) bool {
	if a == b {
		return false
	}
	if a == transform.Original {
		ones := kernels.Dim3{1, 1, 1}
		a = transform.Config{Factor: ones, Stride: ones, Blocks: ones, Pack: 1}
		if b.Workgroup == block {
			a.Workgroup = block
		}
	}
	steps := 0
	count := func(differs bool) {
		if differs {
			steps++
		}
	}
	scale := func(x, y uint32) {
		count(x != y)
		count(max(x, y) > 2*min(x, y))
	}
	restrided := false
	for d := range 3 {
		scale(a.Factor[d], b.Factor[d])
		scale(a.Blocks[d], b.Blocks[d])
		restrided = restrided || min(a.Factor[d], b.Factor[d]) > 1 && (a.Stride[d] > 1) != (b.Stride[d] > 1)
	}
	scale(a.Pack, b.Pack)
	count(restrided)
	count(a.Workgroup != b.Workgroup)
	count(a.Lowering != b.Lowering)
	count(a.Launches != b.Launches)
	count(a.Unroll != b.Unroll)
	count(a.Registers != b.Registers)
	return steps <= 1
}
