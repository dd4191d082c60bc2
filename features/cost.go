package features

import (
	"math"

	"github.com/coarsen/coarsen/internal/gpu"
)

// The figures below are rounded from a least-squares fit to the H100 timings of the families that are not sealed.
// They need only tell what limits a launch and how a config moves that: the model learns the rest.

// issueSlots is what an instruction of each kind counts for, with the address arithmetic that ptxas adds.
// Global, shared and constant accesses are counted apart, once copies share them.
var issueSlots = mix{
	integer: 0.92, float: 1, double: 1, slow: 1, division: 33, matrix: 1, localAccess: accessSlots, texture: accessSlots,
	atomic: accessSlots, barrier: 1, warpOperation: 1.5, branch: 0.78, call: 15,
}

const (
	issuesPerCycle = 4 // warp instructions
	accessSlots    = 2.3
	constantSlots  = 0.58
	testSlots      = 8 // to see whether the copies agree at a branch
	partingSlots   = 0.79
	// The share of work that counts once more because the copies part, it is predicated, it runs copy by copy or
	// registers spill, and the share of waits that do because the copies part.
	partedAgain, predicatedAgain, serialAgain, spilledAgain, waitedAgain = 0.37, 0.89, 0.062, 0.71, 0.52
	// slowdownPerInstruction is for the instruction cache.
	slowdownPerInstruction = 7.4e-05
)

// An SM's cycles for one warp instruction, or one pass, in the unit that it needs.
const (
	integerCycles, slowCycles, divisionCycles                       = 0.34, 3, 1.6
	loadPassCycles, storePassCycles, sharedPassCycles, constantPass = 0.38, 4.4, 0.85, 1.4
	interleavedCycles                                               = 1.4
	// A workgroup takes constantCycles for each byte of constant memory past those that the cache holds.
	constantCycles, cachedConstants = 0.93, 2048
	workgroupCycles                 = 150 // between the starts of two workgroups
)

const (
	l2BytesPerCycle             = 260 // for each SM
	l2StoreWeight, atomicWeight = 0.24, 15
	// An atomic that waits for another lane's counts as conflictBytes, and one that all blocks contend for takes contendedCycles.
	conflictBytes, contendedCycles = 60, 1.3
	// Each separate piece of memory costs as much as pieceOverhead bytes, and data that are read again rereadWeight.
	pieceOverhead, rereadWeight = 8.6, 1
	// Local arrays compete for L1 with this weight. An access that misses fetches localBytes, and makes localWaits.
	localWeight, localBytes, localWaits = 2.3, 3.5, 0.76
	// usableL1 is the share of a working set that competes for L1, and overflowPower says how suddenly that overflows.
	usableL1, overflowPower = 0.64, 2.5
	// Device memory reaches this share of its data sheet's speed. L2 absorbs some of what is stored.
	usableBandwidth, storeWeight = 0.77, 0.74
)

// The cycles for which a warp waits.
const (
	startCycles, hitCycles, l2Cycles, memoryCycles = 1100, 90, 32, 340
	// barrierCycles is multiplied by the square root of a workgroup's warps.
	barrierCycles      = 31
	dependentCycles    = 2.7
	launchMicroseconds = 4.5
)

// limit is something that bounds the speed of a launch.
type limit int

const (
	issueLimit limit = iota
	l1Limit
	l2Limit
	memoryLimit
	latencyLimit
	startLimit
	limits
)

// softness is the exponent p with which the limits are joined, as the p-th root of the sum of their p-th powers. The
// largest dominates, and those that come close add a part.
const softness = 2.9

// cost holds the microseconds that the launch would take under each limit alone, and under all.
type cost struct {
	under [limits]float64
	total float64
}

// share says how near a limit comes to setting the time.
func (c *cost) share(l limit) float64 { return ratio(c.under[l], c.total) }

// speedup is the author's time over the variant's, launch overhead included.
func (e *estimate) speedup() float64 {
	return (e.original.cost.total + launchMicroseconds) / (e.cost.total + launchMicroseconds)
}

// limitChange is the time under one limit, over the author's.
func (e *estimate) limitChange(l limit) float64 {
	return change(e.cost.under[l], e.original.cost.under[l])
}

// issues is the instruction slots for each original thread, and the part of them that spills cause.
func (e *estimate) issues() (all, spills float64) {
	plain := accessSlots*(e.loads.requests+e.stores.requests+e.shared.requests) + constantSlots*e.constants.requests
	for k, count := range e.executed {
		plain += issueSlots[k] * count
	}
	spills = spilledAgain * ratio(e.spilled, e.registers) * plain
	all = plain + spills + testSlots*e.tests + partingSlots*e.partings +
		partedAgain*e.partingWork + predicatedAgain*e.predicatedWork + serialAgain*e.serialWork
	return all * (1 + slowdownPerInstruction*e.written), spills
}

