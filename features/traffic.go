package features

import (
	"math"

	"github.com/coarsen/coarsen/internal/gpu"
)

// randomBankPasses is about how many of 32 random words fall in the fullest bank.
const randomBankPasses = 3

// flow is the traffic of some of a variant's accesses, for each original thread. Requests are instructions;
// sectors and passes are those of the warp's request that the instruction is a part of.
type flow struct {
	accesses float64 // as the original makes them
	distinct float64 // once copies share the loads of one address
	requests float64 // once neighbouring copies also share a vector access
	bytes    float64 // of the distinct accesses
	sectors  float64
	useful   float64 // sectors that the bytes would fill
	passes   float64 // through L1: one for each cache line, or each bank conflict
}

// traffic is how a variant uses memory.
type traffic struct {
	loads, stores, atomics, shared, constants flow

	irregular float64 // global accesses at addresses from data
	broadcast float64 // global loads at which all lanes read one address
	contended float64 // global atomic operations at an address that all blocks share
	// conflicts is the global atomics that wait for another lane's. ptxas joins those of a warp that has one address.
	conflicts float64
	// interleaved is the sectors that are written bit by bit, with the stores of other copies in between.
	interleaved float64
	// pieces is the separate stretches of memory that the traffic to L2 comes in.
	pieces float64
	// reread is the part of l2Bytes that a workgroup reads again in another loop.
	reread float64
	// constantBytes is the constant memory that a thread goes through.
	constantBytes float64
	// l2Bytes is the traffic to L2 for each original thread: every sector written, and each one that a workgroup reads, once.
	l2Bytes  float64
	l2Stored float64 // the part of it that is written
	// workingSet is the bytes of the cache lines that a workgroup reads in one trip of each loop.
	workingSet float64
}

func (t *traffic) flowOf(s *stream) *flow {
	switch s.kind {
	case globalStore:
		return &t.stores
	case atomic:
		return &t.atomics
	case sharedAccess:
		return &t.shared
	case constantLoad:
		return &t.constants
	}
	return &t.loads
}

// add counts a stream under a mapping, given the mapping of the author's launch.
// widening corrects the width of global accesses, where the machine code is known.
func (t *traffic) add(s *stream, m, author *mapping, widening float64) {
	// All of these are for one thread of the variant, in one trip.
	own := m.withCopies(places{}.with(s.taps[:]...), s)
	distinct := min(own.units(s.bytes, s.bytes), s.accesses*m.copies)
	if !s.reads {
		distinct = s.accesses * min(m.withCopies(places{}, s).units(s.bytes, s.bytes), m.copies)
	}
	if s.kind == atomic || m.apart(s) {
		distinct = s.accesses * m.copies
	}
	width := vectorWidth(s, m)
	if !s.irregular {
		width = max(min(width*widening, gpu.MaxVectorBytes/s.bytes), 1)
	}
	requests := distinct / width
	if width > 1 && s.reads && s.thread[0] > 0 && s.thread[0] < s.solid() && distinct > s.thread[0]/s.bytes*max(s.taps[1].count, 1)*m.copies {
		requests += max(s.taps[1].count, 1) // the ends of a stencil's rows
	}
	lanes, authorLanes := m.across(s, m.warp), author.across(s, author.warp)

	each, f := s.weight*s.trips/m.copies, t.flowOf(s)
	f.accesses += s.executed()
	f.distinct += each * distinct
	f.requests += each * requests
	f.bytes += each * distinct * s.bytes
	if s.kind == constantLoad { // a pass for each address
		f.passes += each * distinct * max(lanes.units(s.bytes, s.bytes)*s.passes/authorLanes.units(s.bytes, s.bytes), 1)
		t.constantBytes += own.with(s.loops[0]).units(s.bytes, 1)
		return
	}
	if s.kind == sharedAccess {
		f.passes += each * requests * max(bankPasses(s, m, lanes, width)*s.passes/bankPasses(s, author, authorLanes, 1), 1)
		return
	}
	sectors := each * requests * corrected(lanes, authorLanes, s, width, gpu.SectorBytes, s.sectors)
	f.sectors += sectors
	f.useful += each * requests * lanes.units(s.bytes*width, 1) * s.lanes / gpu.SectorBytes
	f.passes += each * requests * corrected(lanes, authorLanes, s, width, gpu.LineBytes, s.passes)
	if s.kind == globalStore && s.solid() > s.bytes*width && !m.apart(s) {
		t.interleaved += sectors * (1 - 1/m.copies)
	}
	if s.irregular {
		t.irregular += s.executed()
	}
	if s.kind == atomic {
		t.addAtomics(s, lanes)
	}
	if s.reads && lanes.used == 0 {
		t.broadcast += s.executed()
	}
	t.addWorkgroup(s, m, sectors*gpu.SectorBytes/gpu.WarpSize)
}

