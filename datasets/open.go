package datasets

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/coarsen/coarsen/internal/fault"
)

// Open reads journals and Parquet files, which it tells apart by content, and merges them.
func Open(paths ...string) (*Dataset, error) {
	parts := make([]*Dataset, len(paths))
	for i, path := range paths {
		var err error
		if parts[i], err = openFile(path); err != nil {
			return nil, err
		}
	}
	if len(parts) != 1 {
		return Merge(parts...)
	}
	parts[0].dropDuplicates()
	return parts[0], nil
}

// Read reads one dataset of size bytes, in either form. Errors call it name.
func Read(name string, r io.ReaderAt, size int64) (*Dataset, error) {
	d, _, err := read(r, size)
	if err != nil {
		return nil, fault.Inputf("%s: %w", name, err)
	}
	return d, nil
}

func openFile(path string) (*Dataset, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Inputf("%s: %w: it is not a plain file; name the dataset files one by one", path, ErrNotDataset)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	defer func() { _ = file.Close() }()
	return Read(path, file, info.Size())
}

// notJournal is the journal length that read gives for a Parquet file.
const notJournal = -1

// read also returns where a journal's next record belongs. An empty file is a journal that was killed at birth.
func read(r io.ReaderAt, size int64) (d *Dataset, journalLength int64, err error) {
	start := make([]byte, len(byteOrderMark)+len(journalMagic))
	n, err := r.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, fmt.Errorf("reading: %w", err)
	}
	d = &Dataset{}
	switch head := string(start[:n]); {
	case size == 0:
		return d, 0, nil
	case strings.HasPrefix(head, parquetMagic):
		return d, notJournal, d.readParquet(r, size)
	case strings.HasPrefix(strings.TrimPrefix(head, byteOrderMark), journalMagic):
		journalLength, err = d.readJournal(io.NewSectionReader(r, 0, size))
		return d, journalLength, err
	}
	return nil, 0, errUnknownForm
}
