package synth

import (
	"fmt"
	"slices"
)

// quirks are what sets the second series apart: ways of real programs that textbook code lacks.
type quirks struct {
	// long launches a few blocks with a long loop. stretched is set once that loop has been written.
	long, stretched bool
	oddBlock        bool
	// sumsInMemory accumulates in an output, and not in a variable.
	sumsInMemory bool
}

// longer is how many times as long as usual the loop of a long kernel is.
const longer = 24

// kinds are the layouts of the second series.
var kinds = []part{
	{"a few blocks that run long", 30, elementwise, nil, fewLongBlocks},
	{"sums kept in memory", 22, elementwise, nil, sumsInMemory},
	{"views of arrays", 22, free("views"), nil, views},
	{"structs that are updated", 12, free("records"), nil, updatedStructs},
	{"contended atomics", 6, imitates("event_counting"), nil, contendedAtomics},
	{"an odd block", 8, elementwise, nil, func(b *builder) { b.quirks.oddBlock = true; independent(b) }},
}

// oddBlocks follow the problem and not the GPU. They are listed by their number of dimensions.
var oddBlocks = [3][][3]int{
	{{1, 1, 1}, {4, 1, 1}, {8, 1, 1}, {12, 1, 1}, {20, 1, 1}, {48, 1, 1}, {81, 1, 1}, {250, 1, 1}, {500, 1, 1}, {1000, 1, 1}},
	{{1, 64, 1}, {1, 256, 1}, {2, 2, 1}, {4, 4, 1}, {5, 5, 1}, {12, 12, 1}, {20, 20, 1}, {32, 2, 1}, {512, 2, 1}},
	{{1, 1, 32}, {2, 2, 2}, {3, 3, 3}, {4, 4, 2}, {5, 5, 5}, {10, 10, 10}},
}

// sums are the rich reads that accumulate over a loop.
var sums = slices.DeleteFunc(slices.Clone(richReads), func(p part) bool {
	return !slices.Contains([]string{"matmul", "matvec", "nbody"}, p.family.name)
})

func composeSecond(d dice) *builder {
	b := newBuilder(d)
	b.quirks.oddBlock = d.chance(12)
	b.draw(kinds)
	return b
}

func fewLongBlocks(b *builder) {
	b.quirks.long = true
	b.drawFreeFrame(single)
	b.eachItem(true, func() {
		if b.chance(50) {
			b.draw(sums)
		}
		b.readPlainly()
		b.combine()
		if !b.quirks.stretched {
			b.parts = append(b.parts, "a dependent chain")
			b.propose(free("chain"))
			chain(b)
		}
		b.maybeWork(30)
		storePlainly(b)
	})
}

func sumsInMemory(b *builder) {
	b.quirks.sumsInMemory, b.quirks.long, b.habits.restrict = true, b.chance(35), false
	b.drawFreeFrame(single)
	b.eachItem(true, func() {
		b.draw(sums)
		b.combine()
		b.maybeWork(20)
		storePlainly(b)
	})
}

// views is a kernel as array libraries write them: for any strides and any grid, though the grid covers the items and
// most strides are 1.
func views(b *builder) {
	for range 3 {
		if b.number.stored.bytes >= 4 {
			b.number = drawNumber(b.dice)
		}
	}
	b.habits.index, b.habits.packed, b.habits.restrict = "size_t", true, false
	b.drawLaunch(1, 1, striding)
	strided := func(name string) (index string, count term) {
		stride := []int{1, 0, 2, 3}[b.weighted(85, 6, 6, 3)]
		if name == "out" {
			stride = max(stride, 1)
		}
		b.scalars = append(b.scalars, scalar{name + "Stride", "long long", fmt.Sprint(stride)})
		if stride == 0 {
			return "i * " + name + "Stride", fixed(1)
		}
		b.spend(stride, streamed)
		return "i * " + name + "Stride", items.times(fixed(stride))
	}
	b.eachItem(true, func() {
		for _, name := range streamNames[:1+b.weighted(45, 45, 10)] {
			index, count := strided(name)
			b.input(name+"In", count)
			b.value(name, b.load(name+"In", index))
		}
		b.combine()
		b.maybeWork(25)
		index, count := strided("out")
		b.output("out", b.number.stored, count, b.number.tolerance)
		b.code("out[%s] = %s;", index, b.narrow("v"))
	})
}

// updatedStructs changes some fields of each item's struct, in place or in a copy of the whole.
func updatedStructs(b *builder) {
	fields, stored := b.logUniform(3, 20), b.number.stored
	b.global(fmt.Sprintf("struct Item {\n%s field[%d];\n};", stored.cType, fields))
	b.output("things", element{"Item", stored.name, stored.bytes}, items.times(fixed(fields)), b.number.tolerance)
	b.buffers[0].contents += ", random: " + b.number.inputs
	b.drawFreeFrame(single)
	b.eachItem(true, func() {
		copied := b.chance(50)
		b.code("Item%s item = things[i];", map[bool]string{false: "&"}[copied])
		for field := range b.between(2, fields) {
			b.value(fmt.Sprint("member", field), b.load("item.field", fmt.Sprint(field)))
		}
		b.combine()
		b.work()
		for field := b.between(0, fields-1); field < fields; field++ {
			b.code("item.field[%d] = %s;", field, b.narrow("(v + "+b.load("item.field", fmt.Sprint(field))+") / 2"))
		}
		if copied {
			b.code("things[i] = item;")
		}
		b.spend(2*fields, spread)
	})
}

// contendedAtomics adds every item to one of a few totals.
func contendedAtomics(b *builder) {
	b.drawFreeFrame(single)
	b.eachItem(true, func() {
		b.evaluate(15)
		totals := oneOf(b.dice, 1, 1, 2, 4, 16)
		b.output("totals", longs, fixed(totals), "")
		storePlainly(b)
		// An integer sum does not depend on the order of threads.
		b.code("atomicAdd(&totals[%s], i %% 5);", b.label("owners", totals))
		b.spend(1, contended)
	})
}
