// Merge shows the time and memory of "coarsen dataset merge" on many times the published data. It needs no GPU.
//
//	CGO_ENABLED=0 go build ./cmd/coarsen && go run ./benchmarks/merge
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/coarsen/coarsen/benchmarks/internal/process"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/datasets/published"
)

func main() {
	binary := flag.String("coarsen", "./coarsen", "the `program` to time")
	copies := flag.Int("copies", 10, "how many copies of the published data to merge")
	flag.Parse()
	if err := run(*binary, *copies); err != nil {
		fmt.Fprintln(os.Stderr, "merge:", err)
		os.Exit(1)
	}
}

func run(binary string, copies int) (err error) {
	d, err := published.Open()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "coarsen-merge-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	inputs := map[string][]string{}
	for i := range copies {
		for _, form := range []string{"parquet", "journal"} {
			path := filepath.Join(folder, fmt.Sprint(i, ".", form))
			if err := writeCopy(d, fmt.Sprint(i), path); err != nil {
				return err
			}
			inputs[form] = append(inputs[form], path)
		}
	}
	merged := filepath.Join(folder, "all.parquet")
	fmt.Printf("%d measurements.\n\n| from | s | MB |\n|---|--:|--:|\n", copies*len(d.Measurements))
	for _, from := range []struct {
		label string
		paths []string
	}{{"Parquet files", inputs["parquet"]}, {"journals", inputs["journal"]}, {"the result and one of its parts again", []string{merged, inputs["parquet"][0]}}} {
		cost, err := process.Measure(binary, append([]string{"dataset", "merge", "-o", merged}, from.paths...)...)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f | %.0f |\n", from.label, cost.Time.Seconds(), float64(cost.Bytes)/1e6)
	}
	return nil
}

// writeCopy marks every kernel and variant, so that no record is a duplicate of one in another copy.
func writeCopy(d *datasets.Dataset, mark, path string) error {
	out, err := datasets.Append(path)
	if err != nil {
		return err
	}
	for _, k := range d.Kernels {
		k.Hash += mark
		err = errors.Join(err, out.AddKernel(k))
	}
	for _, w := range d.Workloads {
		w.Kernel += mark
		err = errors.Join(err, out.AddWorkload(w))
	}
	for _, device := range d.Devices {
		err = errors.Join(err, out.AddDevice(device))
	}
	for _, m := range d.Measurements {
		m.Kernel, m.Variant = m.Kernel+mark, m.Variant+mark
		err = errors.Join(err, out.Add(m))
	}
	return errors.Join(err, out.Close())
}
