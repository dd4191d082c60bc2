// Package tuned finds the config that tuning, or a profile of live launches, measured to be best for a kernel and launch.
package tuned

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice/alike"
	"github.com/coarsen/coarsen/internal/choice/profile"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/text/anonymous"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// Suffix ends the name of a file of tuning results.
const Suffix = ".tuning"

// HasSuffix reports whether a path is named as a file of tuning results is.
func HasSuffix(path string) bool { return strings.EqualFold(filepath.Ext(path), Suffix) }

// Result is the best config at one setting of one run, or at one launch of a profile.
type Result struct {
	// Run names the run in messages, and ID identifies it.
	Run, ID string
	// Profile is the path of the profile that has the result, or "" for a result of tuning. Its results share one ID.
	Profile string
	Device  datasets.Device
	// Launch never has IndependentLaunches set, since only the user can give that word.
	Launch  kernels.Launch
	Config  transform.Config
	Speedup float64

	hash, signature string
	// likely marks the best setting and the default, one of which a program is likely compiled with, and in a profile
	// the only code that a name stands for.
	likely bool
	// independent marks a result that holds only for a launch with IndependentLaunches.
	independent bool
}

// Results are in falling order of precedence.
type Results []Result

// Load reads tuning results and profiles, and folders of them, from a list like PATH. A later file and a later run come first.
func Load(list string) (Results, error) {
	var results Results
	for _, name := range filepath.SplitList(list) {
		usable := false
		for _, path := range filesOf(name) {
			load, live := loadTuning, profile.Is(path)
			if live {
				load = loadProfile
			}
			own, err := load(path)
			if err != nil {
				return nil, err
			}
			// A profile may have no verdict yet, through no fault of the user's.
			results, usable = append(own, results...), usable || live || len(own) > 0
		}
		if !usable {
			return nil, fault.Inputf("%s has no timings of coarsening configs: give what coarsen tune wrote on a GPU, with --coarsen if the workload has parameters, "+
				"or a profile that coarsen run wrote", name)
		}
	}
	return results, nil
}

// NamesProfile reports whether a list for Load names a profile, with winners or without. One that only lies in a folder does not count.
func NamesProfile(list string) bool { return slices.ContainsFunc(filepath.SplitList(list), profile.Is) }

// Files returns what Load reads of a list.
func Files(list string) (paths []string) {
	for _, name := range filepath.SplitList(list) {
		paths = append(paths, filesOf(name)...)
	}
	return paths
}

// filesOf returns a folder's tuning results and profiles, or else the name.
func filesOf(name string) (paths []string) {
	entries, err := os.ReadDir(name)
	if err != nil {
		return []string{name}
	}
	for _, entry := range entries {
		// A hidden profile may be one that is being written.
		if path := filepath.Join(name, entry.Name()); HasSuffix(path) || !strings.HasPrefix(entry.Name(), ".") && profile.Is(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func loadTuning(path string) (results Results, err error) {
	d, err := datasets.Open(path)
	if errors.Is(err, datasets.ErrNotDataset) {
		return nil, fault.Inputf("%s is not a coarsen dataset or profile: give what `coarsen tune` or `coarsen run --profile` wrote", path)
	}
	if err != nil {
		return nil, err
	}
	runs := d.TuningRuns()
	for i, run := range runs {
		if !slices.ContainsFunc(runs[i+1:], func(later datasets.TuningRun) bool { return outdates(later, run) }) {
			results = append(resultsOf(run, path), results...)
		}
	}
	return results, nil
}

// outdates reports whether a later run takes the place of one whose code may have changed since, whatever it timed.
// Runs with and without independent launches stand side by side while they have one reference.
func outdates(later, run datasets.TuningRun) bool {
	now := later.Device.Hardware()
	sameGPU := run.Device.Hardware().Among([]gpu.Device{now}).Spec().Name == now.Spec().Name
	return later.Name == run.Name && later.Size == run.Size && sameGPU &&
		(later.IndependentLaunches() == run.IndependentLaunches() || later.Reference != run.Reference)
}

const onlyIndependent = " (which applies only with --independent-launches)"

// resultsOf has a result for each setting at which a variant was timed, the best setting first.
func resultsOf(run datasets.TuningRun, path string) Results {
	name := fmt.Sprintf("%s/%s on the %s in %s", run.Name, run.Size, run.Device.GPU, path)
	if run.IndependentLaunches() {
		name += onlyIndependent
	}
	bySetting := map[string][]datasets.Trial{}
	key := func(setting []string) string { return datasets.Trial{Setting: setting}.Key() }
	for _, t := range run.Trials {
		bySetting[key(t.Setting)] = append(bySetting[key(t.Setting)], t)
	}
	var results Results
	for i, t := range run.Ranking() {
		one := datasets.TuningRun{Default: t.Setting, Trials: bySetting[key(t.Setting)]}
		delete(bySetting, key(t.Setting))
		if !slices.ContainsFunc(one.Trials, func(t datasets.Trial) bool { return t.Timed() && t.Config != transform.Original.ID() }) {
			continue
		}
		best, _ := one.Best()
		baseline, _ := one.Baseline()
		if config, err := transform.ParseConfig(best.Config); err == nil && baseline.Timed() {
			results = append(results, Result{
				Run: name, ID: run.ID, Device: run.Device, Launch: kernels.Launch{Grid: best.Grid, Block: best.Block, SharedBytes: best.SharedBytes},
				Config: config, Speedup: float64(baseline.Time) / float64(best.Time),
				hash: best.Kernel, signature: anonymous.Symbols(best.Signature), likely: i == 0 || slices.Equal(t.Setting, run.Default),
				independent: best.IndependentLaunches,
			})
		}
	}
	return results
}

// Of returns the results of the kernel's very code. Without any it returns those of its C++ name, since two compilers
// write different PTX for one source.
func (r Results) Of(k *kernels.Kernel) Results {
	if len(r) == 0 {
		return nil
	}
	hash, inTuning, inProfile := k.Hash(), datasets.Signature(k), profile.Signature(k)
	named := slices.DeleteFunc(slices.Clone(r), func(t Result) bool {
		return t.Profile == "" && t.signature != inTuning || t.Profile != "" && t.signature != inProfile
	})
	if same := slices.DeleteFunc(slices.Clone(named), func(t Result) bool { return t.hash != hash }); len(same) > 0 {
		return same
	}
	return slices.DeleteFunc(named, func(t Result) bool { return !t.likely })
}

// At returns the nearest result for an architecture that is alike.Close to a launch.
// Results of the GPU with that name come before those of others.
// One that was tuned with IndependentLaunches needs that again; one that was tuned without serves either way.
func (r Results) At(gpuName string, arch int, launch kernels.Launch) (Result, bool) {
	usable := slices.DeleteFunc(slices.Clone(r), func(t Result) bool { return t.Device.Arch != arch || t.independent && !launch.IndependentLaunches })
	own := slices.DeleteFunc(slices.Clone(usable), func(t Result) bool { return t.Device.Hardware().Spec().Name != gpuName })
	launchOf := func(t Result) kernels.Launch { return t.Launch }
	if nearest, found := alike.Nearest(launch, alike.Close, own, launchOf); found {
		return nearest, true
	}
	return alike.Nearest(launch, alike.Close, usable, launchOf)
}
