package datasets

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/kernels"
)

// Kernel is a kernel as it was measured. Features are computed from its PTX when a model is trained.
type Kernel struct {
	Hash  string // kernels.Kernel.Hash
	Name  string // as C++ names it
	Entry string // as the PTX names it
	PTX   string // the whole module
	// Source is the file that the PTX was compiled from, if that is known.
	Source kernels.Source
}

// NewKernel is the record of k.
func NewKernel(k *kernels.Kernel) Kernel {
	return Kernel{Hash: k.Hash(), Name: k.Name(), Entry: k.Entry(), PTX: k.PTX()}
}

// Origin says where a workload's kernel came from.
type Origin = kernels.Origin

// Models are scored on written kernels only; the others only teach.
const (
	Written   = kernels.Written
	Generated = kernels.Generated
	Tuning    = kernels.Tuning
)

// Scalar is the value of an argument. A pointer in it has a made-up address.
type Scalar struct {
	Index int    `json:"index" parquet:"index"` // position among the kernel's parameters, from 0
	Name  string `json:"name" parquet:"name"`
	Bytes string `json:"bytes" parquet:"bytes"` // as passed to the kernel, in hexadecimal
}

// Known returns the workload's arguments, as a prediction takes them.
func (w Workload) Known() kernels.Scalars {
	known := kernels.Scalars{}
	for _, s := range w.Scalars {
		if bytes, err := hex.DecodeString(s.Bytes); err == nil {
			known[s.Index] = bytes
		}
	}
	return known
}

// Workload is one kernel at one size. Kernel and Hash together identify it.
type Workload struct {
	Kernel  string // the kernel's hash
	Hash    string // kernels.Workload.Hash
	Name    string
	Family  string // held out together
	Size    string // the size's label
	Origin  Origin
	Launch  kernels.Launch // the author's
	Scalars []Scalar
	// Warm is set if each launch found in L2 what the one before had left there. Hash is then a WarmHash.
	Warm bool
}

// WarmHash returns the hash of a workload when it is measured warm.
func WarmHash(cold string) string {
	sum := sha256.Sum256([]byte("warm " + cold))
	return hex.EncodeToString(sum[:16])
}

// Device is what measurements were made on and with. It names no machine and no single card.
type Device struct {
	GPU     string `json:"gpu" parquet:"gpu"`         // as the driver names it, or Emulator
	Arch    int    `json:"arch" parquet:"arch"`       // compute capability times ten
	Driver  string `json:"driver" parquet:"driver"`   // version
	Toolkit string `json:"toolkit" parquet:"toolkit"` // version of the assembler
	// Figures are the driver's, for a GPU that is not a listed card. Format version 1 has none.
	Figures Figures `json:"figures,omitzero" parquet:"figures,optional"`
}

// Figures are a GPU's SMs, clocks, caches and limits.
type Figures = gpu.Figures

// Emulator is the GPU name of records that were checked on the CPU. They carry no time.
const Emulator = "emulator"

// ID is how measurements refer to the device. It has any count of SMs, since one name may stand for several sizes.
func (d Device) ID() string {
	id := strings.Join([]string{d.GPU, d.Driver, d.Toolkit}, "|")
	if d.Figures.SMs != 0 {
		id += fmt.Sprint("|", d.Figures.SMs)
	}
	return id
}

// Hardware returns the GPU, as features.ForDevice and predict.Options take it.
func (d Device) Hardware() gpu.Device {
	return gpu.Device{Model: d.GPU, Arch: d.Arch, Figures: d.Figures}
}

// Status is what became of a variant.
type Status string

// A variant matched its original in one of the first two ways, or failed in one of the others.
const (
	Exact           Status = "exact"            // every output is bit-identical
	WithinTolerance Status = "within_tolerance" // some output needed its tolerance
	Mismatch        Status = "mismatch"         // an output differs, or a guard band was written
	Refused         Status = "refused"          // the engine would not write the variant for this launch
	AssemblyFailed  Status = "assembly_failed"  // the assembler or the driver rejected it
	LaunchFailed    Status = "launch_failed"    // the driver would not launch it
	Faulted         Status = "faulted"          // it faulted, or took its worker down
	Hung            Status = "hung"             // it did not finish in time
	NotEmulated     Status = "not_emulated"     // the emulator lacks one of its instructions
)

// Matched reports whether the variant gave its original's results.
func (s Status) Matched() bool { return s == Exact || s == WithinTolerance }

