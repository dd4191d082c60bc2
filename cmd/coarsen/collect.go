package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
)

type collectFlags struct {
	trialFlags
	output      string
	shard       parsed[collect.Shard]
	retime      parsed[int]
	informative bool
	warm        bool
	slurmFlags
}

func collectCommand() *cobra.Command {
	var f collectFlags
	cmd := &cobra.Command{
		Use:   "collect [WORKLOAD...] -o DATASET",
		Short: "Check and time variants on a GPU",
		Long: `Collect checks and times every candidate of each workload, by default those of the bundled corpus,
and appends the records to a dataset. After an interruption, the same command resumes.
It uses every GPU that CUDA_VISIBLE_DEVICES leaves visible.

` + workloadHelp,
		Example: "  coarsen collect -o run.journal\n  coarsen collect -o run.journal --retime 3\n  coarsen collect -o run.parquet --slurm --shards 16 --sbatch=--partition=gpu",
		RunE:    action(f.run),
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `DATASET` to append to")
	f.shard.define(cmd, "shard", "I/N", collect.ParseShard, "take the Ith of N shares of the kernels")
	f.define(cmd, "the GPU; the emulator gives no times")
	f.retime.define(cmd, "retime", "N", atLeast(1), "time again, with more repeats, the dataset's N fastest configs of each workload")
	cmd.Flags().BoolVar(&f.informative, "informative", false, "take the few candidates that teach the model most about a new GPU")
	cmd.Flags().BoolVar(&f.warm, "warm", false, "also measure each workload that fits in L2 with its data left there by the launch before")
	for _, other := range []string{"config", "sample", "sweep"} {
		cmd.MarkFlagsMutuallyExclusive("retime", "informative", other)
	}
	f.defineSlurm(cmd)
	return cmd
}

func (f *collectFlags) run(cmd *cobra.Command, args []string) error {
	workloads, err := f.workloads(args)
	if err != nil {
		return err
	}
	path, err := output.Dataset.Check(f.output, filesOf(workloads)...)
	if err != nil {
		return err
	}
	if f.slurm || f.shards.given || len(f.sbatch) > 0 {
		return f.submit(cmd, args, workloads, path)
	}
	bar := progress{label: "collecting", logged: true}
	options := collect.Options{
		Device: f.device.value, Select: f.selector(), Shard: f.shard.value, Warm: f.warm, Timeout: f.timeout.value, Progress: bar.follow,
		Warn: func(text string) { warn(cmd, text) },
	}
	if f.retime.given {
		options.Round = 1
		if options.Select, err = f.fastest(); err != nil {
			return err
		}
	}
	if f.informative {
		if options.Select, err = collect.Informative(); err != nil {
			return err
		}
	}
	summary, err := collect.Run(cmd.Context(), workloads, path, options)
	bar.end()
	if err != nil {
		if len(summary.Counts) > 0 {
			cmd.PrintErrf("%v\n%s keeps these records, and the same command resumes.\n", summary, f.output)
		}
		return err
	}
	if err := say(cmd, summary.String()+"\n"); err != nil {
		return err
	}
	switch mismatches := summary.Counts[datasets.Mismatch]; {
	case f.arrayTask:
		// The records are complete, so the merge must follow. It counts the failures.
	case len(summary.Skipped) > 0 && summary.Counts[datasets.Exact]+summary.Counts[datasets.WithinTolerance]+summary.Resumed == 0:
		return fmt.Errorf("nothing was measured, as the original fails on every workload: %w", summary.Skipped[0])
	case mismatches > 0:
		return fmt.Errorf("%s did not match; coarsen dataset check lists the mismatches", counted(mismatches, "measurement", "measurements"))
	}
	return nil
}

func (f *collectFlags) workloads(args []string) ([]*kernels.Workload, error) {
	if len(args) > 0 {
		return f.load(args)
	}
	corpus, err := kernels.Corpus()
	if err != nil || f.size == "" {
		return corpus, err
	}
	if corpus = slices.DeleteFunc(corpus, func(w *kernels.Workload) bool { return w.Size != f.size }); len(corpus) == 0 {
		return nil, fault.Inputf("no bundled kernel has the size %q: try reference", f.size)
	}
	return corpus, nil
}

func (f *collectFlags) fastest() (collect.Selector, error) {
	d, err := datasets.Open(f.output)
	if err != nil {
		return nil, err
	}
	if d.Summary().Timed == 0 {
		return nil, fault.Inputf("%s has no timings to repeat: first collect on a GPU without --retime", f.output)
	}
	return collect.Fastest(d, f.retime.value)
}
