package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/tuning/search"
	"github.com/coarsen/coarsen/internal/tuning/tuningfile"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

type tuneFlags struct {
	strategy                     parsed[search.Strategy]
	budget                       parsed[int]
	time, timeout                parsed[time.Duration]
	device                       parsed[collect.Device]
	independent, inexact         parsed[bool]
	seed                         uint64
	size, model, results, replay string
	output, csv, cltune, t4      string
	coarsen, dryRun, asJSON      bool
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune WORKLOAD",
		Short: "Find the fastest setting and config of a kernel, by measuring",
		Long: `Tune searches a workload's own parameters, its coarsening configs, or both, and checks every result.
Ctrl-C prints the best so far, and the same command resumes.

WORKLOAD is a workload file, a T1 file, the name of a bundled kernel, such as matmul, or a folder of workload files,
which are tuned in turn.`,
		Example: "  coarsen tune matmul.yaml --budget 20 -o matmul.best.ptx\n  coarsen tune gemm.yaml --strategy full --t4 gemm.t4.json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("give one workload, not %d arguments", len(args))
			}
			return nil
		},
		RunE: action(f.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.strategy.define(cmd, "strategy", "NAME", search.ParseStrategy, "guided (the default), full, random, annealing or swarm")
	f.budget.define(cmd, "budget", "N", atLeast(1), "the most measurements (default: 100, or all for a full search)")
	f.time.define(cmd, "time", "TIME", parseDuration, "stop after this long, such as 30s or 5m")
	flags.Uint64Var(&f.seed, "seed", 1, "the `NUMBER` that the search follows from")
	flags.BoolVar(&f.coarsen, "coarsen", false, "search the coarsening configs too (default: only if the workload has no parameters)")
	defineIndependentLaunches(cmd, &f.independent)
	flags.StringVar(&f.size, "size", "", "the `NAME` of the size to tune (default: the reference size)")
	flags.StringVar(&f.results, "results", "", "the `FILE` that keeps the trials (default: the workload's name and "+tuned.Suffix+")")
	flags.StringVar(&f.replay, "replay", "", "take the outcomes from this `FILE` of results, without a GPU")
	flags.BoolVar(&f.dryRun, "dry-run", false, "count the settings and measure nothing")
	flags.StringVarP(&f.output, "output", "o", "", "write the best variant's PTX to this `FILE`")
	flags.StringVar(&f.csv, "csv", "", "write every trial to this CSV `FILE`")
	flags.StringVar(&f.cltune, "cltune", "", "write the trials to this `FILE`, as CLTune does")
	flags.StringVar(&f.t4, "t4", "", "write the trials to this T4 `FILE`")
	f.device.defineSetting(cmd, "device", "gpu|emulator", collect.ParseDevice, "where kernels run (default: the GPU; the emulator only checks)")
	defineModel(cmd, &f.model)
	defineInexact(cmd, &f.inexact)
	defineTimeout(cmd, &f.timeout)
	defineJSON(cmd, &f.asJSON)
	cmd.MarkFlagsMutuallyExclusive("replay", "results")
	return cmd
}

// pick returns the one to tune of a file's workloads.
func (f *tuneFlags) pick(sizes []*kernels.Workload) (*kernels.Workload, error) {
	if f.size == "" && f.device.value == collect.Emulator && f.replay == "" {
		return collect.Emulator.Sizes(sizes)[0], nil
	}
	return kernels.SelectSize(sizes, f.size)
}

// search lets the flags overrule the file. One limit on the command line replaces all of the file's.
func (f *tuneFlags) search(cmd *cobra.Command, s kernels.Search) (*kernels.Search, error) {
	if f.budget.given || f.time.given {
		s.Budget, s.Time, s.Share = f.budget.value, f.time.value, 0
	}
	if cmd.Flags().Changed("coarsen") {
		s.Coarsening = f.coarsen
	}
	strategy, err := search.ParseStrategy(cmp.Or(string(f.strategy.value), s.Strategy))
	s.Strategy = string(strategy)
	return &s, err
}

func (f *tuneFlags) run(cmd *cobra.Command, args []string) error {
	files, err := workloadFiles(args[0])
	if err != nil {
		return err
	}
	if len(files) == 1 {
		return f.tune(cmd, files[0], func(r *tuneResult) error { return show(cmd, r, f.asJSON) })
	}
	if cmp.Or(f.output, f.csv, f.cltune, f.t4) != "" {
		return fault.Inputf("%s has %d workload files, and -o, --csv, --cltune and --t4 are for one: name it", args[0], len(files))
	}
	results := tuneResults{}
	var failures []error
	for i := 0; i < len(files) && cmd.Context().Err() == nil; i++ {
		own := *f // it names its own results
		if err := own.tune(cmd, files[i], func(r *tuneResult) error { results = append(results, r); return nil }); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", files[i][0].Name, err))
		}
	}
	return errors.Join(append(failures, show(cmd, results, f.asJSON))...)
}

