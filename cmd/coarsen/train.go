package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/model/train"
)

type trainFlags struct{ output string }

func trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:     "train [DATASET...] -o MODEL",
		Short:   "Train a model",
		Long:    "Train fits a model to datasets, by default the published one, and to any profiles that coarsen run wrote.\nIt needs LightGBM. Use the result with --model.",
		Example: "  coarsen train run.journal -o my.model\n  coarsen train published app.profile -o my.model",
		RunE:    action(f.run),
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the model `FILE` to write")
	return cmd
}

func (f *trainFlags) run(cmd *cobra.Command, args []string) error {
	path, err := output.Model.Check(f.output, datasetFiles(args)...)
	if err != nil {
		return err
	}
	d, profiles, err := openWithProfiles(args)
	if err != nil {
		return err
	}
	warn(cmd, train.GPUWarnings(d)...)
	warn(cmd, train.ProfileWarnings(profiles)...)
	bar := progress{label: "training"}
	m, data, err := train.Train(cmd.Context(), d, train.Options{Profiles: profiles, Progress: bar.set})
	bar.end()
	if err != nil {
		return err
	}
	warnIfStale(cmd, data)
	if data.Live == data.Measurements {
		warn(cmd, "profiles have only the configs that were worth a trial, so this model rates all others too well; give `published` too")
	}
	// Training takes minutes, in which a collection may have begun there.
	if _, err := output.Model.Check(path); err != nil {
		return err
	}
	if err := m.Save(path); err != nil {
		return err
	}
	return say(cmd, fmt.Sprintf("Wrote %s, trained on %s.\nIt keeps the original unless it has %v.\n",
		f.output, dataText(data), m.Info().Rule))
}

func warnIfStale(cmd *cobra.Command, data train.Data) {
	if data.Stale > 0 {
		warn(cmd, fmt.Sprintf("the engine no longer writes the variants of %s; collect again to bring them up to date", counted(data.Stale, "record", "records")))
	}
}

func dataText(data train.Data) string {
	measurements := counted(data.Measurements, "measurement", "measurements")
	if data.Live > 0 {
		measurements += fmt.Sprintf(" (%d live)", data.Live)
	}
	return fmt.Sprintf("%s of %s in %s, on %s", measurements,
		counted(data.Kernels, "kernel", "kernels"), counted(data.Families, "family", "families"), strings.Join(data.GPUs, ", "))
}
