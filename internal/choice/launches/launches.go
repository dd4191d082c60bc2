// Package launches reads the launch record that a program built by coarsen nvcc writes: a JSON object on each line.
package launches

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/coarsen/coarsen/internal/choice/alike"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/text/anonymous"
	"github.com/coarsen/coarsen/kernels"
	engine "github.com/coarsen/coarsen/transform"
)

const (
	// version 2 adds the GPU's figures, and cooperative launches.
	version      = 2
	maxFileBytes = 64 << 20
	maxLineBytes = 1 << 20
)

// Seen is a launch that a program made.
type Seen struct {
	// Kernel is the C++ name with its parameters, and Line counts from 1.
	Kernel string
	Line   int
	GPU    gpu.Device
	Launch kernels.Launch
	// Integers holds the arguments that may be sizes, by their place from 0.
	Integers map[int]uint32
	// Config, if not nil, is the user's choice.
	Config *engine.Config
}

// Record holds the launches of each kernel, in the order in which they were first seen.
type Record map[signature][]Seen

// signature is a kernel's C++ name with its parameters. The entry's name will not do: for a kernel that is private
// to its file, it may change from one build to the next.
type signature string

func signatureOf(entry string) signature { return signature(anonymous.Symbols(ptx.Demangle(entry))) }

// Of returns the launches of an entry.
func (r Record) Of(entry string) []Seen { return r[signatureOf(entry)] }

// All returns the launches of all kernels, in the order of their lines.
func (r Record) All() []Seen {
	all := slices.Concat(slices.Collect(maps.Values(r))...)
	slices.SortFunc(all, func(a, b Seen) int { return a.Line - b.Line })
	return all
}

type line struct {
	Version     int            `json:"version"`
	Entry       string         `json:"entry"`
	GPU         string         `json:"gpu"`
	Arch        int            `json:"arch"`
	Figures     gpu.Figures    `json:"figures"`
	Grid        []uint32       `json:"grid"`
	Block       []uint32       `json:"block"`
	SharedBytes uint32         `json:"shared_bytes"`
	Cooperative bool           `json:"cooperative"`
	Integers    map[int]uint32 `json:"integers"`
	Config      string         `json:"config"`
}

// likeness is the same for launches that the run-time records only one of.
type likeness struct {
	kernel signature
	gpu    string
	class  alike.Class
}

// Read reads a launch record. Of launches that are alike it keeps the last, but never drops a config for none.
func Read(path string) (Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fault.Inputf("%s must be a plain file of at most %d MiB", path, maxFileBytes>>20)
	}
	var all []Seen
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		kernel, seen, err := parse(lines.Bytes())
		if err != nil {
			return nil, fault.Inputf("%s:%d: %w", path, number, err)
		}
		seen.Kernel, seen.Line = string(kernel), number
		all = append(all, seen)
	}
	if err := lines.Err(); err != nil {
		return nil, fault.Inputf("%s is not a launch record: %w", path, err)
	}
	if len(all) == 0 {
		return nil, fault.Inputf("%s has no launches: run the program with COARSEN_RECORD set to it", path)
	}
	return gather(all), nil
}

// gather gives the lines without figures those that other lines have for the same GPU.
func gather(all []Seen) Record {
	var devices []gpu.Device
	names := map[gpu.Device]string{}
	for _, seen := range all {
		if _, known := names[seen.GPU]; !known {
			devices, names[seen.GPU] = append(devices, seen.GPU), seen.GPU.Spec().Name
		}
	}
	completed := map[gpu.Device]gpu.Device{}
	for _, device := range devices {
		completed[device] = device.Among(devices)
	}
	record, places := Record{}, map[likeness]int{}
	for _, seen := range all {
		seen.GPU = completed[seen.GPU]
		kernel := signature(seen.Kernel)
		like := likeness{kernel, names[seen.GPU], alike.ClassOf(seen.Launch)}
		if at, ok := places[like]; !ok {
			places[like], record[kernel] = len(record[kernel]), append(record[kernel], seen)
		} else if seen.Config != nil || record[kernel][at].Config == nil {
			record[kernel][at] = seen
		}
	}
	return record
}

func parse(text []byte) (kernel signature, seen Seen, err error) {
	var l line
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&l)
	if _, rest := decoder.Token(); err == nil && rest != io.EOF {
		err = errors.New("text follows the object")
	}
	switch {
	case l.Version > version:
		return "", seen, fmt.Errorf("this coarsen reads version %d of the launch record, not %d: update coarsen", version, l.Version)
	case err != nil:
		return "", seen, fmt.Errorf("%w; a launch record has one JSON object on each line", err)
	case l.Version < 1 || l.Entry == "" || l.Arch <= 0 || len(l.Grid) != 3 || len(l.Block) != 3:
		return "", seen, errors.New("a launch needs a version, an entry, an arch, and a grid and a block of three numbers each")
	}
	seen = Seen{GPU: gpu.Device{Model: l.GPU, Arch: l.Arch, Figures: l.Figures}, Integers: l.Integers,
		Launch: kernels.Launch{Grid: kernels.Dim3(l.Grid), Block: kernels.Dim3(l.Block), SharedBytes: l.SharedBytes, Cooperative: l.Cooperative}}
	if l.Config != "" {
		config, err := engine.ParseConfig(l.Config)
		if err != nil {
			return "", seen, err
		}
		seen.Config = &config
	}
	return signatureOf(l.Entry), seen, seen.Launch.Check()
}
