package standin

import (
	"cmp"
	"slices"

	"github.com/coarsen/coarsen/internal/choice"
)

// budget is the effort that one file's guessed launches may still take.
type budget struct{ left choice.Effort }

// newBudget is for a file of some size. nvcc itself takes about 7,000 for any file, and once or twice its size.
func newBudget(size choice.Effort, times int) *budget {
	const ofAnyFile, mostForSize = 20_000, 50_000
	return &budget{choice.Effort(max(times, 1)) * (ofAnyFile + min(size/2, mostForSize))}
}

// probes are the numbers of a kernel's launches that may be ranked to see what it promises. A crowded file takes fewer.
var probes = []int{16, 6, 2}

// guessesPerProbe is how many launches a kernel is prepared for, for each that is probed.
const guessesPerProbe = 2

// forProbes is the part of the budget that they may take.
func (b *budget) forProbes() choice.Effort { return b.left / 4 }

// admit returns the kernels that can be probed. The small ones are taken first, as they cost least and gain most often.
func (b *budget) admit(all []*kernel) []*kernel {
	all = slices.SortedStableFunc(slices.Values(all), func(a, b *kernel) int { return cmp.Compare(a.size, b.size) })
	left := b.forProbes()
	for i, k := range all {
		if left -= choice.RankEffort(k.size, make([]choice.Request, slices.Min(probes))); left < 0 {
			return all[:i]
		}
	}
	return all
}

func rankEffort(k *kernel, launches int) choice.Effort {
	return choice.RankEffort(k.size, k.question.Requests[:min(launches, len(k.question.Requests))])
}

// payForProbes returns how many launches of each kernel are probed.
func (b *budget) payForProbes(all []*kernel) (launches int) {
	var effort choice.Effort
	for _, launches = range probes {
		effort = 0
		for _, k := range all {
			effort += rankEffort(k, launches)
		}
		if effort <= b.forProbes() {
			break
		}
	}
	b.left -= effort
	return launches
}

// allot gives kernels their allowances. Those that promise most for their effort get one variant each, and then more
// in turn. An allowance grows by steps of the kernel's own, so an edit elsewhere seldom changes it.
func (b *budget) allot(all []*kernel, probed int) {
	const turns, leastStep = 5, 1000
	ranking := func(k *kernel) choice.Effort { return rankEffort(k, len(k.shapes)) - rankEffort(k, probed) }
	yield := func(k *kernel) float64 {
		return k.prospect.Worth / float64(ranking(k)+k.prospect.Pinning+k.prospect.Variant)
	}
	all = slices.SortedStableFunc(slices.Values(all), func(a, b *kernel) int { return cmp.Compare(yield(b), yield(a)) })
	for _, k := range all {
		// If the favourite is too large, a variant of fewer copies may not be.
		variant := min(k.prospect.Variant, (b.left-ranking(k)-k.prospect.Pinning)/leastStep*leastStep)
		if variant >= min(k.prospect.Variant, 3*k.size) {
			k.question.Allowance = k.prospect.Pinning + variant
			b.left -= ranking(k) + k.question.Allowance
		}
	}
	for range turns - 1 {
		for _, k := range all {
			if step := min(max(k.prospect.Variant, leastStep), max(b.left, 0)/leastStep*leastStep); k.question.Allowance > 0 {
				k.question.Allowance, b.left = k.question.Allowance+step, b.left-step
			}
		}
	}
}
