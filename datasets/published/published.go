// Package published embeds the measurements that the default model was trained on.
// It is a package of its own so that programs which only predict do not carry them.
package published

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"

	"github.com/coarsen/coarsen/datasets"
)

//go:embed data
var files embed.FS

const file = "data/measurements.parquet"

// Date is the day on which the measurements were published as they stand.
const Date = "2026-12-31"

// ErrMissing says that this build was made without the measurements.
var ErrMissing = errors.New("this build has no published dataset (datasets/published/" + file +
	"): name a dataset, which `coarsen collect -o FILE` makes")

// Open reads the published dataset.
func Open() (*datasets.Dataset, error) {
	content, err := files.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrMissing
	}
	if err != nil {
		return nil, err
	}
	return datasets.Read("the published dataset", bytes.NewReader(content), int64(len(content)))
}