// tune tunes the workload of one file, and reports its result if there is any.
func (f *tuneFlags) tune(cmd *cobra.Command, sizes []*kernels.Workload, report func(*tuneResult) error) error {
	w, err := f.pick(sizes)
	if err != nil {
		return err
	}
	w = independentIf(f.independent.value, w)
	m, err := namedModel(f.model)
	if err != nil {
		return err
	}
	bar := progress{label: "tuning"}
	options := collect.TuneOptions{Device: f.device.value, Seed: f.seed, Model: m, Inexact: f.inexact.value, Timeout: f.timeout.value, Progress: bar.follow}
	if options.Search, err = f.search(cmd, w.Search); err != nil {
		return err
	}
	result, err := newTuneResult(w, *options.Search)
	if f.dryRun {
		if err != nil {
			return err
		}
		return report(result)
	}
	if err := f.checkOutputs(w); err != nil {
		return err
	}
	var tuning collect.Tuning
	if f.replay != "" {
		tuning, err = collect.ReplayFile(cmd.Context(), w, f.replay, options)
	} else {
		tuning, err = collect.Tune(cmd.Context(), w, f.results, options)
	}
	if bar.end(); len(tuning.Run.Trials) == 0 || err != nil && f.replay != "" {
		return err
	}
	result.add(tuning, f.results)
	return errors.Join(err, f.finish(cmd, w, result, tuning.Run, options, report))
}

// checkOutputs names the results if no flag did, and makes sure that every file can be written.
func (f *tuneFlags) checkOutputs(w *kernels.Workload) (err error) {
	others := w.Files()
	if f.replay == "" {
		if f.results = cmp.Or(f.results, w.Name+tuned.Suffix); !tuned.HasSuffix(f.results) {
			return fault.Inputf("the name of the results, %s, must end in %s", f.results, tuned.Suffix)
		}
		if _, err := output.Dataset.Check(f.results, others...); err != nil {
			return err
		}
		others = append(others, f.results)
	}
	for _, path := range []string{f.output, f.csv, f.cltune, f.t4} {
		if path != "" {
			if _, err := output.Check(path, others...); err != nil {
				return err
			}
			others = append(others, path)
		}
	}
	return nil
}

// finish reports the result and writes the files, after an interruption too.
func (f *tuneFlags) finish(cmd *cobra.Command, w *kernels.Workload, result *tuneResult, run datasets.TuningRun, options collect.TuneOptions,
	report func(*tuneResult) error,
) error {
	var files []output.File
	add := func(path string, text func() ([]byte, error)) error {
		if path == "" {
			return nil
		}
		resolved, err := output.Check(path)
		data, textErr := text()
		files = append(files, output.File{Path: resolved, Text: string(data)})
		return errors.Join(err, textErr)
	}
	err := errors.Join(
		add(f.csv, func() ([]byte, error) { return tuningfile.CSV(run) }),
		add(f.cltune, func() ([]byte, error) { return tuningfile.CLTune(run) }),
		add(f.t4, func() ([]byte, error) { return tuningfile.T4(run) }))
	if at := slices.IndexFunc(run.Trials, func(t datasets.Trial) bool {
		return t.Status == datasets.Refused && t.Config != transform.Original.ID()
	}); at >= 0 {
		warn(cmd, "configs were refused: "+run.Trials[at].Detail)
	}
	best, timed := run.Best()
	if timed {
		err = errors.Join(err, add(f.output, func() ([]byte, error) {
			applied, err := collect.ApplyTrial(context.WithoutCancel(cmd.Context()), w, run, best, options)
			if err != nil {
				return nil, err
			}
			warn(cmd, applied.Warnings...)
			written := newApplyResult(applied.Kernel, applied.Workload.Launch, &applied.Result)
			written.ptxPath, result.Variant = f.output, &written
			return []byte(applied.Variant.PTX), nil
		}))
	}
	if err == nil {
		err = output.Write(files...)
	}
	switch err = errors.Join(report(result), err); {
	case err != nil:
		return err
	case !slices.ContainsFunc(run.Trials, func(t datasets.Trial) bool { return t.Status.Matched() }):
		return errors.New("no setting gave the right results; if the default itself differs from run to run, give its outputs a tolerance")
	case !timed && f.output != "":
		return fmt.Errorf("%s is not written, as the emulator gives no times", f.output)
	}
	return nil
}
