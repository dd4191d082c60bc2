package collect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Shard is one of several disjoint shares of a set of workloads. All the sizes
// of a kernel are in one share. The zero value is the whole set.
type Shard struct{ index, count int }

// ParseShard reads "I/N". Share 0 is share N, so I may run from 1 to N or from 0 to N-1.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil || count < 1 || index < 0 || index > count {
		return Shard{}, fault.Inputf("bad shard %q: write I/N with I from 1 to N, such as 2/8", text)
	}
	return Shard{index % count, count}, nil
}

// of returns this share's workloads.
func (s Shard) of(ctx context.Context, workloads []*kernels.Workload) ([]*kernels.Workload, error) {
	if s.count <= 1 {
		return workloads, nil
	}
	weights, err := weigh(ctx, workloads)
	if err != nil {
		return nil, err
	}
	return s.take(workloads, weights), nil
}

// The usual number of candidates, for a block of one dimension and of several.
const usualCandidates, usualCandidatesIn2D = 50, 110

// weigh estimates the trials of each name. Shards are disjoint only if every machine finds the same, so it compiles
// nothing and asks no GPU: it counts the candidates of the bundled kernels, which come as PTX, and guesses at others.
func weigh(ctx context.Context, workloads []*kernels.Workload) (map[string]int, error) {
	var firsts []*kernels.Workload
	sizes := map[string]int{}
	for _, w := range workloads {
		if sizes[w.Name]++; sizes[w.Name] == 1 {
			firsts = append(firsts, w)
		}
	}
	candidates := make([]int, len(firsts))
	err := inParallel(len(firsts), func(i int) error {
		w := firsts[i]
		if candidates[i] = usualCandidates; w.Launch.Block.Count() > uint64(w.Launch.Block[0]) {
			candidates[i] = usualCandidatesIn2D
		}
		if w.File != "" {
			return nil
		}
		k, err := w.Kernel(ctx, 0)
		if err != nil {
			return err
		}
		plan, err := transform.Analyse(k, w.Launch)
		if err == nil {
			candidates[i] = len(plan.Candidates())
		}
		return err
	})
	weights := map[string]int{}
	for i, w := range firsts {
		weights[w.Name] = sizes[w.Name] * (1 + candidates[i])
	}
	return weights, err
}

func (s Shard) take(workloads []*kernels.Workload, weights map[string]int) []*kernels.Workload {
	shares := deal(slices.Sorted(maps.Keys(weights)), min(s.count, len(weights)), func(name string) int { return weights[name] })
	var own []string
	if at := (s.index + s.count - 1) % s.count; at < len(shares) {
		own = shares[at]
	}
	return slices.DeleteFunc(slices.Clone(workloads), func(w *kernels.Workload) bool { return !slices.Contains(own, w.Name) })
}

// deal parts items into shares of about equal weight: the heaviest first, each to the share that is lightest so far.
func deal[T any](items []T, count int, weight func(T) int) [][]T {
	if count == 1 {
		return [][]T{items}
	}
	shares, loads := make([][]T, count), make([]int, count)
	for _, item := range slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(weight(b), weight(a)) }) {
		lightest := slices.Index(loads, slices.Min(loads))
		shares[lightest], loads[lightest] = append(shares[lightest], item), loads[lightest]+weight(item)
	}
	return shares
}
