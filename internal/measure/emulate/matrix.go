package emulate

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/gpu"
)

// product is a decoded mma: D = A*B + C, where A is 16 by depth and B is depth by 8. Each four lanes
// share two rows of A, C and D, which are 8 apart, and one column of B.
type product struct {
	depth    int
	a, b, c  fragment
	results  []int
	saturate bool
}

// fragment is a lane's part of a matrix. Each register is packed with elements, from the low bits up.
type fragment struct {
	element   ptx.Type
	registers []source
}

// depths has the shapes that are emulated.
var depths = map[mod.Modifier]int{mod.M16N8K8: 8, mod.M16N8K16: 16, mod.M16N8K32: 32}

func (d *decoder) matrixProduct() action {
	if d.in.Op != ptx.Mma || !d.flag(mod.Sync) || !d.flag(mod.Aligned) || d.take(mod.Row, mod.Col) != mod.Row || !d.flag(mod.Col) {
		return nil
	}
	p := &product{depth: depths[d.takeFunc(func(m mod.Modifier) bool { return depths[m] != 0 })]}
	result, a, b, c := d.takeType(), d.takeType(), d.takeType(), d.takeType()
	if result != c || !multiplies(p.depth, a, b, c) {
		return nil
	}
	p.saturate = c == ptx.S32 && d.flag(mod.SatFinite)
	p.results = d.results(d.operand())
	p.a, p.b, p.c = d.fragment(a, 16*p.depth), d.fragment(b, p.depth*8), d.fragment(c, 16*8)
	if len(p.results) != len(p.c.registers) {
		d.reject("the form of the result")
	}
	return d.waitIn(&collective{members: d.constant(math.MaxUint32), product: p})
}

// multiplies reports whether a product of that depth and those types is emulated.
func multiplies(depth int, a, b, c ptx.Type) bool {
	switch a {
	case ptx.F16, ptx.BF16:
		return (depth == 8 || depth == 16) && b == a && (c == ptx.F32 || c == ptx.F16 && a == ptx.F16)
	case ptx.TF32:
		return depth == 8 && b == a && c == ptx.F32
	case ptx.S8, ptx.U8:
		return depth >= 16 && (b == ptx.S8 || b == ptx.U8) && c == ptx.S32
	}
	return false
}

// fragment consumes the operand for a matrix of count elements.
func (d *decoder) fragment(t ptx.Type, count int) fragment {
	f := fragment{t, d.sources(d.operand(), t)}
	if 32*len(f.registers)*gpu.WarpSize != count*t.Bits() {
		d.reject("a fragment of %d registers", len(f.registers))
	}
	return f
}

// value returns element i of a lane's fragment, exactly.
func (f fragment) value(from *frame, lane, i int) float64 {
	offset := i * f.element.Bits()
	v := f.registers[offset/32].in(from)[lane] >> (offset % 32)
	if f.element == ptx.TF32 {
		// A tf32 is an f32 whose low 13 bits are ignored.
		return single.value(v &^ ones(13))
	}
	if number, count := formatOf(f.element); count != 0 {
		return number.value(v)
	}
	return float64(int64(integerOf(f.element).extend(v)))
}

// encode rounds, saturates or wraps a sum to an element of D.
func (p *product) encode(sum float64) uint64 {
	if number, count := formatOf(p.c.element); count != 0 {
		return number.round(sum, nearest)
	}
	if p.saturate {
		sum = min(max(sum, math.MinInt32), math.MaxInt32)
	}
	return uint64(uint32(int64(sum)))
}

// multiply runs the mma that the lanes wait in, unless they are at different instructions.
// Each sum is in float64, where integers are exact, and adds the products to C in order of k.
func (w *warp) multiply(lanes uint32, at *[gpu.WarpSize]*path) bool {
	s := at[lowest(lanes)].waitsIn
	if slices.ContainsFunc(at[:], func(other *path) bool { return other != nil && other.waitsIn != s }) {
		return false
	}
	if lanes != math.MaxUint32 {
		// The last lane may just have exited; the error names the mma all the same.
		w.step = s
		w.fail(lowest(lanes), Undefined, "the warp lacks lane %d", lowest(^lanes))
		return false
	}
	p := s.collective.product
	var (
		a [16][32]float64
		b [32][8]float64
		c [gpu.WarpSize][4]float64
	)
	packed := 32 / p.a.element.Bits()
	for lane, from := range at {
		// The nth register for a row or column holds this lane's share of the nth run of 4*packed elements.
		k := func(n, i int) int { return (4*n+lane%4)*packed + i%packed }
		for i := range len(p.a.registers) * packed {
			// A's registers alternate between the two rows.
			a[lane/4+i/packed%2*8][k(i/packed/2, i)] = p.a.value(from.frame, lane, i)
		}
		for i := range len(p.b.registers) * packed {
			b[k(i/packed, i)][lane/4] = p.b.value(from.frame, lane, i)
		}
		for i := range c[lane] {
			c[lane][i] = p.c.value(from.frame, lane, i)
		}
	}
	for lane, to := range at {
		var words [4]uint64
		for i, sum := range c[lane] {
			for k := range p.depth {
				sum += a[lane/4+i/2*8][k] * b[k][lane%4*2+i%2]
			}
			offset := i * p.c.element.Bits()
			words[offset/32] |= p.encode(sum) << (offset % 32)
		}
		for i, register := range p.results {
			to.frame.registers[register][lane] = words[i]
		}
	}
	return true
}
