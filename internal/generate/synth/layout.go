package synth

import (
	"fmt"
	"strings"
)

// layouts are the ways in which the stages of a kernel fit together.
var layouts = []part{
	{"independent items", 52, elementwise, nil, independent},
	{"vector items", 5, elementwise, (*builder).hasVectors, vectorised},
	{"blocks in lockstep", 26, elementwise, nil, lockstep},
	{"a total", 8, elementwise, nil, totalled},
	{"a group for each row", 7, elementwise, nil, rowByRow},
	{"bins in shared memory", 3, imitates("histogram"), nil, binned},
	{"a block for each element", 3, imitates("fem_basis"), (*builder).isFloat, elementByElement},
}

func compose(d dice) *builder {
	b := newBuilder(d)
	b.draw(layouts)
	return b
}

func newBuilder(d dice) *builder {
	b := &builder{dice: d, number: drawNumber(d), family: elementwise, trips: threads}
	b.habits = habits{
		index:    oneOf(d, "int", "int", "int", "int", "unsigned", "size_t"),
		restrict: d.chance(45), packed: d.chance(11), bounded: d.chance(6), dynamicShared: d.chance(36),
	}
	b.frame.aspect = oneOf(d, 2, 4, 4, 4, 7, 16)
	return b
}

// evaluate writes the code that reads an item's data and leaves a result in v. It makes a rich read with the given
// chance, in percent.
func (b *builder) evaluate(rich int) {
	if b.chance(rich) {
		b.draw(richReads)
	}
	b.readPlainly()
	b.combine()
	b.work()
}

// independent has threads that know nothing of one another.
func independent(b *builder) {
	b.drawFreeFrame(walk(b.weighted(62, 25, 6, 3, 4)))
	b.eachItem(true, func() {
		b.evaluate(50)
		b.draw(stores)
	})
}

// vectorised loads and stores whole vectors, and computes on their lanes one by one.
func vectorised(b *builder) {
	vector, lanes := b.drawVector()
	b.drawLaunch(1, 1, walk(b.weighted(60, 40)))
	if b.frame.walk == striding {
		b.capGrid()
	}
	spell := func(name string, spelling func(lane string) string) string {
		var all []string
		for _, lane := range "xyzw"[:lanes] {
			all = append(all, spelling(name+"."+string(lane)))
		}
		return strings.Join(all, ", ")
	}
	b.eachItem(true, func() {
		names := streamNames[:b.between(1, 3)]
		for _, name := range names {
			b.inputOf(vector, name+"In")
			b.code("const %s %[2]sVector = %[2]sIn[i];\nconst $T %[2]sLanes[] = {%s};", vector.cType, name, spell(name+"Vector", b.widen))
		}
		b.code("$T results[%d];\n#pragma unroll", lanes)
		b.count("part", fixed(lanes), func() {
			for _, name := range names {
				b.value(name, name+"Lanes[part]")
			}
			b.combine()
			b.work()
			b.code("results[part] = v;")
		})
		var results []string
		for lane := range lanes {
			results = append(results, b.narrow(fmt.Sprintf("results[%d]", lane)))
		}
		b.output("out", vector, items, b.number.tolerance)
		b.code("out[i] = make_%s(%s);", vector.cType, strings.Join(results, ", "))
	})
}

// lockstep has threads that stage their reads in shared memory, or exchange their results, or both.
func lockstep(b *builder) {
	b.drawLockstepFrame()
	b.inLockstep(func() {
		staged := b.chance(52)
		if staged {
			b.draw(stagedReads)
			b.evaluate(0)
		} else {
			b.evaluate(15)
		}
		if !staged || b.chance(10) {
			b.draw(exchanges)
			b.maybeWork(30)
		}
		if b.frame.clamped {
			b.code("if (inside) {")
			defer b.code("}")
		}
		b.draw(stores)
	})
}

// elementByElement gives a tiny block one or more small tensors, and applies a matrix along each of their dimensions.
func elementByElement(b *builder) {
	side, dimensions := b.between(3, 8), b.between(2, 3)
	block := [3]int{side, side, side}
	if dimensions == 2 {
		block[2] = oneOf(b.dice, 1, 1, 2, 4, 8)
	}
	b.frame = frame{rank: 1, block: block, exact: true}
	b.frame.axes = []axis{{coordinate: "i", extent: "n", span: b.frame.threads()}}
	if b.chance(50) {
		b.capGrid()
		b.code("for ($I i = blockIdx.x * THREADS + tid; i < n; i += gridDim.x * THREADS) {")
		defer b.code("}")
	} else {
		b.code("const $I i = blockIdx.x * THREADS + tid;")
	}
	b.perItem(func() {
		if b.chance(40) {
			gatherNearby(b)
		}
		b.readPlainly()
		b.combine()
		b.shared("tensor", b.frame.threads())
		b.contract(side, dimensions, "threadIdx.%c * %d + k")
		if b.maybeWork(50); b.chance(50) {
			b.contract(side, dimensions, "k * %[2]d + threadIdx.%[1]c")
		}
		b.draw(stores)
	})
}

// contract applies the matrix along each dimension of the tensor. entry is the format of an index into the matrix.
func (b *builder) contract(side, dimensions int, entry string) {
	matrix := b.table(fmt.Sprint("basis", len(b.buffers)+len(b.constants)), side*side, "%s")
	for d, stride := range []int{1, side, side * side}[:dimensions] {
		b.code("tensor[tid] = v;")
		b.barrier()
		b.code("v = 0;")
		b.count("k", fixed(side), func() {
			b.code("v += %s * tensor[tid + (k - (int)threadIdx.%c) * %d];", fmt.Sprintf(matrix, fmt.Sprintf(entry, "xyz"[d], side)), "xyz"[d], stride)
			b.spend(2+side, sharedAccess)
		})
		b.code("v = %s;", b.mean("v", fixed(side)))
		b.barrier()
	}
}
