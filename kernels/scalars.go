package kernels

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/fault"
)

// Scalars holds the bytes of some arguments, as they are passed, by their place in the parameter list from 0.
// A struct is given whole, and pointers may be among them. They only inform a prediction: a variant is correct for any arguments.
type Scalars map[int][]byte

// The buffers of a workload are taken to lie firstAddress on, and addressSpacing apart.
const firstAddress, addressSpacing = 1 << 46, 1 << 40

// Scalars returns the arguments, with a made-up address for each buffer. It leaves out the __local ones.
func (w *Workload) Scalars() Scalars {
	addresses := make([]uint64, len(w.Buffers))
	for i, b := range w.Buffers {
		addresses[i] = firstAddress + uint64(i)*addressSpacing + b.OffsetBytes()
	}
	found := Scalars{}
	for i, value := range w.Parameters(addresses, SharedWindow{}) {
		if !w.Arguments[i].isLocal {
			found[i] = value
		}
	}
	return found
}

// ErrNoNames says that an argument was named, but the names of the kernel's parameters are not known.
var ErrNoNames = errors.New("the names of the kernel's parameters are not known")

// Set reads an assignment such as "n=2048" or "3=2048". Its left side is one of names, which may be nil, a
// parameter's name in the PTX, or its place from 0.
func (s Scalars) Set(k *Kernel, names []string, assignment string) error {
	name, value, ok := strings.Cut(assignment, "=")
	if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !ok || name == "" {
		return fault.Inputf("%q is not an argument and its value: write it as n=2048", assignment)
	}
	params := k.function().Params
	index, err := strconv.Atoi(name)
	if err != nil {
		index = max(slices.Index(names, name), slices.IndexFunc(params, func(p *ptx.Variable) bool { return p.Name == name }))
	}
	switch {
	case index < 0 && err != nil && names == nil:
		return fault.Inputf("%w, so give the place of %s, counted from 0, as in 3=%s", ErrNoNames, name, value)
	case index < 0 && err != nil:
		return fault.Inputf("%s has no parameter %q%s; it has %s", k.Name(), name, suggest(name, names), strings.Join(names, ", "))
	case index < 0 || index >= len(params):
		return fault.Inputf("%s has no parameter %d: it has %d, counted from 0", k.Name(), index, len(params))
	}
	encoded, err := encodeScalar(params[index], value)
	if err != nil {
		return fault.Inputf("argument %s: %w", name, err)
	}
	s[index] = encoded
	return nil
}

func encodeScalar(param *ptx.Variable, text string) ([]byte, error) {
	number, err := strconv.ParseFloat(text, 64)
	bits, word := param.Type.Bits(), uint64(0)
	switch {
	case len(param.Dims) > 0 || param.Type.IsFloat() && bits < 32:
		return nil, errors.New("only an integer, a float or a double can be given; a workload file can describe the rest")
	case err != nil || math.IsNaN(number):
		return nil, fmt.Errorf("%q is not a number", text)
	case param.Type.IsFloat() && bits == 32:
		word = uint64(math.Float32bits(float32(number)))
	case param.Type.IsFloat():
		word = math.Float64bits(number)
	case number != math.Trunc(number) || number < -math.Ldexp(1, bits-1) || number >= math.Ldexp(1, bits):
		return nil, fmt.Errorf("%s is not a whole number that fits %d bits", text, bits)
	default:
		word = wrapped(number)
	}
	return binary.LittleEndian.AppendUint64(nil, word)[:bits/8], nil
}

// ParameterNames reads the names of a kernel's parameters from its CUDA or OpenCL file. It returns nil if the file
// does not spell them out in one list, as PTX never does.
func ParameterNames(k *Kernel, path string) []string {
	source, err := readFile(path, ptx.MaxSourceBytes)
	if err != nil || strings.EqualFold(filepath.Ext(path), ".ptx") {
		return nil
	}
	name, _, _ := strings.Cut(k.Name(), "<")
	name = regexp.QuoteMeta(name[strings.LastIndex(name, ":")+1:])
	source = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`).ReplaceAll(source, nil)
	// A template's arguments and an array's bounds may hold commas and names of their own.
	nested, last := regexp.MustCompile(`<[^()]*?>|\[[^\]]*\]|=[^,]*`), regexp.MustCompile(`\w+\s*$`)
	for _, match := range regexp.MustCompile(`\b`+name+`\s*\(([^()]*)\)\s*\{`).FindAllSubmatch(source, -1) {
		var names []string
		for parameter := range bytes.SplitSeq(nested.ReplaceAll(match[1], []byte(" ")), []byte(",")) {
			names = append(names, string(bytes.TrimSpace(last.Find(parameter))))
		}
		if len(names) == len(k.function().Params) {
			return names
		}
	}
	return nil
}
