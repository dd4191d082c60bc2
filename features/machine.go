package features

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/transform"
)

// Machine is what the assembler made of a variant or of its original. A dataset's measurements hold it.
type Machine struct {
	Registers, SpillBytes int
	Code                  sass.Code
}

// Known reports whether the machine code was read.
func (m Machine) Known() bool { return m.Code.Straight.Instructions > 0 }

// MachineVector gives the features of a config's machine code, in the order of MachineNames. Both machines must be Known.
func (e *Extractor) MachineVector(c transform.Config, variant, original Machine) ([]float64, error) {
	a, err := e.assemble(c, variant, original)
	if err != nil {
		return nil, err
	}
	vector := make([]float64, len(machineTable))
	for i := range machineTable {
		vector[i] = machineTable[i].ofMachine(a)
	}
	return vector, nil
}

// corrections are what the machine code tells of an estimate. The zero value has none.
type corrections struct {
	realRegisters float64
	// These are the logarithms of factors.
	widerLoads, widerStores, moreWaits float64
}

func (c corrections) widening(k kind) float64 {
	switch k {
	case globalLoad:
		return math.Exp(c.widerLoads)
	case globalStore:
		return math.Exp(c.widerStores)
	}
	return 1
}

// The outline follows one way through the code, so only a part of what it shows is believed. These are fitted as the
// costs are. The same fit gave the count of instructions no weight.
const trustWidths, trustWaits = 0.89, 0.44

// assembled sets a variant's machine code beside its original's.
type assembled struct {
	Machine
	author Machine
	// before is the estimate without the machine code. after has it, and so has after's original.
	before, after *estimate
	// looped is the share of the original's instructions that its hot loop stands for.
	looped float64
	// pace is how many of the trips of the original's hot loop one of the variant's does the work of.
	pace float64
}

func (e *Extractor) assemble(c transform.Config, variant, original Machine) (*assembled, error) {
	before, err := e.estimate(c)
	if err != nil {
		return nil, err
	}
	a := &assembled{Machine: variant, author: original, before: before, pace: before.copies}
	if loop, authors := variant.Code.Loop, original.Code.Loop; authors.Instructions > 0 {
		a.looped = e.setting.kernel.share(e.setting.kernel.looped.total())
		a.pace = before.paceOf(loop, authors)
	}
	// Where data end a loop, it may be left long before the trips that ptxas ran together.
	followed := 1 - e.setting.kernel.share(e.setting.kernel.dataLoops)
	surprise := func(found, estimated float64) float64 {
		return followed * math.Log(min(max(change(found, estimated), 1.0/8), 8))
	}
	width := func(f flow) float64 { return change(f.distinct, f.requests) }
	known := corrections{
		realRegisters: float64(variant.Registers),
		widerLoads:    trustWidths * surprise(a.widening(loadedBytes, loads), width(before.loads)),
		widerStores:   trustWidths * surprise(a.widening(storedBytes, stores), width(before.stores)),
		moreWaits:     trustWaits * surprise(a.change(waits)*before.copies, change(before.waits, e.original.waits)),
	}
	// The version that was outlined does not run if it has vectors that the launch's rows do not suit.
	if a.widening(loadedBytes, loads) > 1 && slices.ContainsFunc(e.setting.kernel.streams, func(s stream) bool {
		return s.kind == globalLoad && !s.aligned(gpu.MaxVectorBytes)
	}) {
		known = corrections{realRegisters: known.realRegisters}
	}
	a.after = newEstimate(&e.setting, c, before.launch, known)
	a.after.original = newEstimate(&e.setting, transform.Original, e.setting.author, corrections{realRegisters: float64(original.Registers)})
	return a, nil
}

// paceOf tells how much more a trip of a loop does than one of the original's, by work that every trip has. ptxas may
// have unrolled either.
func (e *estimate) paceOf(loop, authors sass.Stretch) float64 {
	arithmetic := func(e *estimate) float64 {
		return e.executed[float] + e.executed[double] + e.executed[slow] + e.executed[division]
	}
	for _, by := range [][3]float64{
		{float64(loop.Arithmetic), float64(authors.Arithmetic), change(arithmetic(e), arithmetic(e.original))},
		{float64(loop.LoadedBytes), float64(authors.LoadedBytes), change(e.loads.bytes, e.original.loads.bytes)},
		{float64(loop.Shared), float64(authors.Shared), change(e.shared.requests, e.original.shared.requests)},
	} {
		if min(by[0], by[1], by[2]) > 0 {
			return by[0] / by[1] / by[2]
		}
	}
	return e.copies
}

// tally reads one count of a stretch.
type tally func(sass.Stretch) int32

func instructions(s sass.Stretch) int32 { return s.Instructions }
func loads(s sass.Stretch) int32        { return s.Loads }
func loadedBytes(s sass.Stretch) int32  { return s.LoadedBytes }
func stores(s sass.Stretch) int32       { return s.Stores }
func storedBytes(s sass.Stretch) int32  { return s.StoredBytes }
func waits(s sass.Stretch) int32        { return s.Waits }

// totals returns a count for each original thread, in the variant and in the original.
func (a *assembled) totals(of tally) (variant, original float64) {
	trips := ratio(a.looped*a.before.kernel.executed.total(), float64(a.author.Code.Loop.Instructions))
	return float64(of(a.Code.Straight))/a.before.copies + trips*float64(of(a.Code.Loop))/a.pace,
		float64(of(a.author.Code.Straight)) + trips*float64(of(a.author.Code.Loop))
}

// change is a count for each original thread, over the original's.
func (a *assembled) change(of tally) float64 { return change(a.totals(of)) }

// loopChange is that for the hot loop alone.
func (a *assembled) loopChange(of tally) float64 {
	return change(float64(of(a.Code.Loop))/a.pace, float64(of(a.author.Code.Loop)))
}

// widening is the mean width of some accesses over that of the original's.
func (a *assembled) widening(bytes, accesses tally) float64 {
	return change(a.change(bytes), a.change(accesses))
}
