package datasets

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/text/anonymous"
)

// Writer appends records to a journal. Each is with the operating system before its Add method returns,
// so a kill loses at most the one being written. Paths in source, labels and details lose their folders; PTX is
// kept as it is, since it has a hash. It is safe for concurrent use.
type Writer struct {
	mu      sync.Mutex
	file    *os.File
	dataset *Dataset
	at      map[Key]int // where each key's last measurement is
	version int         // in the journal's first line
	failed  error       // after a failed write the journal may end in half a line, which nothing may follow
}

// Append opens the dataset at path to add to it, creating it if it is not there. It keeps every record of an
// existing dataset in either form, and refuses any other file. One Writer at a time can hold a file.
func Append(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, fault.Input(err)
	}
	d, length, err := readLocked(file)
	if err != nil {
		return nil, errors.Join(fault.Inputf("%s: %w", path, err), file.Close())
	}
	if length == notJournal {
		if err := errors.Join(replace(path, d.writeJournal), file.Close()); err != nil {
			return nil, err
		}
		return Append(path)
	}
	if err = file.Truncate(length); err == nil && length == 0 {
		_, err = file.Write(journalHeader(d.version()))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	w := &Writer{file: file, dataset: d, version: d.version(), at: make(map[Key]int, len(d.Measurements))}
	for i := range d.Measurements {
		w.at[d.Measurements[i].Key] = i
	}
	return w, nil
}

func readLocked(file *os.File) (d *Dataset, journalLength int64, err error) {
	if err := lock(file); err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	d = &Dataset{}
	length, err := d.read(file, info.Size())
	return d, length, err
}

// AddKernel records k, unless it is there already.
func (w *Writer) AddKernel(k Kernel) error {
	k.Source.Text = anonymous.Code(k.Source.Text)
	return w.add(row{Kernel: newKernelRow(k)})
}

// AddWorkload records a workload whose kernel is recorded, unless it is there already.
func (w *Writer) AddWorkload(workload Workload) error {
	return w.add(row{Workload: newWorkloadRow(workload.anonymous())})
}

// AddDevice records d, unless it is there already.
func (w *Writer) AddDevice(d Device) error { return w.add(row{Device: &d}) }

// Add records a measurement whose workload and device are recorded.
func (w *Writer) Add(m Measurement) error {
	m.Detail = anonymousDetail(m.Detail)
	return w.add(row{Measurement: &m})
}

// AddTuningRun records a run without its trials. If the file has a run with its ID, that is returned, with them.
func (w *Writer) AddTuningRun(run TuningRun) (TuningRun, error) {
	err := w.write(entry{Run: &run})
	if runs := w.TuningRuns(); err == nil {
		run = runs[len(runs)-1]
	}
	return run, err
}

// TuningRuns returns the runs that the file has, the latest last.
func (w *Writer) TuningRuns() []TuningRun {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dataset.TuningRuns()
}

// AddTrial records a trial of the run that was added last.
func (w *Writer) AddTrial(t Trial) error {
	t.Detail = anonymousDetail(t.Detail)
	return w.write(entry{Trial: &t})
}

func (w *Writer) add(r row) error { return w.write(entry{row: r}) }

func (w *Writer) write(r entry) error {
	line, err := encodeLine(r)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failed != nil || w.dataset.holds(r.row) {
		return w.failed
	}
	if needed := r.version(); needed > w.version {
		if err := setVersion(w.file, needed); err != nil {
			return fmt.Errorf("%s: %w", w.file.Name(), err)
		}
		w.version = needed
	}
	if err := w.dataset.addEntry(r); err != nil {
		return fmt.Errorf("%s: %w", w.file.Name(), err)
	}
	if _, w.failed = w.file.Write(line); w.failed == nil && r.Measurement != nil {
		w.at[r.Measurement.Key] = len(w.dataset.Measurements) - 1
	}
	return w.failed
}

// Lookup finds the measurement that was recorded under key, in this run or an earlier one.
func (w *Writer) Lookup(key Key) (Measurement, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return find(w.dataset.Measurements, w.at, key)
}

// Close flushes the journal to disk. If the file's name ends in .parquet, the journal then becomes Parquet,
// unless it has tuning records, which Parquet does not keep.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.file.Sync()
	if err == nil && w.failed == nil && len(w.dataset.runs) == 0 && strings.EqualFold(filepath.Ext(w.file.Name()), ".parquet") {
		err = replace(w.file.Name(), w.dataset.WriteParquet)
	}
	return errors.Join(err, w.file.Close())
}
