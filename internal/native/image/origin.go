package image

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/cache"
)

// field tags a part of what the interposer tells of a compilation. origin.h has the same numbers.
type field uint32

const (
	cubinField field = 1 + iota
	argumentField
	ptxField
	ltoField
	otherField
	linkerField
)

// origin is what NVRTC or nvJitLink made a cubin from.
type origin struct {
	Arguments []string
	PTX, LTO  [][]byte
	// Others counts the inputs that are neither PTX nor LTO-IR.
	Others int
	Linker linker
}

// originKey ignores zeros at a cubin's end, of which CuPy drops one and a fatbin adds some.
func originKey(cubin []byte) cache.Key {
	const version = 1
	return cache.NewKey("origin", version, string(bytes.TrimRight(cubin, "\x00")))
}

// Remember keeps in the cache what a compiler in the program made a cubin from, for Open to find. The payload is the
// interposer's: a series of fields, each after its tag and its length.
func Remember(payload []byte) error {
	var o origin
	var cubin []byte
	for len(payload) > 0 {
		header, ok := decode[struct {
			Tag    field
			Length uint32
		}](payload, 0)
		contents, whole := part(payload, uint64(binary.Size(header)), uint64(header.Length))
		if !ok || !whole {
			return damaged("a compiler's message is cut short")
		}
		payload = payload[binary.Size(header)+len(contents):]
		switch header.Tag {
		case cubinField:
			cubin = contents
		case argumentField:
			o.Arguments = append(o.Arguments, string(contents))
		case ptxField:
			o.PTX = append(o.PTX, contents)
		case ltoField:
			o.LTO = append(o.LTO, contents)
		case otherField:
			o.Others++
		case linkerField:
			o.Linker = linkerAt(string(contents))
		default:
			return damaged("a compiler's message has the unknown field %d", header.Tag)
		}
	}
	if len(cubin) == 0 {
		return damaged("a compiler's message has no cubin")
	}
	return cache.PutValue(originKey(cubin), o)
}

// openOrigin finds the PTX of a cubin that a compiler was seen to make, in this run or an earlier one.
func (c cubin) openOrigin(ctx context.Context) (Code, error) {
	key := originKey(c.bytes)
	o, found := cache.GetValue[origin](key)
	if !found {
		return Code{}, c.withoutOrigin()
	}
	if o.Others == 0 && len(o.PTX) == 0 && len(o.LTO) > 0 {
		text, err := o.Linker.replay(ctx, o.Arguments, o.LTO)
		if err != nil {
			return Code{}, err
		}
		o.PTX, o.LTO = [][]byte{text}, nil
		_ = cache.PutValue(key, o) // to go without only costs time
	}
	if o.Others > 0 || len(o.LTO) > 0 || len(o.PTX) != 1 {
		return Code{}, errLinked
	}
	s, err := readSource(o.PTX[0], passedOn(o.Arguments))
	if err != nil {
		return Code{}, err
	}
	// nvJitLink may assemble even a lone module as relocatable. That matters only if it has functions to call.
	if c.linked && o.Linker != (linker{}) && !strings.Contains(s.text, ".func") {
		c.flags, c.linked = slices.DeleteFunc(c.flags, option.relocates), false
	}
	if c.linked {
		return Code{}, errLinked
	}
	return c.madeFrom(s)
}

// withoutOrigin says why a cubin has no PTX.
func (c cubin) withoutOrigin() error {
	switch {
	case c.linked:
		return errLinked
	case dropFromCuPy(c.bytes):
		return noPTX("its PTX has left the cache, so CuPy will compile it again in the next run")
	}
	return errNoPTX
}
