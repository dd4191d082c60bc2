package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/datasets/published"
	"github.com/coarsen/coarsen/internal/choice/profile"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/publish/export"
	"github.com/coarsen/coarsen/transform"
)

func datasetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dataset check|merge|export",
		Short: "Audit, merge and export datasets",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("say what to do: check, merge or export") },
	}
	cmd.AddCommand(datasetCheckCommand(), datasetMergeCommand(), datasetExportCommand())
	return cmd
}

// publishedName stands for the published dataset among files.
const publishedName = "published"

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return name != publishedName && err == nil && info.IsDir()
}

// datasetFiles returns the files of the named datasets and exported folders.
func datasetFiles(names []string) (files []string) {
	for _, name := range names {
		if isFolder(name) {
			files = append(files, export.Files(name)...)
		} else if name != publishedName {
			files = append(files, name)
		}
	}
	return files
}

// openDatasets merges the named datasets and exported folders, or opens the published one if there are none.
func openDatasets(names []string) (*datasets.Dataset, error) {
	paths := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == publishedName })
	for i, path := range paths {
		if profile.Is(path) {
			return nil, fault.Inputf("%s is a profile, not a dataset: its live timings were not checked as collected ones are, and it has no code; "+
				"give it to train, report or --tuned", path)
		}
		var err error
		if isFolder(path) {
			if paths[i], err = export.Records(path); err != nil {
				return nil, err
			}
		}
	}
	if len(paths) == len(names) && len(names) > 0 {
		return datasets.Open(paths...)
	}
	d, err := published.Open()
	if err != nil || len(paths) == 0 {
		return d, fault.Input(err)
	}
	own, err := datasets.Open(paths...)
	if err != nil {
		return nil, err
	}
	return datasets.Merge(d, own)
}

func datasetCheckCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [DATASET...]",
		Short: "Say what datasets hold, and whether they are fit to publish",
		Long: `Check audits datasets, by default the published one. It fails if a variant did not match its original,
if a kernel is damaged, or if a record is of a variant that the engine no longer writes.
In an exported folder it also checks every file against SHA256SUMS.`,
		RunE: action(func(cmd *cobra.Command, args []string) error {
			d, err := openDatasets(args)
			if err != nil {
				return err
			}
			for _, folder := range slices.DeleteFunc(args, func(name string) bool { return !isFolder(name) }) {
				if err := export.Verify(folder); err != nil {
					return err
				}
			}
			report, err := d.Check(cmd.Context())
			if err != nil {
				return err
			}
			if err := show(cmd, checkResult{report}, asJSON); err != nil || report.Sound() {
				return err
			}
			return fmt.Errorf("the dataset is not fit to publish: %d stale, %d mismatched, %d bad kernels; collect again what has changed, into a new file",
				report.Stale, len(report.Mismatches), len(report.BadKernels))
		}),
	}
	defineJSON(cmd, &asJSON)
	return cmd
}

// mergeGarbagePercent is low because a merge's memory is nearly all records, which stay. The usual 100 would double it.
const mergeGarbagePercent = 25

func datasetMergeCommand() *cobra.Command {
	var destination string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "merge DATASET... -o OUT.parquet",
		Short:   "Join journals and Parquet files into one Parquet file",
		Example: "  coarsen dataset merge -o all.parquet shard1.journal shard2.journal",
		Args:    some("dataset"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			// It may be one of the inputs, as it keeps all their records, but no part of an export, which has checksums.
			exports := slices.DeleteFunc(slices.Clone(args), func(name string) bool { return !isFolder(name) })
			path, err := output.Dataset.Check(destination, datasetFiles(exports)...)
			if err != nil {
				return err
			}
			if tuned.HasSuffix(path) {
				return fault.Inputf("%s is a name for tuning results, whose trials a merge does not keep: end it in .parquet", destination)
			}
			defer debug.SetGCPercent(debug.SetGCPercent(mergeGarbagePercent))
			d, err := openDatasets(args)
			if err == nil {
				d, err = d.Anonymous()
			}
			if err = cmp.Or(err, cmd.Context().Err()); err != nil {
				return err
			}
			if err := d.Supersede(path); err != nil {
				return err
			}
			return show(cmd, mergeResult{d.Summary(), d.Disagreements(), destination}, asJSON)
		}),
	}
	cmd.Flags().StringVarP(&destination, "output", "o", "", "the Parquet `FILE` to write")
	defineJSON(cmd, &asJSON)
	return cmd
}

type mergeResult struct {
	datasets.Summary
	Disagreements []datasets.Finding `json:"disagreements"`
	path          string
}

func (r mergeResult) String() string {
	return "Wrote " + r.path + ": " + summaryText(r.Summary) + findingsText("Disagreements", r.Disagreements)
}

func summaryText(s datasets.Summary) string {
	var t table
	for _, status := range slices.Sorted(maps.Keys(s.Statuses)) {
		t.row("%8d\t%s", s.Statuses[status], status)
	}
	return fmt.Sprintf("%s (%d timed) of %s, %s and %s, on %s\n%v", counted(s.Measurements, "measurement", "measurements"), s.Timed,
		counted(s.Workloads, "workload", "workloads"), counted(s.Kernels, "kernel", "kernels"), counted(s.Families, "family", "families"),
		cmp.Or(strings.Join(s.GPUs, ", "), "no device"), &t)
}

type checkResult struct{ datasets.Report }

func (r checkResult) String() string {
	var engines strings.Builder
	for _, version := range slices.Sorted(maps.Keys(r.Engines)) {
		if version != transform.EngineVersion {
			fmt.Fprintf(&engines, "Written by engine %d, where this is engine %d: %d\n", version, transform.EngineVersion, r.Engines[version])
		}
	}
	return fmt.Sprintf("%sSHA-256: %s\n%sStale: %d\n%s%s%s%s", summaryText(r.Summary), r.Hash, &engines, r.Stale, repeatabilityText(r.Repeatability),
		findingsText("Bad kernels", r.BadKernels), findingsText("Mismatches", r.Mismatches), findingsText("Disagreements", r.Disagreements))
}

func repeatabilityText(r datasets.Repeatability) string {
	if r.Pairs == 0 {
		return ""
	}
	return fmt.Sprintf("Timed in two runs: %d, whose speedups differ by %.1f%% in the median and %.1f%% at the 95th percentile; %.1f%% are within 5%% or a microsecond\n",
		r.Pairs, 100*r.Median, 100*r.Percentile95, 100*r.Agree)
}

func findingsText(title string, findings []datasets.Finding) string {
	var t table
	for _, finding := range findings[:min(len(findings), mostListed)] {
		t.row("%v", finding)
	}
	if len(findings) > mostListed {
		t.row("and %d more, which --json lists", len(findings)-mostListed)
	}
	return fmt.Sprintf("%s: %d\n%v", title, len(findings), &t)
}