func (s Status) known() bool {
	switch s {
	case Exact, WithinTolerance, Mismatch, Refused, AssemblyFailed, LaunchFailed, Faulted, Hung, NotEmulated:
		return true
	}
	return false
}

// Key says what a measurement is of. Its hashes change with the source, the workload and the engine's output,
// so a run that resumes by Key measures again exactly what has changed.
type Key struct {
	Kernel   string `json:"kernel" parquet:"kernel,dict"`         // the kernel's hash
	Workload string `json:"workload" parquet:"workload,dict"`     // the workload's hash
	Device   string `json:"device" parquet:"device,dict"`         // Device.ID
	Config   string `json:"config" parquet:"config,dict"`         // the config's ID
	Variant  string `json:"variant" parquet:"variant,dict"`       // VariantHash; empty if Refused
	Round    int    `json:"round,omitempty" parquet:"round,dict"` // 0 in the sweep, 1 and up when timed again afresh
}

// Measurement is the outcome of one variant on one workload and device.
type Measurement struct {
	Key
	Engine int    `json:"engine" parquet:"engine,dict"` // transform.EngineVersion
	Status Status `json:"status" parquet:"status,dict"`
	Detail string `json:"detail,omitempty" parquet:"detail,dict"` // why it failed; no paths or host names

	Time         time.Duration `json:"time_ns,omitempty" parquet:"time_ns"`                   // median; 0 if not timed
	Spread       time.Duration `json:"spread_ns,omitempty" parquet:"spread_ns"`               // how far the repeats lay apart
	Repeats      int           `json:"repeats,omitempty" parquet:"repeats,dict"`              // timed launches
	OriginalTime time.Duration `json:"original_time_ns,omitempty" parquet:"original_time_ns"` // the original's, measured beside it

	Registers  int `json:"registers,omitempty" parquet:"registers,dict"`     // per thread
	SpillBytes int `json:"spill_bytes,omitempty" parquet:"spill_bytes,dict"` // spill stores per thread
	// Code outlines the variant's machine code. Format versions before 3 have none.
	Code Code `json:"code,omitzero" parquet:"code,optional"`
}

// Code counts the instructions on the likely way through a kernel's machine code.
type Code = sass.Code

// Timed reports whether the variant matched and was timed on a GPU. Only such records are trained on.
func (m Measurement) Timed() bool { return m.Status.Matched() && m.Time > 0 && m.OriginalTime > 0 }

// Speedup is the original's time over the variant's, or NaN if the measurement is not Timed.
func (m Measurement) Speedup() float64 {
	if !m.Timed() {
		return math.NaN()
	}
	return float64(m.OriginalTime) / float64(m.Time)
}

func (k Kernel) validate() error {
	if k.Hash == "" || k.Entry == "" || k.PTX == "" {
		return fmt.Errorf("kernel %q lacks its hash, entry or PTX", k.Name)
	}
	return nil
}

func (w Workload) validate() error {
	if w.Hash == "" || w.Name == "" || w.Family == "" {
		return fmt.Errorf("workload %q lacks its hash, name or family", w.Name)
	}
	if !w.Origin.Known() {
		return fmt.Errorf("workload %q has the unknown origin %q", w.Name, w.Origin)
	}
	if err := w.Launch.Check(); err != nil {
		return fmt.Errorf("workload %q: %w", w.Name, err)
	}
	return nil
}

func (d Device) validate() error {
	if d.GPU == "" {
		return errors.New("a device lacks its GPU's name")
	}
	return nil
}

func (m Measurement) validate(on Device) error {
	switch {
	case m.Config == "":
		return errors.New("a measurement lacks its config")
	case !m.Status.known():
		return fmt.Errorf("config %q has the unknown status %q", m.Config, m.Status)
	case min(m.Time, m.Spread, m.OriginalTime) < 0 || min(m.Round, m.Repeats, m.Registers, m.SpillBytes) < 0:
		return fmt.Errorf("config %q has a negative time or count", m.Config)
	case on.GPU == Emulator && max(m.Time, m.Spread, m.OriginalTime) > 0:
		return fmt.Errorf("config %q has a time, but the emulator gives none", m.Config)
	case m.Status.Matched() && m.Time > 0 && m.OriginalTime == 0:
		return fmt.Errorf("config %q has a time, but not the original's beside it", m.Config)
	}
	return nil
}