func (t *traffic) addAtomics(s *stream, lanes places) {
	// This is for each lane of a request.
	operations := 1.0 / gpu.WarpSize
	if lanes.used > 0 {
		operations = s.lanes
		t.conflicts += s.executed() * max(s.lanes-lanes.units(s.bytes, s.bytes)/gpu.WarpSize, 0)
	}
	if s.block == [3]float64{} {
		t.contended += s.executed() * operations
	}
}

// corrected returns the units of memory that a warp's request touches, as the strides suggest and the trace corrects.
// If the trace found more units for the original than its strides suggest, as where a request straddles a boundary, the
// same number is added. If it found fewer, the result is scaled down alike.
func corrected(lanes, authorLanes places, s *stream, width, unit, traced float64) float64 {
	units, suggested := lanes.units(s.bytes*width, unit), authorLanes.units(s.bytes, unit)
	if traced > suggested {
		return min(units+traced-suggested, gpu.WarpSize)
	}
	return max(units*traced/suggested, 1)
}

// addWorkgroup counts what a whole workgroup touches of a stream, given the bytes that its warps ask for: its share of
// L1, and its traffic to L2.
func (t *traffic) addWorkgroup(s *stream, m *mapping, asked float64) {
	group := m.withCopies(m.across(s, m.shape), s).with(s.taps[0], s.taps[1], run{s.block[0], m.pack})
	piece := max(group.with(s.loops[0]).piece(s.bytes), gpu.SectorBytes)
	if !s.reads {
		t.l2Bytes, t.l2Stored, t.pieces = t.l2Bytes+asked, t.l2Stored+asked, t.pieces+asked/piece
		return
	}
	threads := m.shape[0] * m.shape[1] * m.shape[2] * m.pack * m.copies
	t.workingSet += s.weight * gpu.LineBytes * group.units(s.bytes, gpu.LineBytes)
	// A stream that only some warps run has fewer trips than its loops.
	present := min(s.trips/max(s.loops[0].count, 1)/max(s.loops[1].count, 1), 1)
	once := s.weight * gpu.SectorBytes * present * group.with(s.loops[:]...).units(s.bytes, gpu.SectorBytes) / threads
	once = min(once, asked)
	t.l2Bytes, t.pieces = t.l2Bytes+once, t.pieces+once/piece
	if s.loops[0].step > 0 && s.accesses >= 2*s.places() {
		t.reread += once
	}
}

// vectorWidth is the number of a thread's accesses that one instruction can serve. They must leave no gap, as those of
// neighbouring copies in an array or in a stencil's row, or those of one copy to the fields of a record.
func vectorWidth(s *stream, m *mapping) float64 {
	if s.kind == atomic || s.kind == constantLoad || s.irregular {
		return 1
	}
	widest := func(piece float64) float64 {
		return max(float64(min(int(piece)&-int(piece), gpu.MaxVectorBytes))/s.bytes, 1)
	}
	if m.factor[0] > 1 && m.stride[0] == 1 && s.thread[0] != 0 && s.thread[0] <= s.solid() && !m.apart(s) {
		return widest(s.thread[0] * m.factor[0])
	}
	// ptxas joins an original's shared accesses by itself, but knows nothing of how global ones are aligned.
	if m.untouched || s.kind == sharedAccess {
		return 1
	}
	width := widest(s.solid())
	for _, step := range s.steps() {
		if step != 0 {
			width = min(width, widest(step))
		}
	}
	return width
}

// misaligned reports whether the rows of a stream start where its vectors cannot.
func misaligned(s *stream, m *mapping) bool {
	bytes := vectorWidth(s, m) * s.bytes
	return bytes > s.bytes && s.kind != sharedAccess && !s.aligned(bytes)
}

// bankPasses is the number of passes that a warp's request to shared memory takes.
func bankPasses(s *stream, m *mapping, lanes places, width float64) float64 {
	passes := math.Ceil(lanes.units(s.bytes*width, 1) / (gpu.Banks * gpu.BankBytes))
	switch {
	case lanes.used == 0:
		return passes
	case s.irregular:
		return max(passes, randomBankPasses)
	}
	words := int64(min(lanes.runs[0].step, scattered)) / gpu.BankBytes
	colliding := float64(min(words&-words, gpu.Banks)) * min(lanes.runs[0].count, m.warp[0]*m.warp[1]) / gpu.WarpSize
	return max(passes, colliding)
}
