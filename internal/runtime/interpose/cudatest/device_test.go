package cudatest

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/measure/emulate"
	"github.com/coarsen/coarsen/kernels"
)

// These have the layouts of testdata/driver/driver.h and launch.c.
type (
	wireEntry struct {
		Name                      [128]byte
		Params                    uint32
		Offsets, Sizes            [24]uint32
		StaticShared, MostThreads uint32
		RequiredBlock             [3]uint32
	}
	wireVariable struct {
		Name    [128]byte
		Size    uint32
		Initial [256]byte
	}
	wireCode struct {
		Result                 result
		ID, Entries, Variables uint32
		Entry                  [12]wireEntry
		Variable               [8]wireVariable
	}
	wireLaunch struct {
		Code, Entry, Device, Stream     uint32
		Grid, Block                     kernels.Dim3
		Shared                          uint32
		Cluster                         kernels.Dim3
		Cooperative                     uint32
		Priority, CarveOut, CacheConfig int32
		Overlaps, _                     int32
	}
	wireData struct {
		Variables [8]uint64
		Params    [256]byte
		Sizes     [256]uint32
	}
	wireReply struct {
		Refusal, Fault result
		Time           time.Duration
	}
)

const loadRequest = 1

// result is a CUresult.
type result uint32

const (
	invalidImage   result = 200
	invalidPTX     result = 218
	illegalAddress result = 700
	outOfResources result = 701
)

// launch is one that reached the GPU.
type launch struct {
	wireLaunch
	name string
	// ordinal counts the launches of the run.
	ordinal int
	time    time.Duration
}

func (l launch) isVariant() bool { return strings.HasSuffix(l.name, "_coarse") }

// behaviour is how a test's GPU differs from a sound one that emulates each launch in a millisecond.
type behaviour struct {
	// time scripts the launches' times. With timingOnly they do nothing else.
	time       func(launch) time.Duration
	timingOnly bool
	// These say what becomes of variants.
	refuseLoad, refuseLaunch, corrupt bool
}

// device is the test's side of the fake driver, for all the processes of one run.
type device struct {
	behaviour
	t *testing.T

	mutex    sync.Mutex
	codes    []*code
	launches []launch
}

// code is an image that was loaded.
type code struct {
	wireCode
	module *ptx.Module
}

// serve returns a device, and the variables that lead the fake driver to it.
func serve(t *testing.T, b behaviour) (*device, []string) {
	d := &device{behaviour: b, t: t}
	socket := must(os.MkdirTemp(scratch, "")) + "/gpu"
	listener := must(net.Listen("unix", socket))
	t.Cleanup(func() { must(0, listener.Close()) })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go d.converse(connection)
		}
	}()
	var job emulate.Job
	first, second := job.Map("", nil, 0), job.Map("", nil, 0)
	return d, []string{"FAKE_SOCKET=" + socket, fmt.Sprint("FAKE_FIRST_ADDRESS=", first), fmt.Sprint("FAKE_ADDRESS_STEP=", second-first)}
}

// converse answers one process until it ends.
func (d *device) converse(connection net.Conn) {
	defer connection.Close() //nolint:errcheck // the process has gone
	in := bufio.NewReaderSize(connection, 1<<16)
	var err error
	read := func(into any) { err = errors.Join(err, binary.Read(in, binary.LittleEndian, into)) }
	for err == nil {
		var request, size uint32
		var reply []byte
		if read(&request); request == loadRequest {
			read(&size)
			image := make([]byte, size)
			if read(image); err == nil {
				reply = must(binary.Append(nil, binary.LittleEndian, d.load(image)))
			}
		} else {
			var l wireLaunch
			var data wireData
			read(&l)
			read(&data)
			for _, s := range data.Sizes {
				size += s
			}
			memory := make([]byte, size)
			if _, short := io.ReadFull(in, memory); err == nil && short == nil {
				reply = append(must(binary.Append(nil, binary.LittleEndian, d.launch(l, &data, memory))), memory...)
			}
		}
		_, _ = connection.Write(reply) // if the process has gone, the next read fails
	}
}

