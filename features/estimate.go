package features

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// estimate is a variant as far as it can be known without building it. The features are read off it.
type estimate struct {
	*setting
	original *estimate
	mapping
	traffic
	corrections
	launch kernels.Launch

	// These count instructions for each original thread.
	executed                  mix
	serialWork                float64 // run copy by copy
	agreeingWork              float64 // under a branch on the ids that the copies must be tested to take alike
	dataWork                  float64 // under a branch on data that differs between the copies
	partingWork, partingWaits float64 // under a branch at which the copies stay interleaved only if they happen to agree
	predicatedWork            float64

	// These are the branches that the copies may take differently, other than those that are predicated.
	tests    float64 // how often a warp meets one
	partings float64 // how often the copies then part
	bodies   float64 // how many the code has

	written float64 // instructions in the interleaved code
	waits   float64 // times that one thread of the variant waits for memory
	spared  float64 // accesses of an original thread that a register stands in for

	threads     float64 // in a workgroup
	workgroups  float64
	registers   float64
	spilled     float64 // registers past the workgroup's limit
	sharedBytes float64
	occupancy   gpu.Occupancy
	resident    float64 // the workgroups that an SM is expected to hold

	cost cost
}

func newEstimate(s *setting, c transform.Config, launch kernels.Launch, known corrections) *estimate {
	e := &estimate{setting: s, corrections: known, mapping: newMapping(c, s.author.Block), launch: launch}
	e.threads, e.workgroups = float64(launch.Block.Count()), float64(launch.Grid.Count())
	// The variant then runs its version with the copies a block apart.
	if slices.ContainsFunc(s.kernel.streams, func(s stream) bool { return misaligned(&s, &e.mapping) }) {
		e.stride[0] = e.shape[0]
	}
	for i := range s.kernel.work {
		e.addWork(&s.kernel.work[i])
	}
	for _, stream := range s.kernel.streams {
		if !e.untouched {
			e.spared += stream.executed()
			stream = stream.spared()
			e.spared -= stream.executed()
		}
		e.add(&stream, &e.mapping, &s.authorMapping, known.widening(stream.kind))
	}
	for _, f := range s.kernel.forks {
		if e.varies(f.depends) && f.kind != smallBranch {
			e.tests, e.bodies = e.tests+f.taken, e.bodies+f.written
			if f.kind == splitBranch || f.kind == dataBranch {
				e.partings += f.taken
			}
		}
	}
	e.waits *= math.Exp(known.moreWaits)
	e.fit()
	e.cost = e.findCost()
	return e
}

func (e *estimate) addWork(w *work) {
	times, waits := float64(e.Copies(w.depends)), w.waits
	if !e.untouched {
		waits = w.sparedWaits
	}
	e.written += w.written * times
	if e.serial(w.under) {
		times, waits = e.copies, waits*e.copies
		e.serialWork += w.executed.total()
	}
	e.waits += waits
	for k, count := range w.executed {
		e.executed[k] += count * times / e.copies
	}
	if e.varies(w.under[indexBranch] | w.under[splitBranch]) {
		e.agreeingWork += w.executed.total()
	}
	// Where some threads' copies part, a warp runs the interleaved code and then each copy again.
	if !e.serial(w.under) && e.varies(w.under[splitBranch]|w.under[dataBranch]|w.under[dataLoop]) {
		e.partingWork += w.executed.total()
		e.partingWaits += w.waits * e.copies
	}
	if e.varies(w.under[smallBranch]) {
		e.predicatedWork += w.executed.total()
	}
	if e.varies(w.under.onData()) {
		e.dataWork += w.executed.total()
	}
}

// waves is the number of times that the workgroups fill the GPU.
func (e *estimate) waves() float64 {
	return e.workgroups / float64(e.gpu.SMs*max(e.occupancy.Blocks, 1))
}

// residentWarps is the warps on an SM, which a small launch may leave short of its occupancy.
func (e *estimate) residentWarps() float64 { return float64(e.occupancy.Warps) * min(e.waves(), 1) }

// busiestWork is the original warps that the SM with the most workgroups runs.
func (e *estimate) busiestWork() float64 {
	return math.Ceil(e.workgroups/float64(e.gpu.SMs)) * math.Ceil(e.threads/gpu.WarpSize) * e.copies
}

// authorThreads is the number of original threads.
func (s *setting) authorThreads() float64 {
	return float64(s.author.Grid.Count()) * float64(s.author.Block.Count())
}

// laneUse is the share of a workgroup's lanes that hold a thread.
func (e *estimate) laneUse() float64 {
	return e.threads / (gpu.WarpSize * math.Ceil(e.threads/gpu.WarpSize))
}

// inFlight is the bytes that an SM's threads have asked for when they all wait for memory.
func (e *estimate) inFlight() float64 {
	return e.residentWarps() * gpu.WarpSize * ratio(e.loads.bytes*e.copies, e.waits)
}

// bytesPerCycle is an SM's share of the bandwidth of device memory.
func (s *setting) bytesPerCycle() float64 {
	return 1e3 * float64(s.gpu.BandwidthGBs) / float64(s.gpu.SMs*s.gpu.ClockMHz)
}

// saturation is the bytes in flight over those that keep device memory busy, by Little's law.
func (e *estimate) saturation() float64 {
	return e.inFlight() / (e.bytesPerCycle() * (l2Cycles + memoryCycles))
}

func (e *estimate) accessBytes() float64 {
	return ratio(e.loads.bytes+e.stores.bytes, e.loads.requests+e.stores.requests)
}

func (e *estimate) lineReuse() float64 {
	return ratio((e.loads.sectors+e.stores.sectors+e.atomics.sectors)*gpu.SectorBytes/gpu.WarpSize, e.l2Bytes)
}

// residentBytes is what the workgroups that the GPU holds at once read, or all that the launch does.
func (e *estimate) residentBytes() float64 {
	return min((e.l2Bytes-e.l2Stored)*e.threads*e.copies*min(e.resident*float64(e.gpu.SMs), e.workgroups), e.kernel.read)
}

func (e *estimate) pieceBytes() float64 { return ratio(e.l2Bytes, e.pieces) }

func (e *estimate) l1Fill() float64 {
	resident := float64(e.occupancy.Blocks)
	return resident * e.workingSet / (float64(e.gpu.L1Bytes) - resident*e.sharedBytes)
}

// ratio is a over b, or 0 if b is 0.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// change is a over b, or 1 if b is 0.
func change(a, b float64) float64 {
	if b == 0 {
		return 1
	}
	return a / b
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
