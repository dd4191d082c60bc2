package datasets

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
)

const (
	parquetMagic    = "PAR1"
	rowsPerGroup    = 250_000 // bounds the writer's memory
	pageBytes       = 4 << 20 // large pages let one kernel's PTX compress against its neighbours'
	readBatch       = 1024
	maxParquetBytes = 1 << 30
)

// The seal is a value in the file's metadata that gives the format version and the SHA-256 of the file, taken with
// zeros in the digest's place. It is found and checked without parsing Parquet, because the parser trusts its
// input: one flipped bit in the footer can make it allocate until the process dies.
const (
	sealKey    = "coarsen.seal"
	sealPrefix = "coarsen dataset version "
	sealInfix  = " sha256 "
	sealDigits = 2 * sha256.Size
)

// Save writes the dataset as one zstd-compressed Parquet file. The same records give the same bytes.
// The file appears whole or not at all, and a journal that is being written is not replaced.
func (d *Dataset) Save(path string) error {
	release, err := lockExisting(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer release()
	return replace(path, d.WriteParquet)
}

// WriteParquet writes the bytes that Save does.
func (d *Dataset) WriteParquet(w io.Writer) error {
	var file bytes.Buffer
	out := parquet.NewGenericWriter[row](&file,
		parquet.Compression(&zstd.Codec{Level: zstd.SpeedBetterCompression}),
		parquet.MaxRowsPerRowGroup(rowsPerGroup),
		parquet.PageBufferSize(pageBytes),
		parquet.DataPageStatistics(false),
		parquet.SkipPageBounds("kernel", "ptx"),
		parquet.SkipPageBounds("kernel", "ptx_bytes"),
		parquet.SkipPageBounds("kernel", "source"),
		parquet.CreatedBy("coarsen", strconv.Itoa(d.version()), "dataset"),
		parquet.KeyValueMetadata(sealKey, sealPrefix+strconv.Itoa(d.version())+sealInfix+strings.Repeat("0", sealDigits)),
	)
	for r := range d.rows() {
		if _, err := out.Write([]row{r}); err != nil {
			return err
		}
	}
	if err := out.Close(); err != nil {
		return err
	}
	if file.Len() > maxParquetBytes {
		return fmt.Errorf("the dataset takes over %d MiB, the limit for one file; split it", maxParquetBytes>>20)
	}
	_, digest, _ := findSeal(file.Bytes())
	copy(digest, fmt.Sprintf("%x", sha256.Sum256(file.Bytes())))
	_, err := file.WriteTo(w)
	return err
}

// findSeal returns the seal's version, and the part of content that holds its digest.
func findSeal(content []byte) (version int, digest []byte, ok bool) {
	at := bytes.LastIndex(content, []byte(sealPrefix))
	if at < 0 {
		return 0, nil, false
	}
	digits, rest, _ := bytes.Cut(content[at+len(sealPrefix):], []byte(sealInfix))
	version, _ = strconv.Atoi(string(digits)) // 0 if unreadable
	return version, rest[:min(sealDigits, len(rest))], true
}

// checkSeal leaves zeros in the digest's place.
func checkSeal(content []byte) error {
	if !bytes.HasSuffix(content[1:], []byte(parquetMagic)) {
		return damagedParquet(errors.New("its end is cut off"))
	}
	version, digest, ok := findSeal(content)
	if !ok {
		return fmt.Errorf("%w: it is Parquet, but its metadata lack %s; give the file as coarsen wrote it", ErrNotDataset, sealKey)
	}
	if err := checkVersion(version); err != nil {
		return err
	}
	want := string(digest)
	copy(digest, strings.Repeat("0", sealDigits))
	if fmt.Sprintf("%x", sha256.Sum256(content)) != want {
		return damagedParquet(errors.New("it does not match its checksum, so it was changed after coarsen wrote it"))
	}
	return nil
}

func openParquet(r io.ReaderAt, size int64) (*parquet.File, error) {
	if size > maxParquetBytes {
		return nil, fmt.Errorf("%w: it is over the limit of %d MiB", ErrNotDataset, maxParquetBytes>>20)
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(r, 0, size), content); err != nil {
		return nil, fmt.Errorf("reading: %w", err)
	}
	if err := checkSeal(content); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(content), size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damagedParquet(err)
	}
	return file, nil
}

// rowsOf does not trust the file's own count further than its size.
func rowsOf(file *parquet.File) int { return int(max(0, min(file.NumRows(), file.Size()))) }

// readParquet fills an empty dataset from a Parquet file.
func (d *Dataset) readParquet(r io.ReaderAt, size int64) error {
	file, err := openParquet(r, size)
	if err != nil {
		return err
	}
	if err := d.addRows(parquet.NewGenericReader[row](file)); err != nil {
		return damagedParquet(err)
	}
	return nil
}

func (d *Dataset) addRows(in *parquet.GenericReader[row]) error {
	batch := make([]row, readBatch)
	for {
		clear(batch)
		n, err := in.Read(batch)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		for _, r := range batch[:n] {
			if err := d.addRow(r); err != nil {
				return err
			}
		}
		if err != nil || n == 0 {
			return in.Close()
		}
	}
}

func damagedParquet(cause error) error {
	return fmt.Errorf("%w: %w; copy the file again, or merge it again from its journals", ErrDamaged, cause)
}
