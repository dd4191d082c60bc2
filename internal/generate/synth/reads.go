package synth

import "fmt"

// plainReads take an element or a few for each item, as any kernel might.
var plainReads = []part{
	{"a strided read", 10, elementwise, nil, readStrided},
	{"a reversed read", 3, elementwise, nil, readReversed},
	{"a periodic read", 9, elementwise, nil, readPeriodic},
	{"a read by group", 8, elementwise, nil, readByGroup},
	{"a uniform read", 7, elementwise, nil, readUniform},
	{"a read by row", 16, elementwise, (*builder).hasRows, readByRow},
	{"a read by column", 16, elementwise, (*builder).hasRows, readByColumn},
	{"the index as a number", 5, elementwise, nil, readIndex},
	{"a table look-up", 7, free("table"), nil, readTable},
	{"records", 10, free("records"), nil, readRecords},
	{"vector records", 6, free("records"), (*builder).hasVectors, readVectorRecords},
	{"planes", 7, free("planes"), nil, readPlanes},
}

var streamNames = []string{"a", "b", "c", "d", "e", "f"}

// readPlainly reads some streams and makes some plain reads, so that the item has at least one value.
func (b *builder) readPlainly() {
	for range b.weighted(58, 33, 9) {
		b.draw(plainReads)
	}
	streams := 1 + b.weighted(48, 30, 12, 5, 3, 2)
	if len(b.values) > 0 && b.chance(60) {
		streams = 0
	}
	for _, name := range streamNames[:streams] {
		b.input(name+"In", items)
		b.value(name, b.load(name+"In", "i"))
		b.spend(1, b.frame.access())
	}
}

// value names something that the item has read.
func (b *builder) value(name, expression string) {
	b.code("const $T %s = %s;", name, expression)
	b.values = append(b.values, name)
}

// inputOf declares a buffer with a vector for each item.
func (b *builder) inputOf(vector element, name string) {
	b.input(name, items)
	b.buffers[len(b.buffers)-1].element = vector
	b.spend(2, b.frame.access())
}

// combine folds all the values into v.
func (b *builder) combine() {
	forms := []string{"v ^= %[1]s + %[2]s;", "v += %[2]s * %[1]s;", "v = (v >> 1) + %[1]s;", "v -= %[1]s;"}
	if b.isFloat() {
		forms = []string{"v += %[2]s * (%[1]s - v);", "v *= %[1]s;", "v = 0.5$f * (v - %[1]s);", "v = fmax$f(v, %[2]s * %[1]s);"}
	}
	b.code("$T v = %s * %s;", b.literal(), b.values[0])
	for _, value := range b.values[1:] {
		b.code(oneOf(b.dice, forms...), value, b.literal())
	}
	b.compute(2 * len(b.values))
}

// constantOrArgument returns a number as the source spells it: as itself, or as a parameter with the given name.
func (b *builder) constantOrArgument(name string, value int) string {
	if b.chance(50) {
		return fmt.Sprint(value)
	}
	b.argument(name, value)
	return name
}

func readStrided(b *builder) {
	stride := oneOf(b.dice, 2, 2, 3, 4, 5, 8, 16, 33)
	b.input("samples", items.times(fixed(stride)))
	b.value("sample", b.load("samples", "i * "+b.constantOrArgument("stride", stride)))
	b.spend(1, spread)
}

func readReversed(b *builder) {
	b.input("mirror", items)
	b.value("opposite", b.load("mirror", "n - 1 - i"))
	b.spend(1, b.frame.access())
}

func readPeriodic(b *builder) {
	period := oneOf(b.dice, 3, 24, 64, 256, 768, 1000, 4096)
	b.input("biases", fixed(period))
	b.value("bias", b.load("biases", "i % "+b.constantOrArgument("period", period)))
	b.spend(4, cachedLoad)
}

func readByGroup(b *builder) {
	const channels = 512
	b.input("scales", fixed(channels))
	group := b.constantOrArgument("groupSize", oneOf(b.dice, 4, 32, 49, 128, 1024, 3136))
	b.value("scale", b.load("scales", fmt.Sprintf("i / %s %% %d", group, channels)))
	b.spend(4, cachedLoad)
}

func readUniform(b *builder) {
	b.input("gains", fixed(1))
	b.value("gain", b.load("gains", "0"))
	b.spend(1, cachedLoad)
}

func readByRow(b *builder) {
	b.input("rowFactors", variable("ny"))
	b.value("rowFactor", b.load("rowFactors", "y"))
	b.spend(1, cachedLoad)
}

func readByColumn(b *builder) {
	count, index := variable("nx"), "x"
	if b.frame.rank == 3 && b.chance(60) {
		count, index = count.times(variable("ny")), "y * nx + x"
	}
	b.input("columnFactors", count)
	b.value("columnFactor", b.load("columnFactors", index))
	b.spend(1, b.frame.access())
}

func readIndex(b *builder) {
	if b.isFloat() {
		b.value("phase", "(i % 4096) * (1.0$f / 4096)")
	} else {
		b.value("phase", "i")
	}
}

func readTable(b *builder) {
	entries := oneOf(b.dice, 4, 16, 64, 256, 1024)
	b.value("entry", b.table("entries", entries, b.label("codes", entries)))
	b.spend(min(entries, 32), sharedAccess) // constant memory serves a warp's addresses one by one
}

func readRecords(b *builder) {
	fields := oneOf(b.dice, 2, 3, 3, 4, 5, 6, 8, 12)
	if b.number.stored == uint8s {
		b.propose(imitates("colour"))
	}
	b.input("records", items.times(fixed(fields)))
	for field := range b.between((fields+1)/2, fields) {
		b.value(fmt.Sprint("field", field), b.load("records", fmt.Sprintf("%d * i + %d", fields, field)))
		b.spend(fields, cachedLoad)
	}
	b.spend(1, b.frame.access())
}

func readVectorRecords(b *builder) {
	vector, lanes := b.drawVector()
	b.inputOf(vector, "points")
	b.code("const %s point = points[i];", vector.cType)
	for _, lane := range "xyzw"[:lanes] {
		b.value("p"+string(lane), b.widen("point."+string(lane)))
	}
}

func readPlanes(b *builder) {
	planes := b.length("planeCount", 2, 20)
	b.input("planes", items.times(planes))
	b.accumulate("stack", planes, func() string {
		b.spend(1, b.frame.access())
		return b.load("planes", "k * n + i")
	})
}

// accumulate makes a value of the mean of some terms. The loop's counter is k, and term may write lines of its own.
func (b *builder) accumulate(name string, terms term, term func() string) {
	sum := name + "Sum"
	if b.quirks.sumsInMemory {
		b.output(sum+"s", b.number.computed, items, b.sumTolerance())
		sum += "s[i]"
		b.code("%s = 0;", sum)
	} else {
		b.code("$T %s = 0;", sum)
	}
	b.count("k", terms, func() {
		b.code("%s += %s;", sum, term())
		if b.compute(2); b.quirks.sumsInMemory {
			b.spend(1, b.frame.access())
		}
	})
	b.value(name, b.mean(sum, terms))
}
