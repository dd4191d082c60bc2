package synth

import (
	"fmt"
	"slices"
	"strings"
)

// builder holds a kernel while its parts are written.
type builder struct {
	dice
	number number
	frame  frame
	habits habits
	quirks quirks
	family family
	// parts names what the kernel is made of, in order.
	parts []string

	// globals go before the kernel and body goes in it, both without indentation.
	globals, body []string
	buffers       []buffer
	scalars       []scalar
	constants     []string // entries of the workload's constants
	arrays        []sharedArray
	settings      []setting

	// values names what the current item has read. The steps take their operands from it.
	values []string
	// trips is how often the code that is being written runs in a launch.
	trips    term
	expenses []expense
}

// habits are choices of style that an author may make in any kernel.
type habits struct {
	index         string // the type of an item's index
	restrict      bool
	packed        bool // the scalars are passed in one struct
	bounded       bool // the kernel has __launch_bounds__
	dynamicShared bool
}

// buffer is a pointer parameter. Its contents are the keys that follow count in the workload file.
type buffer struct {
	element
	name     string
	count    term
	contents string
	output   bool
}

// scalar is a parameter that is a number. Its value is a formula.
type scalar struct{ name, cType, value string }

type sharedArray struct {
	name  string
	count int
}

// part is one of the things that a stage of a kernel can do. It is used at most once in a kernel, so the names that
// it declares are its own.
type part struct {
	name   string
	weight int
	family family
	// when says whether the part suits the kernel so far; nil suits all.
	when  func(*builder) bool
	write func(*builder)
}

// draw writes one of the parts that suit the kernel, if there is one.
func (b *builder) draw(parts []part) {
	weights := make([]int, len(parts))
	for i, p := range parts {
		if !slices.Contains(b.parts, p.name) && (p.when == nil || p.when(b)) {
			weights[i] = p.weight
		}
	}
	if slices.Max(weights) > 0 {
		p := parts[b.weighted(weights...)]
		b.parts = append(b.parts, p.name)
		b.propose(p.family)
		p.write(b)
	}
}

// code adds lines to the body. They may hold the $ placeholders that source lists.
func (b *builder) code(format string, args ...any) {
	b.body = append(b.body, strings.Split(fmt.Sprintf(format, args...), "\n")...)
}

// global adds a declaration before the kernel, unless it is there.
func (b *builder) global(text string) {
	if !slices.Contains(b.globals, text) {
		b.globals = append(b.globals, text)
	}
}

// loop writes a loop whose body runs the given number of times, at most.
func (b *builder) loop(header string, trips term, body func()) {
	outer := b.trips
	b.code("for (%s) {", header)
	b.trips = outer.times(trips)
	b.spend(3, integerOp)
	body()
	b.trips = outer
	b.code("}")
}

// count writes a loop in which a counter goes from 0 up to a bound.
func (b *builder) count(counter string, bound term, body func()) {
	b.loop(fmt.Sprintf("int %[1]s = 0; %[1]s < %[2]v; %[1]s++", counter, bound), bound, body)
}

func (b *builder) barrier() {
	b.code("__syncthreads();")
	b.spend(1, barrier)
}

// input declares a buffer of random stored numbers.
func (b *builder) input(name string, count term) {
	b.buffers = append(b.buffers, buffer{element: b.number.stored, name: name, count: count, contents: "random: " + b.number.inputs})
}

// indices declares a buffer of random integers from 0 up to a limit, which is a formula.
func (b *builder) indices(name string, count term, limit string) {
	b.buffers = append(b.buffers, buffer{element: int32s, name: name, count: count, contents: "random: [0, " + limit + "]"})
}

// label declares a buffer of small random integers below limit, and returns the current item's. Neighbours may share
// one, as they do in data that comes in runs, and then a warp diverges less.
func (b *builder) label(name string, limit int) string {
	b.indices(name, items, fmt.Sprint(limit))
	if limit <= 256 && b.chance(15) {
		b.buffers[len(b.buffers)-1].element = uint8s
	}
	b.spend(1, b.frame.access())
	if b.chance(35) {
		return fmt.Sprintf("%s[i / %d]", name, oneOf(b.dice, 8, 32, 100, 1024))
	}
	return name + "[i]"
}

// output declares a buffer for results.
func (b *builder) output(name string, e element, count term, tolerance string) {
	contents := "output: true"
	if tolerance != "" {
		contents += ", tolerance: " + tolerance
	}
	b.buffers = append(b.buffers, buffer{element: e, name: name, count: count, contents: contents, output: true})
}

// table declares small read-only data, in constant or in global memory, and returns the expression for an element.
func (b *builder) table(name string, count int, index string) string {
	if b.chance(50) {
		b.input(name, fixed(count))
		return b.load(name, index)
	}
	b.global(fmt.Sprintf("__constant__ $T %s[%d];", name, count))
	contents := "[0, 256]"
	if b.isFloat() {
		contents = "[-1, 1]"
	}
	b.constants = append(b.constants, fmt.Sprintf("{name: %s, type: %s, count: %d, random: %s}", name, b.number.computed.name, count, contents))
	return name + "[" + index + "]"
}

// argument declares an int parameter with a fixed value.
func (b *builder) argument(name string, value int) {
	b.scalars = append(b.scalars, scalar{name, "int", fmt.Sprint(value)})
}

// length draws a loop's length, which is either known to the compiler or a parameter with the given name.
func (b *builder) length(name string, low, high int) term {
	if !b.awaitsLongLoop() && b.chance(40) {
		return fixed(b.logUniform(low, min(high, max(low, 24))))
	}
	return b.setting(setting{name: name, low: low, high: high, unit: 1})
}

func (b *builder) awaitsLongLoop() bool { return b.quirks.long && !b.quirks.stretched }

// shared declares an array of computed numbers in shared memory.
func (b *builder) shared(name string, count int) {
	b.arrays = append(b.arrays, sharedArray{name, count})
}

// maxSharedBytes keeps a block below what needs opting in.
const maxSharedBytes = 40 << 10

func (b *builder) sharedBytes() (bytes int) {
	for _, a := range b.arrays {
		bytes += a.count * b.number.computed.bytes
	}
	return bytes
}
