// Package train fits models to datasets with LightGBM, and measures how they do on families they have not seen.
package train

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/internal/lightgbm"
	"github.com/coarsen/coarsen/model/internal/modelfile"
	"github.com/coarsen/coarsen/model/internal/stage"
	"github.com/coarsen/coarsen/transform"
)

// FoldCount is the number of folds that families are dealt into.
const FoldCount = 5

// ErrTooLittleData says that a dataset has too few timings for the job.
var ErrTooLittleData = errors.New("the dataset is too small")

// Options are the settings of Train and Evaluate.
type Options struct {
	// Profiles are learned from beside the dataset, and never scored. Benchmark.Review leaves them out.
	Profiles []Profile
	// Progress, if set, is called as each fit is finished, never twice at once.
	Progress func(done, total int)
}

// Data counts what was learned from.
type Data struct {
	Families     int      `json:"families"`
	Kernels      int      `json:"kernels"`
	Workloads    int      `json:"workloads"`    // counted once for each GPU
	Measurements int      `json:"measurements"` // timings of variants
	GPUs         []string `json:"gpus"`
	// Stale counts the records that were found to be of variants that the engine no longer writes. They are used
	// where their config is still legal and has no fresh record.
	Stale int `json:"stale"`
	// Live counts those of the measurements that are from profiles.
	Live int `json:"live,omitempty"`
}

// Train fits a model to every timing in d, and tunes its rule with families held out.
// The same records give the same model, byte for byte.
func Train(ctx context.Context, d *datasets.Dataset, options Options) (*model.Model, Data, error) {
	problems, fit, err := prepare(ctx, d, options.Profiles...)
	if err != nil {
		return nil, Data{}, err
	}
	m, err := train(ctx, fit, problems, hashOf(d, options.Profiles), options.Progress)
	return m, survey(problems), err
}

func prepare(ctx context.Context, d *datasets.Dataset, profiles ...Profile) ([]*problem, fitter, error) {
	problems, err := loadWithProfiles(ctx, d, profiles)
	if err != nil {
		return nil, nil, err
	}
	fit, err := findFitter()
	return problems, fit, err
}

func findFitter() (fitter, error) {
	path, err := toolchain.Find(toolchain.LightGBM)
	if err != nil {
		return nil, err
	}
	library, err := lightgbm.Open(path)
	if err != nil {
		return nil, err
	}
	return boostWith(library), nil
}

func train(ctx context.Context, fit fitter, problems []*problem, dataHash string, progress func(done, total int)) (*model.Model, error) {
	const none = heldOut(0)
	sets := []heldOut{none}
	for _, fold := range foldsOf(written(problems)) {
		sets = append(sets, only(fold))
	}
	work := &workers{progress: progress}
	fits := work.fitAll(fit, problems, sets)
	var small smallModels
	work.add(func(context.Context) (err error) {
		small, err = fitSmall(problems)
		return err
	})
	if err := work.run(ctx); err != nil {
		return nil, err
	}
	rule, data := tune(unseen(problems, fits, none), 0), survey(problems)
	file, err := modelfile.Encode(modelfile.Header{
		Features: stage.Names(), Engine: transform.EngineVersion, GPUs: data.GPUs, DataHash: dataHash,
		Families: data.Families, Measurements: data.Measurements, MinSpeedup: rule.MinSpeedup,
		Tree: &modelfile.TreeRule{MinSpeedup: small.treeRule.MinSpeedup, MinSavingUS: small.treeRule.MinSavingUS}, Cascade: small.cascade,
	}, modelfile.Trees{Static: fits[none].static, Machine: fits[none].machine, Readable: small.tree.Gain})
	if err != nil {
		return nil, err
	}
	return model.Parse("the trained model", file)
}

func survey(problems []*problem) Data {
	data := Data{Workloads: len(problems)}
	families, kernels, gpus := map[string]bool{}, map[[2]string]bool{}, map[string]bool{}
	onlyLive := !slices.ContainsFunc(problems, func(p *problem) bool { return !p.live })
	for _, p := range problems {
		families[p.workload.Family], kernels[[2]string{p.workload.Family, p.workload.Name}] = true, true
		// One program's timings are no ground to drop the caution with a GPU that was not collected on.
		if !p.live || onlyLive {
			gpus[p.gpu] = true
		}
		if p.live {
			data.Live += len(p.choices)
		}
		data.Stale += p.stale
		for i := range p.choices {
			data.Measurements += p.choices[i].records
		}
	}
	data.Families, data.Kernels, data.GPUs = len(families), len(kernels), slices.Sorted(maps.Keys(gpus))
	return data
}
