package datasets

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/coarsen/coarsen/kernels"
)

// row is one record as stored: a line of a journal, or a row of a Parquet file. Exactly one field is set.
type row struct {
	Kernel      *kernelRow   `json:"kernel,omitempty" parquet:"kernel,optional"`
	Workload    *workloadRow `json:"workload,omitempty" parquet:"workload,optional"`
	Device      *Device      `json:"device,omitempty" parquet:"device,optional"`
	Measurement *Measurement `json:"measurement,omitempty" parquet:"measurement,optional"`
}

// kernelRow is a Kernel whose PTX is kept byte for byte. Strings in JSON and Parquet are UTF-8, and PTX may not be.
type kernelRow struct {
	Hash     string `json:"hash" parquet:"hash"`
	Name     string `json:"name" parquet:"name"`
	Entry    string `json:"entry" parquet:"entry"`
	PTX      string `json:"ptx" parquet:"ptx"`
	PTXBytes []byte `json:"ptx_bytes,omitempty" parquet:"ptx_bytes"` // in place of PTX that is not UTF-8

	Language kernels.Language `json:"language,omitempty" parquet:"language,optional"`
	Source   string           `json:"source,omitempty" parquet:"source,optional"`
}

func newKernelRow(k Kernel) *kernelRow {
	r := &kernelRow{Hash: k.Hash, Name: k.Name, Entry: k.Entry, PTX: k.PTX, Language: k.Source.Language, Source: k.Source.Text}
	if !utf8.ValidString(k.PTX) {
		r.PTX, r.PTXBytes = "", []byte(k.PTX)
	}
	return r
}

func (r *kernelRow) kernel() Kernel {
	return Kernel{Hash: r.Hash, Name: r.Name, Entry: r.Entry, PTX: r.PTX + string(r.PTXBytes), Source: kernels.Source{Language: r.Language, Text: r.Source}}
}

// workloadRow is a Workload with its launch spelt out in columns.
type workloadRow struct {
	Kernel      string   `json:"kernel" parquet:"kernel"`
	Hash        string   `json:"hash" parquet:"hash"`
	Name        string   `json:"name" parquet:"name"`
	Family      string   `json:"family" parquet:"family"`
	Size        string   `json:"size" parquet:"size"`
	Origin      Origin   `json:"origin" parquet:"origin"`
	GridX       uint32   `json:"grid_x" parquet:"grid_x"`
	GridY       uint32   `json:"grid_y" parquet:"grid_y"`
	GridZ       uint32   `json:"grid_z" parquet:"grid_z"`
	BlockX      uint32   `json:"block_x" parquet:"block_x"`
	BlockY      uint32   `json:"block_y" parquet:"block_y"`
	BlockZ      uint32   `json:"block_z" parquet:"block_z"`
	SharedBytes uint32   `json:"shared_bytes" parquet:"shared_bytes"`
	Cooperative bool     `json:"cooperative" parquet:"cooperative"`
	Scalars     []Scalar `json:"scalars,omitempty" parquet:"scalars,list"`

	// These are absent from older files.
	Warm                bool `json:"warm,omitempty" parquet:"warm,optional"`
	IndependentLaunches bool `json:"independent_launches,omitempty" parquet:"independent_launches,optional"`
}

func newWorkloadRow(w Workload) *workloadRow {
	l := w.Launch
	return &workloadRow{
		Kernel: w.Kernel, Hash: w.Hash, Name: w.Name, Family: w.Family, Size: w.Size, Origin: w.Origin,
		GridX: l.Grid[0], GridY: l.Grid[1], GridZ: l.Grid[2], BlockX: l.Block[0], BlockY: l.Block[1], BlockZ: l.Block[2],
		SharedBytes: l.SharedBytes, Cooperative: l.Cooperative, IndependentLaunches: l.IndependentLaunches,
		Scalars: append([]Scalar(nil), w.Scalars...), Warm: w.Warm,
	}
}

