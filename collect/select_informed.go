package collect

import (
	"cmp"
	"context"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

// Predicted selects, at every size of a workload file, each variant that predict.Choose chooses for
// one of the given sizes. So a tiny size, which is best left alone, checks what a real one would run.
func Predicted(ctx context.Context, workloads []*kernels.Workload, options predict.Options) (Selector, error) {
	arch, err := target.Arch(options.GPU)
	if err != nil {
		return nil, err
	}
	type file struct{ path, name string }
	chosen := map[file][]transform.Config{}
	for _, w := range workloads {
		k, err := w.Kernel(ctx, arch)
		if err != nil {
			return nil, err
		}
		options.Scalars = w.Scalars()
		p, err := predict.Choose(k, w.For(k).Launch, options)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if f, c := (file{w.File, w.Name}), p.Chosen.Config; c != transform.Original && !slices.Contains(chosen[f], c) {
			chosen[f] = append(chosen[f], c)
		}
	}
	return func(w *kernels.Workload, _ *transform.Plan) []transform.Config { return chosen[file{w.File, w.Name}] }, nil
}

// Informative selects what the embedded model has most to learn from on this machine's GPU.
func Informative() (Selector, error) {
	on, err := target.Choose("", 0)
	if err != nil {
		return nil, err
	}
	return func(w *kernels.Workload, plan *transform.Plan) (sample []transform.Config) {
		ranking, err := choice.Rank(plan, choice.Request{Launch: w.Launch, GPU: on, Scalars: w.Scalars()})
		if err != nil || plan.Launches() {
			return Legal(Candidates)(w, plan) // the model has no ranking to go by
		}
		for _, i := range ranking.Informative(w.Name) {
			sample = append(sample, ranking.Configs[i])
		}
		return sample
	}, nil
}

// Fastest selects the n configs of each workload that did best in the dataset's first round, on each of its devices.
func Fastest(d *datasets.Dataset, n int) (Selector, error) {
	timed := slices.DeleteFunc(slices.Clone(d.Measurements), func(m datasets.Measurement) bool {
		return !m.Timed() || m.Round > 0 || m.Config == transform.Original.ID()
	})
	slices.SortStableFunc(timed, func(a, b datasets.Measurement) int { return cmp.Compare(b.Speedup(), a.Speedup()) })

	type workload struct{ name, hash string }
	type contest struct{ kernel, workload, device string }
	taken, fastest := map[contest]int{}, map[workload][]transform.Config{}
	for _, m := range timed {
		among := contest{m.Kernel, m.Workload, m.Device}
		if taken[among]++; taken[among] > n {
			continue
		}
		config, err := transform.ParseConfig(m.Config)
		if err != nil {
			return nil, err
		}
		record, _ := d.Workload(m.Kernel, m.Workload)
		if w := (workload{record.Name, record.Hash}); !slices.Contains(fastest[w], config) {
			fastest[w] = append(fastest[w], config)
		}
	}
	return func(w *kernels.Workload, _ *transform.Plan) []transform.Config {
		return slices.Concat(fastest[workload{w.Name, w.Hash()}], fastest[workload{w.Name, datasets.WarmHash(w.Hash())}])
	}, nil
}
