package datasets

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
)

// FormatVersion is the newest version of the format. This package reads them all, and gives a file the oldest that
// holds its records.
const FormatVersion = 3

// version is the oldest that holds the device.
func (d Device) version() int {
	if d.Figures != (Figures{}) {
		return 2
	}
	return 1
}

// version is the oldest that holds the records.
func (d *Dataset) version() int {
	version := 1
	for _, w := range d.Workloads {
		version = max(version, entry{row: row{Workload: newWorkloadRow(w)}}.version())
	}
	for i := range d.Measurements {
		version = max(version, entry{row: row{Measurement: &d.Measurements[i]}}.version())
	}
	for _, device := range d.Devices {
		version = max(version, device.version())
	}
	for _, run := range d.runs {
		version = max(version, run.Device.version())
	}
	return version
}

// version is the oldest that holds the entry.
func (e entry) version() int {
	switch {
	case e.Workload != nil && e.Workload.Warm, e.Measurement != nil && e.Measurement.Code != Code{}:
		return 3
	case e.Device != nil:
		return e.Device.version()
	case e.Run != nil:
		return e.Run.Device.version()
	}
	return 1
}

// setVersion changes the last digit of an open journal's first line, in place.
func setVersion(journal *os.File, version int) error {
	head := make([]byte, 256)
	n, err := journal.ReadAt(head, 0)
	end := bytes.IndexAny(head[:n], "\r\n")
	if end < 0 {
		return errors.Join(fmt.Errorf("%w: its first line is unreadable", ErrDamaged), err)
	}
	// The journal is open for appending, which puts every write at the end.
	file, err := os.OpenFile(journal.Name(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt([]byte(strconv.Itoa(version)), int64(end-1))
	return errors.Join(err, file.Close())
}

func checkVersion(version int) error {
	switch {
	case version < 1:
		return fmt.Errorf("%w: its format version is unreadable", ErrDamaged)
	case version > FormatVersion:
		return fmt.Errorf("%w: its format is version %d and this build reads up to %d; update coarsen", errNewer, version, FormatVersion)
	}
	return nil
}