func (r *workloadRow) workload() Workload {
	return Workload{
		Kernel: r.Kernel, Hash: r.Hash, Name: r.Name, Family: r.Family, Size: r.Size, Origin: r.Origin,
		Launch: kernels.Launch{
			Grid: kernels.Dim3{r.GridX, r.GridY, r.GridZ}, Block: kernels.Dim3{r.BlockX, r.BlockY, r.BlockZ},
			SharedBytes: r.SharedBytes, Cooperative: r.Cooperative, IndependentLaunches: r.IndependentLaunches,
		},
		Scalars: slices.Clone(r.Scalars), Warm: r.Warm,
	}
}

func (d *Dataset) addRow(r row) error {
	switch {
	case r.Kernel != nil:
		return d.AddKernel(r.Kernel.kernel())
	case r.Workload != nil:
		return d.AddWorkload(r.Workload.workload())
	case r.Device != nil:
		return d.AddDevice(*r.Device)
	case r.Measurement != nil:
		return d.Add(*r.Measurement)
	}
	return errors.New("a record is empty")
}

// rows yields the records in an order that does not depend on how they were added, each after those it names.
func (d *Dataset) rows() iter.Seq[row] {
	return func(yield func(row) bool) {
		for k := range sorted(d.Kernels, compareKernels) {
			if !yield(row{Kernel: newKernelRow(*k)}) {
				return
			}
		}
		for w := range sorted(d.Workloads, compareWorkloads) {
			if !yield(row{Workload: newWorkloadRow(*w)}) {
				return
			}
		}
		for device := range sorted(d.Devices, func(a, b *Device) int { return cmp.Compare(a.ID(), b.ID()) }) {
			if !yield(row{Device: device}) {
				return
			}
		}
		for m := range sorted(d.Measurements, compareMeasurements) {
			if !yield(row{Measurement: m}) {
				return
			}
		}
	}
}

// Hash identifies the records, whatever their order and the form they were stored in.
func (d *Dataset) Hash() string {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	for r := range d.rows() {
		_ = encoder.Encode(r) // strings and integers always encode, and a hash takes any bytes
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// sorted yields a table's records in order, leaving the table as it is.
func sorted[T any](table []T, compare func(a, b *T) int) iter.Seq[*T] {
	order := make([]*T, len(table))
	for i := range table {
		order[i] = &table[i]
	}
	slices.SortFunc(order, compare)
	return slices.Values(order)
}

// compareKernels goes by name first, which puts similar PTX side by side for the compressor.
func compareKernels(a, b *Kernel) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Hash, b.Hash))
}

func compareWorkloads(a, b *Workload) int {
	return cmp.Or(cmp.Compare(a.Kernel, b.Kernel), cmp.Compare(a.Hash, b.Hash))
}

func compareKeys(a, b *Key) int {
	for _, pair := range [...][2]string{
		{a.Kernel, b.Kernel}, {a.Workload, b.Workload}, {a.Device, b.Device}, {a.Config, b.Config}, {a.Variant, b.Variant},
	} {
		if pair[0] != pair[1] {
			return cmp.Compare(pair[0], pair[1])
		}
	}
	return cmp.Compare(a.Round, b.Round)
}

func compareMeasurements(a, b *Measurement) int {
	if order := compareKeys(&a.Key, &b.Key); order != 0 {
		return order
	}
	order := cmp.Or(
		cmp.Compare(a.Engine, b.Engine), cmp.Compare(a.Status, b.Status), cmp.Compare(a.Detail, b.Detail),
		cmp.Compare(a.Time, b.Time), cmp.Compare(a.Spread, b.Spread), cmp.Compare(a.Repeats, b.Repeats),
		cmp.Compare(a.OriginalTime, b.OriginalTime), cmp.Compare(a.Registers, b.Registers), cmp.Compare(a.SpillBytes, b.SpillBytes),
	)
	if order != 0 || a.Code == b.Code {
		return order
	}
	return cmp.Compare(fmt.Sprint(a.Code), fmt.Sprint(b.Code))
}
