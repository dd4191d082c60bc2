package synth

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/coarsen/coarsen/internal/gpu"
)

// The limits on a kernel's largest size.
const (
	maxMegabytes    = 190
	maxMicroseconds = 400
	// The estimate of a long kernel's time counts each wait in full, and so is several times too high.
	maxLongMicroseconds = 4000
)

// size gives each variable its value.
type size map[string]int

// labelled is a size with the name that it has in the workload file.
type labelled struct {
	label string
	size
}

// sizes are the measured ones, of which the largest is last, and the tiny one.
type sizes struct {
	measured []labelled
	tiny     size
}

// divisors give further sizes as parts of the largest. A size costs far less to measure than a variant to assemble.
var divisors = []struct {
	by  int
	odd bool
}{{80, false}, {24, true}, {10, false}, {4, false}, {2, true}}

// setting is a variable other than the extents, such as the length of an inner loop.
type setting struct {
	name            string
	low, high, unit int
	// grows makes it larger at larger sizes. Otherwise the measured sizes share one value.
	grows bool
	// tiny is its value on the emulator, if that is not to be a small default.
	tiny int
}

// units is the setting over its unit. It is for costs only, as the workload file does not define it.
func (s setting) units() term { return variable(s.name + " units") }

// setting declares a variable, and an int parameter that passes it.
func (b *builder) setting(s setting) term {
	if b.awaitsLongLoop() {
		s.low, s.high, b.quirks.stretched = longer*max(s.low, s.high/8), longer*s.high, true
	}
	b.settings = append(b.settings, s)
	b.scalars = append(b.scalars, scalar{s.name, "int", s.name})
	return variable(s.name)
}

// drawSizes reports false if even a few blocks would pass the limits.
func (b *builder) drawSizes() (sizes, bool) {
	all := b.drawSettings()
	small, odd, large, tiny := all[0], all[1], all[2], all[3]
	megabytes, microseconds := b.between(70, 130), b.between(maxMicroseconds/2, maxMicroseconds)
	if b.chance(12) {
		megabytes = b.between(130, maxMegabytes)
	}
	fits := func(s size) bool {
		return b.bufferBytes(s) <= megabytes*1e6 && b.nanoseconds(s) <= microseconds*1e3 && b.frame.launchable(s)
	}
	most := maxMegabytes * 1_000_000
	if b.quirks.long {
		most, microseconds = b.logUniform(64, 600)*b.frame.blockItems(large), maxLongMicroseconds
	}
	for b.frame.shape(large, most, false); !fits(large); b.frame.shape(large, most, false) {
		if most = most * 15 / 16; most < 64*b.frame.blockItems(large) {
			return sizes{}, false
		}
	}
	middle := b.logUniform(max(most/64, 16*b.frame.blockItems(odd)), most/2)
	b.frame.shape(odd, middle, true)
	b.frame.shape(small, b.logUniform(3*b.frame.blockItems(small), middle/3), false)
	b.frame.shape(tiny, 7*b.frame.blockItems(tiny)/2, true)
	if !fits(small) || !fits(odd) || items.at(small) >= items.at(odd) || items.at(odd) >= items.at(large) {
		return sizes{}, false
	}
	measured := []labelled{{"small", small}, {"odd", odd}, {"large", large}}
	for _, d := range divisors {
		part := maps.Clone(large)
		count := items.at(large) / d.by
		b.frame.shape(part, max(b.logUniform(count*3/4+1, count*4/3+2), 3*b.frame.blockItems(part)), d.odd)
		known := slices.ContainsFunc(measured, func(l labelled) bool { return items.at(l.size) == items.at(part) })
		if fits(part) && !known && items.at(part) < items.at(large) {
			measured = slices.Insert(measured, len(measured)-1, labelled{fmt.Sprint("over_", d.by), part})
		}
	}
	return sizes{measured, tiny}, true
}

// drawSettings returns the settings of the small, the odd, the large and the tiny size.
func (b *builder) drawSettings() [4]size {
	all := [4]size{{}, {}, {}, {}}
	for _, s := range b.settings {
		values := slices.Repeat([]int{b.logUniform(s.low, s.high)}, 3)
		if s.grows {
			values = []int{rounded(values[0]), b.logUniform(s.low, s.high), rounded(b.logUniform(s.low, s.high))}
			slices.Sort(values)
			values[1] |= 1
		}
		if s.tiny == 0 {
			s.tiny = min(values[0], max(7, 2*s.unit))
		}
		for i, value := range append(values, s.tiny) {
			all[i][s.name], all[i][s.units().String()] = roundUp(value, s.unit), divideUp(value, s.unit)
		}
	}
	return all
}

// rounded keeps the first three bits of n, as the sizes that people choose do.
func rounded(n int) int {
	shift := max(bits.Len(uint(n))-3, 0)
	return n >> shift << shift
}

// root returns the least number whose power reaches n, to within a sixteenth.
func root(n, degree int) int {
	for r := 1; ; r += r/16 + 1 {
		power := 1
		for range degree {
			power *= r
		}
		if power >= n {
			return r
		}
	}
}

// shape completes a size that has its settings, with extents that hold about the given number of items.
func (f *frame) shape(s size, count int, odd bool) {
	s["n"] = 1
	extents := f.extents()
	for d, name := range extents {
		if d > 0 || !f.rows {
			span := f.spanOf(name)
			extent := count
			if left := len(extents) - d; left > 1 {
				extent = max(root(count*f.aspect/4, left), span)
			}
			if extent = max(extent, 2); odd {
				extent |= 1
			} else {
				extent = rounded(extent)
			}
			if f.exact {
				extent = roundUp(extent, span)
			}
			s[name] = extent
		}
		count /= s[name]
		if name != "n" {
			s["n"] *= s[name]
		}
	}
	s["blocks"] = 1
	for _, a := range f.axes {
		s["blocks"] *= a.blocks(s)
	}
	s["threads"] = s["blocks"] * f.threads()
}

// blockItems is about how many items one block takes at a time.
func (f *frame) blockItems(s size) int {
	n := 1
	for _, a := range f.axes {
		n *= a.span
	}
	if f.rows {
		n *= s["nx"]
	}
	if f.walk == marching {
		n *= 8
	}
	return n
}

func (f *frame) launchable(s size) bool {
	return !slices.ContainsFunc(f.axes[1:], func(a axis) bool { return a.blocks(s) > gpu.MaxGridYZ })
}
