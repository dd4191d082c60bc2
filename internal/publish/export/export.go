// Package export writes a dataset as a folder that is ready for a host of datasets: tables, a card and metadata.
package export

import (
	"context"
	"errors"
	"io"
	"maps"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/publish/heldout"
	"github.com/coarsen/coarsen/model/train"
)

// Credit is what the metadata say of a dataset's publication.
type Credit struct {
	Creators []string
	// URL is where it is published, and Date when, as YYYY-MM-DD.
	URL, Date string
}

// recordsFile holds the dataset in coarsen's own format.
const recordsFile = "coarsen.parquet"

// Write exports a dataset to a folder. The same records and credit give the same bytes. It replaces no file but
// those of an earlier export that are unchanged, and none until all are written.
func Write(ctx context.Context, d *datasets.Dataset, path string, credit Credit) (err error) {
	out, err := openFolder(path, paths())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.close()) }()
	if d, err = d.Anonymous(); err != nil {
		return err
	}
	if d, err = datasets.Merge(d); err != nil { // for its order
		return err
	}
	about := description{Credit: credit, Summary: d.Summary(), Hash: d.Hash(), Devices: d.Devices, Noise: d.Repeatability(), Disagreements: len(d.Disagreements())}
	if about.Kernels, err = countKernels(d); err != nil {
		return err
	}
	benchmark, err := train.NewBenchmark(ctx, d)
	if errors.Is(err, train.ErrTooLittleData) {
		benchmark = &train.Benchmark{}
	} else if err != nil {
		return err
	}
	about.Baselines, _ = benchmark.Baselines() // with nothing to score, the card gives no figures
	if about.HeldOut, err = heldout.Of(d); err != nil {
		return err
	}
	about.Tables = tablesOf(d, benchmark.Tasks)

	files := map[string]func(io.Writer) error{recordsFile: d.WriteParquet}
	for _, t := range about.Tables {
		files[t.parquetPath()], files[t.csvPath()] = t.writeParquet, t.writeCSV
	}
	if err := out.stage(ctx, files); err != nil {
		return err
	}
	about.sums = maps.Clone(out.sums) // staging the documents adds to them, while one reads them
	if err := out.stage(ctx, about.documents()); err != nil {
		return err
	}
	return out.commit(ctx)
}

// paths lists the files of every export, but for its checksums.
func paths() []string {
	all := []string{recordsFile}
	for _, t := range tablesOf(&datasets.Dataset{}, nil) {
		all = append(all, t.parquetPath(), t.csvPath())
	}
	for name := range (&description{}).documents() {
		all = append(all, name)
	}
	return all
}