func (d *device) load(image []byte) wireCode {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	text, err := os.ReadFile(sourceOf(image))
	if err != nil {
		text = image
	}
	module, err := ptx.Parse("image", text)
	if err != nil {
		return wireCode{Result: invalidImage}
	}
	c := &code{wireCode{ID: uint32(len(d.codes))}, module}
	for _, entry := range module.Entries() {
		if !holds(image, entry.Name) {
			continue
		}
		if d.refuseLoad && (launch{name: entry.Name}).isVariant() {
			return wireCode{Result: invalidPTX}
		}
		c.Entry[c.Entries] = describe(ptx.NewKernel(module, entry))
		c.Entries++
	}
	for _, v := range module.Variables {
		if v.Space == ptx.Shared {
			continue
		}
		w := &c.Variable[c.Variables]
		c.Variables++
		copy(w.Name[:], v.Name)
		w.Size = uint32(v.Size())
		for i, element := range v.Init.All() {
			copy(w.Initial[i*v.Type.Bytes():], binary.LittleEndian.AppendUint64(nil, element.Bits))
		}
	}
	d.codes = append(d.codes, c)
	return c.wireCode
}

// holds reports whether an image has code for an entry of its source. A cubin may have been made of only some.
func holds(image []byte, entry string) bool {
	cubin, err := elf.NewFile(bytes.NewReader(image))
	return err != nil || cubin.Section(".text."+entry) != nil
}

func describe(k *ptx.Kernel) wireEntry {
	e := wireEntry{Params: uint32(len(k.Entry().Params)), StaticShared: must(emulate.DynamicSharedBase(k)), MostThreads: 1024}
	copy(e.Name[:], k.Entry().Name)
	end := 0
	for i, p := range k.Entry().Params {
		offset := (end + p.Alignment() - 1) / p.Alignment() * p.Alignment()
		e.Offsets[i], e.Sizes[i], end = uint32(offset), uint32(p.Size()), offset+p.Size()
	}
	if sides, ok := k.Entry().Attribute("reqntid"); ok {
		e.RequiredBlock = [3]uint32{1, 1, 1}
		for axis, side := range sides {
			e.RequiredBlock[axis] = uint32(side)
		}
	}
	return e
}

// launch changes memory, which is the context's buffers one after another.
func (d *device) launch(w wireLaunch, data *wireData, memory []byte) wireReply {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	c := d.codes[w.Code]
	l := launch{w, unix.ByteSliceToString(c.Entry[w.Entry].Name[:]), len(d.launches), time.Millisecond}
	if d.refuseLaunch && l.isVariant() {
		return wireReply{Refusal: outOfResources}
	}
	if d.time != nil {
		l.time = d.time(l)
	}
	d.launches = append(d.launches, l)
	if d.timingOnly {
		return wireReply{Time: l.time}
	}
	before := slices.Clone(memory)
	if err := c.emulate(d.t, l, data, memory); err != nil {
		d.t.Logf("%s: %v", l.name, err)
		return wireReply{Fault: illegalAddress}
	}
	if d.corrupt && l.isVariant() {
		// It spoils one bit of the last byte that it wrote.
		last := len(memory) - 1
		for last > 0 && memory[last] == before[last] {
			last--
		}
		memory[last] ^= 1
	}
	return wireReply{Time: l.time}
}

func (c *code) emulate(t *testing.T, l launch, data *wireData, memory []byte) error {
	module := c.linked(data.Variables)
	job := emulate.Job{
		Kernel: ptx.NewKernel(module, module.Function(l.name)),
		Launch: kernels.Launch{Grid: l.Grid, Block: l.Block, SharedBytes: l.Shared, Cooperative: l.Cooperative != 0},
	}
	for i, size := range data.Sizes {
		job.Map(fmt.Sprint("buffer ", i), memory[:size], 0)
		memory = memory[size:]
	}
	e := c.Entry[l.Entry]
	for i := range e.Params {
		job.Params = append(job.Params, data.Params[e.Offsets[i]:][:e.Sizes[i]])
	}
	_, err := job.Run(t.Context())
	return err
}

// linked returns the module with addresses in place of its variables, as the emulator's own last for only one launch.
func (c *code) linked(addresses [8]uint64) *ptx.Module {
	bodies := map[*ptx.Function]string{}
	for _, f := range c.module.Functions {
		bodies[f] = c.module.Text(f)
	}
	for i, v := range c.Variable[:c.Variables] {
		name := regexp.MustCompile(`([\s\[,])` + regexp.QuoteMeta(unix.ByteSliceToString(v.Name[:])) + `([\s\]+;])`)
		for f, text := range bodies {
			bodies[f] = name.ReplaceAllString(text, fmt.Sprint("${1}", addresses[i], "${2}"))
		}
	}
	return must(ptx.Parse("image", []byte(c.module.Spliced(bodies))))
}

// seen returns the launches so far.
func (d *device) seen() []launch {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clip(d.launches)
}
