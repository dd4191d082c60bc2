package features

import (
	"math"

	"github.com/coarsen/coarsen/internal/gpu"
)

// run is count places, step bytes apart. The zero value is one place.
type run struct{ step, count float64 }

// places is a set of addresses: every sum of one place from each of its runs. The runs are kept in order of step.
type places struct {
	runs [24]run // three for each dimension of threads and of copies, two of taps, packed blocks and two loops
	used int
}

// with adds runs.
func (p places) with(runs ...run) places {
	for _, r := range runs {
		if r.step == 0 || r.count <= 1 {
			continue
		}
		i := p.used
		for ; i > 0 && p.runs[i-1].step > r.step; i-- {
			p.runs[i] = p.runs[i-1]
		}
		p.runs[i] = r
		p.used++
	}
	return p
}

// piece is the bytes that accesses of the given bytes at the places cover without a gap.
func (p places) piece(bytes float64) float64 {
	for _, r := range p.runs[:p.used] {
		if r.step <= max(bytes, gpu.SectorBytes) {
			bytes += r.step * (r.count - 1)
		}
	}
	return bytes
}

// units estimates how many aligned units of memory, such as sectors or lines, are touched by accesses of the given
// bytes at the places. It goes through the runs from the shortest step on. Steps that leave no gap make one solid piece
// longer. The first longer step repeats that piece as rows, and further steps either add rows or repeat them all.
func (p places) units(bytes, unit float64) float64 {
	const slack = 1.03 // a stencil's rows need not start in the same column
	solid, rows, repeats := bytes, run{count: 1}, 1.0
	for _, r := range p.runs[:p.used] {
		switch {
		case rows.step == 0 && r.step <= max(solid, unit):
			solid += r.step * (r.count - 1)
		case r.step <= rows.step*rows.count*slack:
			rows.count += min(math.Round(r.step/rows.step), rows.count) * (r.count - 1)
		default:
			repeats, rows = repeats*rows.count, r
		}
	}
	return math.Ceil(solid/unit) * rows.count * repeats
}
