package synth

import (
	"fmt"
	"slices"
)

// frame says how threads find their items. Items lie in a line, a plane or a volume. Inside the frame, i is the
// current item's index, and x, y and z are its coordinates if it has more than one.
type frame struct {
	rank  int
	block [3]int
	// axes are the dimensions of the grid. A single one over a plane or a volume finds the coordinates by division.
	axes []axis
	walk walk
	// aspect is the ratio of the width to the height, times four.
	aspect int
	// exact makes each extent a multiple of its span, so that no guard is needed.
	exact bool
	// scattered says that neighbouring threads have items far apart.
	scattered bool
	// rows says that a group of threads takes each row, whose length nx is a setting.
	rows bool
	// clamped says that threads past the edge repeat the last item, and must not store unless they are inside.
	clamped bool
}

// axis is a dimension of the grid.
type axis struct {
	coordinate, extent string
	// span is how much of the extent a block takes.
	span int
	// capped keeps the number of blocks down to the setting most_blocks.
	capped bool
}

// walk is how a thread goes along the last axis.
type walk int

const (
	single   walk = iota // one item
	striding             // a grid-stride loop
	several              // a few items, a block apart
	run                  // a few neighbouring items
	marching             // the whole extent, which the grid leaves out
)

func (a axis) blocks(s size) int {
	if a.capped {
		return min(divideUp(s[a.extent], a.span), s["most_blocks"])
	}
	return divideUp(s[a.extent], a.span)
}

// formula is blocks for the workload file.
func (a axis) formula() string {
	all := fmt.Sprintf("ceil(%s / %d)", a.extent, a.span)
	if a.span == 1 {
		all = a.extent
	}
	if a.capped {
		return "min(" + all + ", most_blocks)"
	}
	return all
}

func (f *frame) threads() int { return f.block[0] * f.block[1] * f.block[2] }

func (f *frame) extents() []string {
	if f.rank == 1 {
		return []string{"n"}
	}
	return []string{"nx", "ny", "nz"}[:f.rank]
}

func (f *frame) spanOf(extent string) int {
	if i := slices.IndexFunc(f.axes, func(a axis) bool { return a.extent == extent }); i >= 0 {
		return f.axes[i].span
	}
	return 1
}

// access is the cost of reaching element i of a buffer.
func (f *frame) access() cost {
	if f.scattered {
		return spread
	}
	return streamed
}

func (b *builder) isLine() bool    { return b.frame.rank == 1 }
func (b *builder) isPlane() bool   { return b.frame.rank == 2 }
func (b *builder) hasRows() bool   { return b.frame.rank > 1 }
func (b *builder) fullWarps() bool { return b.frame.threads()%32 == 0 }

func (b *builder) powerOfTwo() bool { return b.frame.threads()&(b.frame.threads()-1) == 0 }

// authorsBlocks lists block shapes by their number of dimensions. The common ones are there several times.
var authorsBlocks = [3][][3]int{
	{
		{16, 1, 1}, {32, 1, 1}, {32, 1, 1}, {64, 1, 1}, {64, 1, 1}, {64, 1, 1}, {96, 1, 1}, {100, 1, 1}, {128, 1, 1}, {128, 1, 1},
		{128, 1, 1}, {128, 1, 1}, {128, 1, 1}, {192, 1, 1}, {256, 1, 1}, {256, 1, 1}, {256, 1, 1}, {256, 1, 1}, {256, 1, 1},
		{256, 1, 1}, {256, 1, 1}, {256, 1, 1}, {384, 1, 1}, {512, 1, 1}, {512, 1, 1}, {512, 1, 1}, {1024, 1, 1}, {1024, 1, 1},
	},
	{
		{4, 4, 1}, {8, 8, 1}, {8, 8, 1}, {8, 32, 1}, {10, 10, 1}, {16, 8, 1}, {16, 16, 1}, {16, 16, 1}, {16, 16, 1}, {16, 16, 1},
		{16, 16, 1}, {32, 4, 1}, {32, 8, 1}, {32, 8, 1}, {32, 8, 1}, {32, 16, 1}, {32, 32, 1}, {32, 32, 1}, {64, 4, 1}, {64, 1, 1},
		{128, 1, 1}, {128, 2, 1}, {256, 1, 1},
	},
	{
		{4, 4, 4}, {8, 8, 4}, {8, 8, 8}, {8, 8, 8}, {16, 4, 4}, {16, 8, 2}, {16, 16, 1}, {32, 4, 1}, {32, 4, 2}, {32, 8, 1},
		{32, 8, 4}, {64, 2, 2}, {128, 1, 1},
	},
}

// drawLaunch gives the frame a block, and an axis for each of the launch's dimensions.
func (b *builder) drawLaunch(rank, dimensions int, w walk) {
	f := &b.frame
	f.rank, f.walk, f.block = rank, w, oneOf(b.dice, authorsBlocks[dimensions-1]...)
	if b.quirks.oddBlock {
		f.block = oneOf(b.dice, oddBlocks[dimensions-1]...)
	}
	if dimensions == 1 && w != marching {
		f.axes = []axis{{coordinate: "i", extent: "n", span: f.block[0]}}
		return
	}
	for d := range dimensions {
		f.axes = append(f.axes, axis{coordinate: "xyz"[d : d+1], extent: f.extents()[d], span: f.block[d]})
	}
}

// capGrid limits the blocks along the last axis, for a kernel that loops over what is left.
func (b *builder) capGrid() {
	most := oneOf(b.dice, 132, 264, 512, 528, 1024, 1056, 2048, 4224, 16384, 65535)
	if len(b.frame.axes) > 1 {
		most = oneOf(b.dice, 8, 16, 32, 64, 256)
	}
	b.frame.axes[len(b.frame.axes)-1].capped = true
	b.settings = append(b.settings, setting{name: "most_blocks", low: most, high: most, unit: 1, tiny: 3})
}

// drawFreeFrame draws a frame in which threads may have different numbers of items, or none.
func (b *builder) drawFreeFrame(w walk) {
	f := &b.frame
	switch rank := 1 + b.weighted(52, 35, 13); {
	case w == marching:
		rank = oneOf(b.dice, 2, 3, 3)
		f.aspect *= oneOf(b.dice, 1, 16, 256)
		b.drawLaunch(rank, rank-1, w)
	case rank == 1 || b.chance(22):
		b.drawLaunch(rank, 1, w)
	default:
		b.drawLaunch(rank, rank, w)
		if f.scattered = b.chance(7); f.scattered {
			x, y := &f.axes[0], &f.axes[1]
			x.coordinate, x.extent, y.coordinate, y.extent = "y", "ny", "x", "nx"
		}
	}
	switch w {
	case single:
		f.exact = b.chance(35) && (f.rank == 1 || len(f.axes) > 1)
	case striding:
		b.capGrid()
	case several, run:
		f.axes[len(f.axes)-1].span *= oneOf(b.dice, 2, 2, 3, 4, 4, 4, 8)
		f.scattered = f.scattered || w == run && len(f.axes) == 1
	}
}

func (a axis) cType() string {
	if a.coordinate == "i" {
		return "$I"
	}
	return "int"
}

// drawLockstepFrame draws a frame in which every thread of a block runs all the code.
func (b *builder) drawLockstepFrame() {
	rank, w := 1+b.weighted(46, 45, 9), single
	if rank == 1 && b.chance(35) {
		w = striding
	}
	b.drawLaunch(rank, rank, w)
	if w == striding {
		b.capGrid()
	}
	b.frame.exact = b.chance(50)
	b.frame.clamped = !b.frame.exact
}
