package model

import "math"

// Few variants that spill seem worth a trial, so the trees learn little of them. docs/choice.md has the evidence for these.
const (
	// freeSpill is the bytes of a thread's spill stores that cost nothing.
	freeSpill = 8
	// spillDoubling is what each doubling beyond that takes from the logarithm of the speedup.
	spillDoubling = 0.04
)

// SpillCost returns what to take from a gain, given the bytes that the variant and its original spill.
func SpillCost(variant, original int) float64 {
	return spillDoubling * max(math.Log2(float64(variant)/float64(max(original, freeSpill))), 0)
}
