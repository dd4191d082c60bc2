package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/coarsen/coarsen/features/internal/trace"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/transform"
)

const (
	// maxStreams bounds the work for each config. The streams that are kept stand in for the rest.
	maxStreams = 16
	// scattered is a step so long that no two places share a cache line.
	scattered = 1 << 22
)

// stream is accesses that move through one buffer in step, such as the loads of a stencil.
type stream struct {
	pattern
	accesses float64 // instructions
	taps     [2]run  // their offsets from each other, as rows of evenly spaced places
	weight   float64 // 1, or more if the stream stands in for others
	// sectors and passes are the means of the original's requests, as traced. They correct what the strides suggest.
	sectors, passes float64
	// lanes is the share of a warp's lanes that take part.
	lanes float64
}

type pattern struct {
	kind   kind // globalLoad, globalStore, atomic or sharedAccess
	reads  bool // only
	buffer int64
	bytes  float64
	trips  float64
	// irregular is set if the address comes from data. It then jumps about as the ids change.
	irregular bool
	// onData is the ids that the branches on data around it depend on.
	onData facts.Depends
	// inRegister is set if variants make these accesses once for the whole of their innermost loop.
	inRegister bool
	// thread and block are the bytes that the address moves for one step of each id.
	thread, block [3]float64
	loops         [2]run // the innermost, and the one around it
}

func (s *stream) executed() float64 { return s.weight * s.accesses * s.trips }

// places is the number of different addresses among its accesses.
func (s *stream) places() float64 { return max(s.taps[0].count, 1) * max(s.taps[1].count, 1) }

// aligned reports whether all its rows start at multiples of some bytes, if the first does.
func (s *stream) aligned(bytes float64) bool {
	steps := s.steps()
	return !slices.ContainsFunc(steps[:], func(step float64) bool { return step > gpu.LineBytes && math.Mod(step, bytes) != 0 })
}

// steps lists the distances between its rows.
func (s *stream) steps() [8]float64 {
	return [...]float64{s.thread[0], s.thread[1], s.thread[2], s.block[0], s.block[1], s.block[2], s.loops[0].step, s.taps[1].step}
}

// solid is the bytes that one copy touches without a gap.
func (s *stream) solid() float64 {
	if s.taps[0].step == s.bytes {
		return s.bytes * math.Floor(s.taps[0].count)
	}
	return s.bytes
}

// spared returns the stream as a variant has it.
func (s stream) spared() stream {
	if s.inRegister {
		s.trips, s.accesses, s.loops[0] = s.trips/max(s.loops[0].count, 1), s.places(), run{}
	}
	return s
}

func findStreams(plan *transform.Plan, t *trace.Trace, controls []control) []stream {
	var streams []stream
	var addresses [][]int64
	index := map[pattern]int{}
	for i := range t.Accesses {
		a := &t.Accesses[i]
		runs := t.Blocks[a.Block]
		p := patternOf(a, runs.Warp)
		if p.kind == localAccess || runs.Warp == 0 {
			continue
		}
		p.inRegister = plan.Sparing(a.Instr.Line).InRegister
		p.onData = controls[a.Block].onData()
		at, ok := index[p]
		if !ok {
			at, index[p] = len(streams), len(streams)
			streams, addresses = append(streams, stream{pattern: p, weight: 1}), append(addresses, nil)
		}
		s := &streams[at]
		s.accesses, s.sectors, s.passes, s.lanes = s.accesses+1, s.sectors+a.Sectors, s.passes+a.Passes, s.lanes+runs.Thread/runs.Warp
		addresses[at] = append(addresses[at], a.Address)
	}
	for i := range streams {
		s := &streams[i]
		s.taps, s.sectors, s.passes, s.lanes = rowsOf(addresses[i]), s.sectors/s.accesses, s.passes/s.accesses, s.lanes/s.accesses
	}
	return heaviest(streams)
}

func patternOf(a *trace.Access, trips float64) pattern {
	p := pattern{
		kind: kindOf(a.Instr), reads: a.Instr.Class() == ptx.Load, buffer: a.Buffer(),
		bytes: float64(max(a.Instr.AccessBytes(), 1)), trips: trips, irregular: a.FromData && a.Depends.On(facts.Irregular),
	}
	for _, loop := range a.Loops {
		if loop.Trips > 0 {
			p.loops = [2]run{{distance(loop.Stride), loop.Trips}, p.loops[0]}
		}
	}
	if a.Instr.Space() == ptx.Shared {
		p.kind = sharedAccess
	}
	for d := range 3 {
		p.thread[d], p.block[d] = distance(a.ThreadStride[d]), distance(a.BlockStride[d])
		// Each dimension's jump is far from the others', so that they do not seem to overlap.
		jump := float64(int64(scattered) << (12 * d))
		// Neighbours that look up the same index, and add their own ids to it, stay neighbours.
		if p.irregular && (p.thread[d] != p.bytes && a.Depends.On(facts.ThreadX<<d) || a.Depends.On(facts.OwnThread)) {
			p.thread[d] = jump
		}
		if p.irregular && a.Depends.On(facts.BlockX<<d|facts.OwnThread|facts.OwnBlock) {
			p.block[d] = jump * 1024
		}
	}
	for i := range p.loops {
		if p.irregular && p.loops[i].step > gpu.LineBytes {
			p.loops[i].step = float64(int64(scattered/2048) << (5 * i))
		}
	}
	return p
}

func distance(stride int64) float64 { return max(float64(stride), -float64(stride)) }

// rowsOf describes addresses as the closest spacing among them, and the rows of places so spaced.
func rowsOf(addresses []int64) [2]run {
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	if len(addresses) == 1 {
		return [2]run{}
	}
	spacing := addresses[1] - addresses[0]
	for i := 2; i < len(addresses); i++ {
		spacing = min(spacing, addresses[i]-addresses[i-1])
	}
	rows, start := run{count: 1}, addresses[0]
	for i := 1; i < len(addresses); i++ {
		if addresses[i]-addresses[i-1] == spacing {
			continue
		}
		if pitch := float64(addresses[i] - start); rows.count == 1 || pitch < rows.step {
			rows.step = pitch
		}
		rows.count, start = rows.count+1, addresses[i]
	}
	return [2]run{{float64(spacing), float64(len(addresses)) / rows.count}, rows}
}

// heaviest keeps the streams that run most, weighted so that the total stays the same.
func heaviest(streams []stream) []stream {
	if len(streams) <= maxStreams {
		return streams
	}
	slices.SortStableFunc(streams, func(a, b stream) int { return cmp.Compare(b.executed(), a.executed()) })
	var all, kept float64
	for i := range streams {
		if all += streams[i].executed(); i < maxStreams {
			kept = all
		}
	}
	streams = slices.Clone(streams[:maxStreams])
	for i := range streams {
		streams[i].weight = all / kept
	}
	return streams
}