// missed is the share of what an SM's workgroups use again that has left L1 by then.
func (e *estimate) missed(resident float64) float64 {
	const leastL1 = 16 << 10
	held := e.workingSet + localWeight*float64(e.kernel.needs.LocalBytes)*e.threads*e.copies
	fill := usableL1 * resident * held / max(float64(e.gpu.L1Bytes)-resident*e.sharedBytes, leastL1)
	return 1 - 1/(1+math.Pow(fill, overflowPower))
}

// l2Loaded is the bytes that an original thread reads from L2: more than once, where L1 overflows.
func (e *estimate) l2Loaded(missed float64) float64 {
	once := e.l2Bytes - e.l2Stored
	return once + missed*(max(e.loads.sectors*gpu.SectorBytes/gpu.WarpSize-once, 0)+localBytes*e.executed[localAccess])
}

// warpCycles is the time that one warp would take with an SM to itself. Each wait for memory costs a hit in L1. Some
// also go to L2 or on to device memory, but no more of them than the warp has sectors to fetch from there.
func (e *estimate) warpCycles(issues, l2Loaded, missed, warps float64) float64 {
	waits, serial := e.waits+waitedAgain*e.partingWaits, min(e.serialWork, issues)
	waits += localWaits * missed * e.executed[localAccess] * e.copies
	atMost := func(sectors float64) float64 { return ratio(waits*sectors, waits+sectors) }
	return startCycles + hitCycles*waits + l2Cycles*atMost(l2Loaded*e.copies) +
		memoryCycles*atMost(2*e.kernel.read/gpu.SectorBytes/(e.workgroups*warps)) +
		(issues-serial)*(e.copies+dependentCycles*math.Pow(e.copies, 2.0/3)) + serial*e.copies*(1+dependentCycles) +
		e.executed[barrier]*e.copies*barrierCycles*math.Sqrt(warps)
}

// constantMisses is the bytes of constant memory that a workgroup does not find in the cache. A loop whose length is a
// guess may go through all that there is.
func (e *estimate) constantMisses() float64 {
	if e.kernel.share(e.kernel.guessed) > 0.5 && e.kernel.looped[constantLoad] > 0 && e.kernel.constantBytes > cachedConstants {
		return e.constantBytes
	}
	return max(e.constantBytes-cachedConstants, 0)
}

// memoryBytes is what the launch's traffic to device memory costs. Data that are read twice may have left L2 in between.
func (e *estimate) memoryBytes() float64 {
	fill := e.residentBytes() / float64(e.gpu.L2Bytes)
	again := rereadWeight * ratio(e.reread, e.l2Bytes-e.l2Stored) * fill / (1 + fill)
	return (e.kernel.read*(1+again) + storeWeight*e.kernel.stored) * (1 + ratio(pieceOverhead, e.pieceBytes()))
}

func (e *estimate) findCost() cost {
	// The time is that of the SM with the most workgroups.
	workgroups, warps := math.Ceil(e.workgroups/float64(e.gpu.SMs)), math.Ceil(e.threads/gpu.WarpSize)
	originalWarps := workgroups * warps * e.copies
	issues, spills := e.issues()
	missed := e.missed(min(e.resident, workgroups))
	l2Loaded := e.l2Loaded(missed)
	pipes := max(
		integerCycles*e.executed[integer], slowCycles*e.executed[slow]+divisionCycles*e.executed[division],
		e.executed[double]*gpu.WarpSize/float64(e.gpu.FP64PerSM), e.executed[float]*gpu.WarpSize/float64(e.gpu.FP32PerSM))
	passes := loadPassCycles*e.loads.passes + storePassCycles*e.stores.passes + interleavedCycles*e.interleaved + sharedPassCycles*e.shared.passes +
		constantPass*e.constants.passes + e.executed[localAccess] + spills/2
	l2Bytes := l2Loaded + l2StoreWeight*e.l2Stored + atomicWeight*e.atomics.sectors + conflictBytes*e.conflicts

	var c cost
	for l, cycles := range [limits]float64{
		issueLimit:   originalWarps * max(issues/issuesPerCycle, pipes),
		l1Limit:      originalWarps*passes + workgroups*constantCycles*e.constantMisses(),
		l2Limit:      originalWarps*gpu.WarpSize*l2Bytes/l2BytesPerCycle + e.authorThreads()*e.contended*contendedCycles,
		memoryLimit:  e.memoryBytes() / float64(e.gpu.SMs) / (usableBandwidth * e.bytesPerCycle()),
		latencyLimit: max(workgroups/e.resident, 1) * e.warpCycles(issues, l2Loaded, missed, warps),
		startLimit:   workgroups * workgroupCycles,
	} {
		c.under[l] = cycles / float64(e.gpu.ClockMHz)
		c.total += math.Pow(c.under[l], softness)
	}
	c.total = math.Pow(c.total, 1/softness)
	return c
}
