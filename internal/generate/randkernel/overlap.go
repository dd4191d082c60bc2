package randkernel

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Overlapping returns a kernel of another series, whose pointer arguments may point into one array. However they overlap,
// each thread keeps to a slab of its own, so there is still no race.
func Overlapping(seed uint64) Kernel {
	o := &overlapper{generator: &generator{name: fmt.Sprintf("overlap_%d", seed), random: rand.New(rand.NewPCG(seed, 0x6F7665726C6170)), indent: 1}}
	o.index, o.block, o.grid = pick(o.generator, "int", "int", "u32", "size_t", "long long"), pick(o.generator, 32, 32, 64, 48), o.between(2, 5)
	o.count = o.block*o.grid - pick(o.generator, 0, 0, 1, 13)
	o.trips = pick(o.generator, 0, 1, 2, 3, 5, 8, 9, 13, 17, 20, 33, maxTrips, maxTrips)
	o.choosePointers()
	if o.oneIn(6) {
		o.elementwise()
	} else {
		o.slabs()
	}
	return Kernel{Name: o.name, Source: o.source(), Workload: o.workload(), Cooperates: o.barriers}
}

const (
	// An index is below reach, and a pointer lies at most that many elements into its slab.
	maxTrips, reach = 40, 48
	slabElements    = 2 * reach
	// A slab has room for elements of any type.
	slabBytes = 8 * slabElements
)

var pair = element{"uint2", "uint32", 8}

// overlapper holds the choices made for one kernel of the series.
type overlapper struct {
	*generator
	block, grid int
	// count threads pass the guard, and a loop makes about so many trips.
	count, trips int
	pointers     [3]pointer
	// columns says that a slab is a column of the pool, and not a row.
	columns bool
	// strides is for an element-wise kernel, in bytes or in elements.
	strides [len(pointerNames)]int
}

var pointerNames = [...]string{"p", "q", "r"}

// pointer is an argument that lies some elements into one of the pool's arrays.
type pointer struct {
	element
	array, shift int
}

func (o *overlapper) choosePointers() {
	common := pick(o.generator, u32, u32, f32, f32, pair, pick(o.generator, integers...), pick(o.generator, integers...))
	o.columns = o.oneIn(2)
	for i := range o.pointers {
		p := &o.pointers[i]
		if p.element = common; !o.columns && common != f32 && o.oneIn(5) {
			p.element = pick(o.generator, integers...)
		}
		// The shifts around the trips make ranges that just touch, and that just do not.
		p.array, p.shift = pick(o.generator, i, o.below(i+1)), pick(o.generator, 0, 0, 1, 2, 4, o.below(reach), max(o.trips-1, 0), o.trips, o.trips+1)
	}
}

func (o *overlapper) threads() int { return o.block * o.grid }

// elementwise writes a grid-stride loop with strides as arguments. It may work in place.
func (o *overlapper) elementwise() {
	o.columns, o.count = false, pick(o.generator, o.count, o.count, o.threads(), o.threads()+1, 3*o.threads()-5)
	inBytes := o.oneIn(2)
	at := func(i int) string {
		if inBytes {
			return fmt.Sprintf("*(%s*)((char*)%s + (%s)(j * stride%d))", o.pointers[i].cpp, pointerNames[i], pick(o.generator, "int", "long long"), i)
		}
		return fmt.Sprintf("%s[j * stride%d]", pointerNames[i], i)
	}
	for i := range o.pointers {
		p := &o.pointers[i]
		p.shift, o.strides[i] = pick(o.generator, 0, 0, 0, 0, 0, 1), pick(o.generator, 1, 1, 1, 1, 1, 1, 1, 2)
		if inBytes {
			o.strides[i] *= p.bytes
		}
		if i > 0 && p.array == 0 {
			*p, o.strides[i] = o.pointers[0], o.strides[0]
		}
	}
	o.line("#pragma unroll 1")
	head := fmt.Sprintf("for (%s j = i; j %s; j += (%[1]s)blockDim.x * gridDim.x)", o.index, pick(o.generator, "< count", "< count", "<= count - 1"))
	o.braces(head, func() { o.line("%s = %s;", at(0), o.written(0, o.read(1, at(1))+" * 3 + "+o.read(2, at(2)))) })
}

// read turns an element of a pointer into a u32, and written does the reverse. Floats stay small and finite.
func (o *overlapper) read(of int, element string) string {
	if e := o.pointers[of].element; e != pair {
		return e.widen(element)
	}
	return "fold(" + element + ")"
}

func (o *overlapper) written(to int, value string) string {
	switch e := o.pointers[to].element; e {
	case pair:
		return "unfold(" + value + ")"
	case f32:
		return fmt.Sprintf("(float)((%s) %% 509 + 1) * 0.013f", value)
	default:
		return e.narrow(value)
	}
}

func (o *overlapper) source() string {
	var parameters []string
	for i, p := range o.pointers {
		parameters = append(parameters, p.cpp+"* "+pointerNames[i])
	}
	return fmt.Sprintf(`// A generated test kernel.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;

__device__ u32 fold(uint2 v) { return v.x * 3 + v.y; }
__device__ uint2 unfold(u32 v) { return make_uint2(v, v * 7 + 1); }

extern "C" __global__ void %s(u32* out, %s, const u32* table,
    int count, int n, int few, int pitch, long long stride0, long long stride1, int stride2) {
  const %s i = (%[3]s)blockIdx.x * blockDim.x + threadIdx.x;
%s}
`, o.name, strings.Join(parameters, ", "), o.index, o.body.String())
}

func (o *overlapper) workload() string {
	var text strings.Builder
	arrayBytes, contents := o.threads()*slabBytes, u32
	if o.pointers[0].element == f32 {
		contents = f32
	}
	fmt.Fprintf(&text, "version: 1\nsource: %s.cu\nfamily: random\ncompile: {compiler: nvrtc}\ngrid: %d\nblock: %d\n", o.name, o.grid, o.block)
	fmt.Fprintf(&text, "buffers:\n  - {name: pool, type: %s, count: %d, random: %s, output: true}\n", contents.workload, len(o.pointers)*arrayBytes/4, contents.span())
	fmt.Fprintf(&text, "arguments:\n  - {name: out, type: uint32, count: %d, output: true}\n", o.threads())
	for i, p := range o.pointers {
		shift := p.shift * p.bytes
		if o.columns {
			shift *= o.threads()
		}
		fmt.Fprintf(&text, "  - {name: %s, into: pool, at_byte: %d}\n", pointerNames[i], p.array*arrayBytes+shift)
	}
	fmt.Fprintf(&text, "  - {name: table, type: uint32, count: %d, random: %s, seed: %d}\n", o.threads()+reach, u32.span(), o.below(1<<30))
	for _, s := range []scalar{{"count", o.count}, {"n", o.trips}, {"few", o.between(1, 6)}, {"pitch", o.threads()}} {
		fmt.Fprintf(&text, "  - {name: %s, type: int32, value: %d}\n", s.name, s.value)
	}
	for i, of := range []string{"int64", "int64", "int32"} {
		fmt.Fprintf(&text, "  - {name: stride%d, type: %s, value: %d}\n", i, of, o.strides[i])
	}
	return text.String()
}
