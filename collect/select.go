package collect

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Selector chooses the configs to try on a workload, given its kernel's plan.
// It may be called from several goroutines at once.
type Selector func(*kernels.Workload, *transform.Plan) []transform.Config

// Candidates selects the configs that a model chooses among.
func Candidates(w *kernels.Workload, plan *transform.Plan) []transform.Config {
	return plan.CandidatesAt(w.Launch)
}

// Sweep selects the unpruned superset of the candidates.
func Sweep(_ *kernels.Workload, plan *transform.Plan) []transform.Config { return plan.Sweep() }

// Only selects the given configs. One that is illegal for a kernel is Refused there.
func Only(configs ...transform.Config) Selector {
	return func(*kernels.Workload, *transform.Plan) []transform.Config { return configs }
}

// Legal selects those of from's configs that can be launched on the workload.
func Legal(from Selector) Selector {
	return func(w *kernels.Workload, plan *transform.Plan) []transform.Config {
		return plan.Launchable(from(w, plan), w.Launch)
	}
}

// First selects what first does, or where that is nothing, what otherwise does.
func First(first, otherwise Selector) Selector {
	return func(w *kernels.Workload, plan *transform.Plan) []transform.Config {
		if configs := first(w, plan); len(configs) > 0 {
			return configs
		}
		return otherwise(w, plan)
	}
}

// Sample selects at most n of what from selects, at random. The choice depends
// on the seed and the workload's name, so the sizes of a kernel share variants.
func Sample(from Selector, n int, seed uint64) Selector {
	return func(w *kernels.Workload, plan *transform.Plan) []transform.Config {
		configs := slices.Clone(from(w, plan))
		shuffle(configs, seed, w.Name)
		return configs[:min(max(n, 0), len(configs))]
	}
}

// shuffle puts items in an order that depends only on their count, the seed and the name.
func shuffle[T any](items []T, seed uint64, name string) {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, seed, " ", name))))
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
