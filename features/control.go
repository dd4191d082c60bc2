package features

import (
	"github.com/coarsen/coarsen/features/internal/trace"
	"github.com/coarsen/coarsen/internal/compiler/facts"
)

// branchKind says how likely two copies are to take a branch alike, and what the engine does if they do not.
type branchKind uint8

const (
	uniformBranch branchKind = iota // the same in every thread
	boundsBranch                    // compares an index with a limit
	indexBranch                     // follows from the ids, and nearly all threads take it alike
	splitBranch                     // follows from the ids, and parts the threads, as "the first half of the block" does
	smallBranch                     // has so little in its region that it is predicated
	exitBranch                      // depends on data, and has a side that leaves the kernel
	rareBranch                      // depends on data, and nearly all threads take its light side
	dataBranch                      // depends on data in another way
	dataLoop                        // ends a loop, and depends on data
	branchKinds
)

// These sizes, in instructions, are part of what the features mean. They lie near the limits up to which the engine
// predicates a region and keeps a side interleaved, but must not follow those: models were trained with these values.
const (
	// smallBranchSize is the largest region of a smallBranch.
	smallBranchSize = 28
	// rareBranchSize is the largest light side of a rareBranch, unless the other side is four times as large.
	rareBranchSize = 40
)

// Threads take a branch nearly alike if at most this share goes the other way.
const fewThreads = 0.04

// control holds, for each kind of branch, the ids that the branches around a block depend on.
type control [branchKinds]facts.Depends

func (c control) onData() facts.Depends { return c[dataBranch] | c[dataLoop] }

func kindOfBranch(g *facts.Graph, br *facts.Branch, runs trace.Runs) branchKind {
	first, light := ratio(runs.First, runs.Thread), 0
	if br.Size[0] > br.Size[1] {
		first, light = 1-first, 1
	}
	_, exits := br.ExitSide()
	alike := min(first, 1-first) <= fewThreads
	if br.Loops {
		alike = runs.Thread >= (1-4*fewThreads)*runs.Warp
	}
	switch depends := g.Condition(br); {
	case !depends.On(ids):
		return uniformBranch
	case g.Bounds(br) && (alike || exits):
		return boundsBranch
	case !br.Loops && br.Syncs() == 0 && !g.Bounds(br) && br.Size[0]+br.Size[1] <= smallBranchSize && !holdsLoop(g, br):
		return smallBranch
	case !depends.On(facts.Irregular) && (alike || exits):
		return indexBranch
	case !depends.On(facts.Irregular):
		return splitBranch
	case br.Loops:
		return dataLoop
	case exits:
		return exitBranch
	case first >= 1-fewThreads && br.Size[light] <= max(rareBranchSize, br.Size[1-light]/4):
		return rareBranch
	}
	return dataBranch
}

// holdsLoop reports whether the region of a small branch has a loop. It looks only at the few blocks that such a region
// can have.
func holdsLoop(g *facts.Graph, br *facts.Branch) bool {
	for id := br.Block.ID; id < min(br.Join.ID, br.Block.ID+smallBranchSize); id++ {
		if g.Depth[id] > g.Depth[br.Block.ID] {
			return true
		}
	}
	return false
}

// fork is the branches of one kind that depend on the same ids.
type fork struct {
	cause
	// written counts them, and taken the times that a warp meets one.
	written, taken float64
}

type cause struct {
	kind    branchKind
	depends facts.Depends
}

// findControls counts the branches and gives each block's control. It takes a branch's region to be the blocks up
// to its join in reverse postorder, which is nearly always so and keeps the time linear.
func (s *summary) findControls(g *facts.Graph, t *trace.Trace) []control {
	type region struct {
		cause
		end int
	}
	starting, forks := make([][]region, len(g.Blocks)+1), map[cause]int{}
	for id, br := range g.Branches {
		if br == nil {
			continue
		}
		c := cause{kindOfBranch(g, br, t.Blocks[id]), g.Condition(br) & ids}
		if _, ok := forks[c]; !ok {
			forks[c], s.forks = len(s.forks), append(s.forks, fork{cause: c})
		}
		f := &s.forks[forks[c]]
		f.written, f.taken = f.written+1, f.taken+t.Blocks[id].Warp
		s.branches[c.kind]++
		if g.Condition(br).On(facts.WithinBlock) && br.Syncs() != 0 {
			s.barrierGuards++
		}
		first, end := br.Block.ID+1, br.Join.ID
		if br.Loops {
			first, end = min(br.Block.ID, br.Block.Succs[br.Repeat].ID), max(end, first)
		}
		starting[first] = append(starting[first], region{c, end})
	}
	controls := make([]control, len(g.Blocks))
	until := map[cause]int{}
	for id := range controls {
		for _, r := range starting[id] {
			until[r.cause] = max(until[r.cause], r.end)
		}
		for c, end := range until {
			if id < end {
				controls[id][c.kind] |= c.depends
			}
		}
	}
	return controls
}
