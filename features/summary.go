package features

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/features/internal/trace"
	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/transform"
)

// ids are the parts of a dependence that decide how many copies compute a value.
const ids = facts.ThreadIDs | facts.BlockIDs | facts.OwnThread | facts.OwnBlock

// work is a group of instructions that every config treats alike, because they depend on the same ids and lie under the
// same kinds of branch.
type work struct {
	place
	executed mix     // by one thread, loops counted
	written  float64 // in the code
	waits    float64 // times that a thread waits for memory, loops counted
	// sparedWaits is waits in a variant, where no pointers overlap.
	sparedWaits float64
}

type place struct {
	depends facts.Depends
	under   control
}

// summary is what the features need of a launch of a kernel. Its size does not grow with the kernel's.
type summary struct {
	profile *estimates.Profile
	needs   analysis.Needs
	work    []work
	streams []stream
	forks   []fork
	// loaded is the words that one block reads, all of which ptxas may have in flight.
	loaded     map[facts.Depends]float64
	mostLoaded float64

	executed mix
	looped   mix     // the part of executed that lies in loops
	nested   float64 // instructions executed in loops within loops
	depth    int     // of the deepest loop
	branches [branchKinds]float64
	// dataLoops is the instructions executed in loops whose trip count depends on data.
	dataLoops float64
	// barrierGuards counts the branches that differ within a block and lead to a barrier or warp operation.
	barrierGuards float64
	readsGrid     bool
	// busyLanes is the instructions executed, less the part in which lanes sit idle.
	busyLanes float64
	// guessed is the instructions executed in loops whose length is a guess.
	guessed float64
	// read and stored are the bytes of global memory that the whole launch touches.
	read, stored float64
	// constantBytes is the size of the largest __constant__ variable of the module.
	constantBytes float64
}

func summarise(plan *transform.Plan, t *trace.Trace) *summary {
	k := (*analysis.Kernel)(plan)
	g := k.Graph()
	s := &summary{profile: estimates.Of(k), needs: k.Needs(), readsGrid: readsGrid(g), read: t.Read, stored: t.Written}
	for _, v := range k.Source().Module().Variables {
		if v.Space == ptx.Const {
			s.constantBytes = max(s.constantBytes, float64(v.Size()))
		}
	}
	controls := s.findControls(g, t)
	s.streams = findStreams(plan, t, controls)
	index := map[place]int{}
	at := func(p place) *work {
		i, ok := index[p]
		if !ok {
			i, index[p], s.work = len(s.work), len(s.work), append(s.work, work{place: p})
		}
		return &s.work[i]
	}
	plain, spared := newChains(g), newChains(g)
	for _, b := range g.Blocks {
		runs, under := t.Blocks[b.ID], controls[b.ID]
		plain.begin(b.ID)
		spared.begin(b.ID)
		loaded := map[facts.Depends]float64{}
		count := func(k kind, depends facts.Depends) {
			w := at(place{depends & ids, under})
			w.executed[k] += runs.Warp
			s.count(k, runs, g.Depth[b.ID], under)
			if k != free {
				w.written++
			}
		}
		for _, in := range b.Instrs {
			k := kindOf(in)
			count(k, g.Of(in))
			plain.extend(in, k, transform.Sparing{})
			spared.extend(in, k, plan.Sparing(in.Line))
			if (k == globalLoad || k == sharedAccess) && in.HasResult() {
				loaded[g.Of(in)&ids] += math.Floor(float64(in.AccessBytes()+3) / 4)
			}
		}
		s.keepLoaded(loaded)
		if b.Branches() {
			count(branch, g.Depends[b.Cond])
		}
		w := at(place{under: under})
		w.waits, w.sparedWaits = w.waits+runs.Warp*plain.waits(), w.sparedWaits+runs.Warp*spared.waits()
		s.depth = max(s.depth, g.Depth[b.ID])
	}
	return s
}

func readsGrid(g *facts.Graph) bool {
	return slices.ContainsFunc(g.Defs, func(def ir.Definition) bool {
		if def.Instr == nil || def.Instr.Op != ptx.Mov {
			return false
		}
		special, _ := def.Instr.Args[1].Special()
		return special == ptx.GridSize
	})
}

func (s *summary) count(k kind, runs trace.Runs, depth int, under control) {
	if k == free {
		return
	}
	trips := runs.Warp
	s.busyLanes += runs.Thread
	if runs.Guessed || runs.OnData {
		s.guessed += trips
	}
	s.executed[k] += trips
	if depth > 0 {
		s.looped[k] += trips
	}
	if depth > 1 {
		s.nested += trips
	}
	if under[dataLoop] != 0 {
		s.dataLoops += trips
	}
}

// share is a number of executed instructions as a share of all.
func (s *summary) share(instructions float64) float64 { return ratio(instructions, s.executed.total()) }

// keepLoaded keeps the words that the block with most loads reads, by what they depend on.
func (s *summary) keepLoaded(loaded map[facts.Depends]float64) {
	total := 0.0
	for _, words := range loaded {
		total += words
	}
	if total > s.mostLoaded {
		s.loaded, s.mostLoaded = loaded, total
	}
}
