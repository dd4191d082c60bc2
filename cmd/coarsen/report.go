package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/internal/publish/heldout"
	"github.com/coarsen/coarsen/internal/publish/report"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/train"
)

type reportFlags struct{ output, model string }

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report [DATASET...] -o REPORT.html",
		Short: "Draw a dataset, a tuning run or a profile as one HTML page",
		Long: `Report compares the model with the baselines and draws a heat map for each kernel, by default of the published dataset.
It trains with families held out, as evaluate does, which needs LightGBM and takes minutes. With --model, or where there are
too few families, as in a tuning run, it shows a finished model's choices instead.
Of a profile that coarsen run wrote, it shows each kernel's launches, time, winner and measured speedups.`,
		Example: "  coarsen report -o report.html\n  coarsen report matmul.tuning -o matmul.html\n  coarsen report app.profile -o app.html",
		RunE:    action(f.run),
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the HTML `FILE` to write")
	defineModel(cmd, &f.model)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, args []string) error {
	path, err := output.Check(f.output, datasetFiles(args)...)
	if err != nil {
		return err
	}
	var in report.Input
	if in.Dataset, in.Profiles, err = openWithProfiles(args); err != nil {
		return err
	}
	warn(cmd, train.GPUWarnings(in.Dataset)...)
	in.Runs = in.Dataset.TuningRuns()
	benchmark, err := train.NewBenchmark(cmd.Context(), in.Dataset)
	if err == nil {
		in.Tasks = benchmark.Tasks
		if in.Review, err = f.review(cmd, benchmark); err != nil {
			return err
		}
	} else if !errors.Is(err, train.ErrTooLittleData) {
		return err
	}
	if f.model == string(model.Forest) {
		if in.HeldOut, err = heldout.Of(in.Dataset); err != nil {
			return err
		}
	}
	page, err := report.HTML(in)
	if err = cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	if err := output.Write(output.File{Path: path, Text: page}); err != nil {
		return err
	}
	return say(cmd, "Wrote "+f.output+".\n")
}

func (f *reportFlags) review(cmd *cobra.Command, benchmark *train.Benchmark) (*train.Review, error) {
	if f.model != "" || !benchmark.CanHoldOut() {
		m, err := loadModel(cmp.Or(f.model, string(model.Forest)))
		if err != nil {
			return nil, err
		}
		return benchmark.ReviewModel(m), nil
	}
	bar := progress{label: "evaluating"}
	review, err := benchmark.Review(cmd.Context(), train.Options{Progress: bar.set})
	if bar.end(); err != nil {
		return nil, fmt.Errorf("%w; with --model default, the report needs no training", err)
	}
	return review, nil
}
