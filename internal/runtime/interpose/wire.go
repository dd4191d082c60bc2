package interpose

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// The layouts in this file are those of c/core/link.h and site.h, and of the C that sends or takes each message.

type messageKind uint32

const (
	codeMessage messageKind = iota + 1
	codeUnloadedMessage
	originMessage
	siteMessage
	reportMessage
	checkedMessage
	passedMessage
	exitingMessage
	armMessage
	orderMessage
)

const (
	maxMessageBytes = 1 << 29
	// Arm 0 is the original.
	maxArms, maxSteps = 16, 32
	codeAlignment     = 16
)

type header struct {
	Kind messageKind
	Size uint32
}

func readMessage(r io.Reader) (messageKind, *payload, error) {
	var h header
	if err := binary.Read(r, binary.NativeEndian, &h); err != nil {
		return 0, nil, err
	}
	if h.Size > maxMessageBytes {
		return 0, nil, errors.New("the message is too large")
	}
	p := &payload{rest: make([]byte, h.Size)}
	_, err := io.ReadFull(r, p.rest)
	return h.Kind, p, err
}

// payload reads a message's parts in turn. Past its end they are zero, and err is set.
type payload struct {
	rest []byte
	err  error
}

func (p *payload) bytes(size int) (part []byte) {
	if size < 0 || size > len(p.rest) {
		p.err = io.ErrUnexpectedEOF
		return nil
	}
	part, p.rest = p.rest[:size], p.rest[size:]
	return part
}

func (p *payload) text() string {
	text := string(p.bytes(bytes.IndexByte(p.rest, 0)))
	p.bytes(1)
	return text
}

func next[T any](p *payload) (value T) {
	_, _ = binary.Decode(p.bytes(binary.Size(value)), binary.NativeEndian, &value) // p.err has the failure
	return value
}

func several[T any](p *payload, count uint32) (values []T) {
	for len(values) < int(count) && p.err == nil {
		values = append(values, next[T](p))
	}
	return values
}

type api uint32

const (
	cudaAPI api = iota
	openCLAPI
)

// figures are what a driver tells of a device. One that it does not give is 0.
type figures struct {
	Driver, Major, Minor                                              uint32
	SMs, ClockKHz, MemoryClockKHz, BusBits, L2Bytes                   uint32
	ThreadsPerSM, BlocksPerSM, SharedPerSM, SharedReserved, FP64Ratio uint32
}

// arch is 90 for sm_90, and 0 if the driver does not say.
func (f figures) arch() int { return int(10*f.Major + f.Minor) }

func (f figures) ofGPU() gpu.Figures {
	return gpu.Figures{
		SMs: int(f.SMs), ClockKHz: int(f.ClockKHz), MemoryClockKHz: int(f.MemoryClockKHz), BusBits: int(f.BusBits), L2Bytes: int(f.L2Bytes),
		ThreadsPerSM: int(f.ThreadsPerSM), BlocksPerSM: int(f.BlocksPerSM), SharedPerSM: int(f.SharedPerSM),
		SharedReserved: int(f.SharedReserved), FP64Ratio: int(f.FP64Ratio),
	}
}

type questionHead struct {
	Site, Code  uint64
	API         api
	Grid, Block kernels.Dim3
	// In OpenCL, Shared is at least the sum of the __local arguments.
	Shared uint32
	// These are switches of CUDA's.
	Cooperative, ForceJIT uint32
	// These are OpenCL's. AnyBlock is not 0 if the local size is null, and Block then stands for the driver's choice.
	Dims, AnyBlock uint32
	Figures        figures
	ArgumentCount  uint32
}

// question is the first launch of a site.
type question struct {
	questionHead
	entry, device string
	// arguments has the bytes of each. One that OpenCL takes in another way has none.
	arguments [][]byte
}

func readQuestion(p *payload) question {
	q := question{questionHead: next[questionHead](p), entry: p.text(), device: p.text()}
	for _, size := range several[uint32](p, q.ArgumentCount) {
		q.arguments = append(q.arguments, p.bytes(int(size)))
	}
	return q
}

type reportHead struct {
	Site, Launches, VariantLaunches uint64
	// Finished is the serial of an order that has been carried out, or 0. Retired has a bit for each arm.
	Finished, Retired, Closed, SampleCount uint32
}

type sample struct{ Launch, Blocks, Nanoseconds, Arm, Span uint64 }

// report has the counts of a site so far, and the samples since the last.
type report struct {
	reportHead
	samples []sample
	// obstacle is the last thing that kept a launch from its variant.
	obstacle string
}

func readReport(p *payload) report {
	head := next[reportHead](p)
	return report{head, several[sample](p, head.SampleCount), p.text()}
}

type verdict uint32

const (
	same verdict = iota
	different
	unchecked
)

type checked struct {
	Site    uint64
	Arm     uint32
	Verdict verdict
}

// geometry says how a variant's launch follows from the original's.
type geometry struct {
	// These are the coarsen_geometry of package ccore.
	Block, GridNum, GridDen   kernels.Dim3
	SharedCopies, SharedAlign uint32

	// These are OpenCL's. The __local argument at GrownIndex takes the shared memory that the variant adds.
	Dims, GrownIndex uint32
	// Early is 1 for such a config.
	Early uint32
}

func geometryOf(g transform.Geometry) geometry {
	return geometry{Block: g.Block, GridNum: g.GridNum, GridDen: g.GridDen, SharedCopies: g.SharedCopies, SharedAlign: g.SharedAlign}
}

func encode[T any](head T, texts ...string) []byte {
	body, _ := binary.Append(nil, binary.NativeEndian, head) // each head has a fixed size
	for _, text := range texts {
		body = append(append(body, text...), 0)
	}
	return body
}

func frame(kind messageKind, body []byte) []byte {
	return append(encode(header{kind, uint32(len(body))}), body...)
}

func armFrame(site uint64, index int, config transform.Config, v *variant) []byte {
	var variables strings.Builder
	for _, name := range v.Variables {
		variables.WriteString(name + ",")
	}
	body := encode(struct {
		Site     uint64
		Index, _ uint32
		Geometry geometry
	}{Site: site, Index: uint32(index), Geometry: v.Geometry}, config.ID(), v.Entry, variables.String(), v.Uncheckable)
	body = append(body, make([]byte, -len(body)&(codeAlignment-1))...)
	return frame(armMessage, append(body, v.Code...))
}

type order struct {
	Site, Pause                   uint64
	Serial, Rest, StepCount, Span uint32
	Steps                         [maxSteps]uint8
}
