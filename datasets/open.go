package datasets

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/fault"
)

// Open reads journals and Parquet files, which it tells apart by content, and merges them.
func Open(paths ...string) (*Dataset, error) {
	// The measurements are nearly all of the memory, so each is read straight into its place.
	room := 0
	for _, path := range paths {
		room += countRecords(path)
	}
	all := &Dataset{Measurements: slices.Grow([]Measurement(nil), room)}
	for _, path := range paths {
		part := &Dataset{Measurements: all.Measurements[len(all.Measurements):]}
		if err := part.readFile(path); err != nil {
			return nil, err
		}
		all.Measurements, part.Measurements = append(all.Measurements, part.Measurements...), nil
		if err := all.addAll(part); err != nil {
			return nil, err
		}
	}
	all.dropDuplicates()
	return all, nil
}

// countRecords bounds the measurements of a file. It leaves every fault for readFile to name.
func countRecords(path string) (count int) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0
	} else if file, err := os.Open(path); err == nil {
		defer func() { _ = file.Close() }()
		count = countIn(file, info.Size())
	}
	return count
}

func countIn(r io.ReaderAt, size int64) (count int) {
	head, _ := headOf(r)
	if strings.HasPrefix(head, parquetMagic) {
		if file, err := openParquet(r, size); err == nil {
			count = rowsOf(file)
		}
		return count
	}
	for lines := bufio.NewReader(io.NewSectionReader(r, 0, size)); isJournal(head); {
		line, err := lines.ReadSlice('\n')
		if err == nil && bytes.Contains(line, []byte(`"measurement"`)) {
			count++
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	return count
}

// Read reads one dataset of size bytes, in either form. Errors call it name.
func Read(name string, r io.ReaderAt, size int64) (*Dataset, error) {
	d := &Dataset{Measurements: slices.Grow([]Measurement(nil), countIn(r, size))}
	if _, err := d.read(r, size); err != nil {
		return nil, fault.Inputf("%s: %w", name, err)
	}
	return d, nil
}

// readFile fills an empty dataset.
func (d *Dataset) readFile(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fault.Input(err)
	}
	if !info.Mode().IsRegular() {
		return fault.Inputf("%s: %w: it is not a plain file; name the dataset files one by one", path, ErrNotDataset)
	}
	file, err := os.Open(path)
	if err != nil {
		return fault.Input(err)
	}
	defer func() { _ = file.Close() }()
	if _, err := d.read(file, info.Size()); err != nil {
		return fault.Inputf("%s: %w", path, err)
	}
	return nil
}

// notJournal is the journal length that read gives for a Parquet file.
const notJournal = -1

// read fills an empty dataset, and returns where a journal's next record belongs. An empty file is a journal that was
// killed at birth.
func (d *Dataset) read(r io.ReaderAt, size int64) (journalLength int64, err error) {
	switch head, err := headOf(r); {
	case err != nil || size == 0:
		return 0, err
	case strings.HasPrefix(head, parquetMagic):
		return notJournal, d.readParquet(r, size)
	case isJournal(head):
		return d.readJournal(io.NewSectionReader(r, 0, size))
	}
	return 0, errUnknownForm
}

// headOf returns enough of a file to tell its form.
func headOf(r io.ReaderAt) (string, error) {
	start := make([]byte, len(byteOrderMark)+len(journalMagic))
	n, err := r.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("reading: %w", err)
	}
	return string(start[:n]), nil
}

func isJournal(head string) bool {
	return strings.HasPrefix(strings.TrimPrefix(head, byteOrderMark), journalMagic)
}
