package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/coarsen/coarsen/internal/fault"
)

// Supersede is Save where nothing may be lost. It replaces a file only if that is a dataset whose records are all
// in d, as they are or without their folders.
func (d *Dataset) Supersede(path string) error {
	release, err := lockExisting(path)
	if err != nil {
		return fault.Inputf("%s: %w", path, err)
	}
	defer release()
	own := slices.Collect(sorted(d.Measurements, compareMeasurements))
	has := func(m Measurement) bool {
		_, found := slices.BinarySearchFunc(own, &m, compareMeasurements)
		return found
	}
	old := &Dataset{skips: has}
	switch err := old.readFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("writing %s would overwrite a file that cannot be kept, so name another: %w", path, err)
	case len(old.runs) > 0:
		return fault.Inputf("writing %s would overwrite tuning results, whose trials Parquet does not keep: name another file", path)
	case d.lacks(old, has) > 0:
		if old, err = old.Anonymous(); err != nil {
			return err
		}
		if lost := d.lacks(old, has); lost > 0 {
			return fault.Inputf("writing %s would overwrite a dataset, and lose %d of its records: give it as an input too, or name another file", path, lost)
		}
	}
	return replace(path, d.WriteParquet)
}

// lacks counts the measurements and workloads of another dataset that d does not have.
func (d *Dataset) lacks(other *Dataset, has func(Measurement) bool) (count int) {
	for _, m := range other.Measurements {
		if !has(m) {
			count++
		}
	}
	for _, w := range other.Workloads {
		if _, found := d.Workload(w.Kernel, w.Hash); !found {
			count++
		}
	}
	return count
}
