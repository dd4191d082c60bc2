package features

import (
	"math"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/gpu"
)

// What ptxas gives a thread for each thing that it holds, fitted as the costs are. It recomputes many indices, and
// keeps more for each copy the more often the copies may part.
const (
	baseRegisters                            = 4.8
	perShared, perData, perIndex, perBase    = 0.68, 0.77, 0.074, 1.6
	perCopyAndBodies, perRootOfWordsInFlight = 1.1, 1.4
)

// registersFor estimates the registers that a thread needs for the words that are live at one point of the original.
func (m *mapping) registersFor(live map[facts.Depends]int) float64 {
	// Shared words are the same in all copies. Bases are the indices of one copy, from which the others' mostly follow.
	var shared, data, indices, bases float64
	for depends, words := range live {
		switch copies := m.Copies(depends); {
		case copies == 1:
			shared += float64(words)
		case depends.On(facts.Irregular):
			data += float64(words * copies)
		default:
			indices += float64(words * copies)
			bases += float64(words)
		}
	}
	return perShared*shared + perData*data + perIndex*indices + perBase*bases
}

// wantedRegisters estimates the registers of a thread, were there no limit.
func (e *estimate) wantedRegisters() float64 {
	held, inFlight := 0.0, 0.0
	for _, peak := range e.kernel.profile.Peaks {
		held = max(held, e.registersFor(peak))
	}
	for depends, words := range e.kernel.loaded {
		inFlight += words * float64(e.Copies(depends))
	}
	return baseRegisters + held + perCopyAndBodies*(e.copies-1)*math.Log1p(e.bodies) + perRootOfWordsInFlight*math.Sqrt(inFlight)
}

// fit works out how much of the variant an SM holds.
func (e *estimate) fit() {
	e.registers = e.wantedRegisters()
	given := min(e.registers, float64(gpu.RegisterLimit(int(e.threads))))
	e.spilled = e.registers - given
	if e.realRegisters > 0 {
		e.registers, given, e.spilled = e.realRegisters, e.realRegisters, 0
	}
	clones := e.blocks[0] * e.blocks[1] * e.blocks[2] * e.pack
	e.sharedBytes = float64(e.kernel.needs.StaticShared)*clones + float64(e.launch.SharedBytes)
	block := gpu.Block{Threads: int(e.threads), SharedBytes: int(e.sharedBytes)}
	// The count of registers is only an estimate, so the workgroups that they leave room for are a smooth function of
	// it, without the hardware's steps. roundedUp and lost stand for what those steps cost on average.
	const leastRegisters, roundedUp, lost = 16, 2, 0.3
	byRegisters := gpu.RegistersPerSM / (max(given, leastRegisters) + roundedUp) / (e.threads / e.laneUse())
	e.resident = max(min(float64(e.gpu.Occupancy(block).Blocks), byRegisters-lost), 1)
	block.Registers = int(given)
	if e.occupancy = e.gpu.Occupancy(block); e.realRegisters > 0 {
		e.resident = max(float64(e.occupancy.Blocks), 1)
	}
}
