// Package sass outlines the machine code that ptxas wrote for a kernel. NVIDIA does not document the encoding, so the
// outline only informs predictions, and WaitsFirst refuses whatever it does not know.
package sass

import (
	"slices"
	"strings"
)

// Code outlines the likely way through a kernel. A variant has its fastest version first, and that is the one described.
type Code struct {
	// Straight is what lies outside loops, and Loop one trip of the hot loop, if there is any.
	Straight Stretch `json:"straight" parquet:"straight"`
	Loop     Stretch `json:"loop,omitzero" parquet:"loop"`
}

// Stretch counts what one warp does in some code.
type Stretch struct {
	Instructions int32 `json:"instructions,omitempty" parquet:"instructions,dict"`
	// Arithmetic is on floats. Loads and stores are global, and local accesses are mostly spills.
	Arithmetic  int32 `json:"arithmetic,omitempty" parquet:"arithmetic,dict"`
	Loads       int32 `json:"loads,omitempty" parquet:"loads,dict"`
	LoadedBytes int32 `json:"loaded_bytes,omitempty" parquet:"loaded_bytes,dict"`
	Stores      int32 `json:"stores,omitempty" parquet:"stores,dict"`
	StoredBytes int32 `json:"stored_bytes,omitempty" parquet:"stored_bytes,dict"`
	Shared      int32 `json:"shared,omitempty" parquet:"shared,dict"`
	Local       int32 `json:"local,omitempty" parquet:"local,dict"`
	// Waits is how often it waits for global loads, and Cycles the time that it takes alone apart from those waits.
	Waits  int32 `json:"waits,omitempty" parquet:"waits,dict"`
	Cycles int32 `json:"cycles,omitempty" parquet:"cycles,dict"`
}

// Read outlines some entries of a cubin. It leaves out those that are not there, and all for a GPU before sm_70.
func Read(image []byte, entries ...string) map[string]Code {
	outlines := map[string]Code{}
	cubin, err := Open(image)
	if err != nil || Architecture(cubin, image) < FirstWide {
		return outlines
	}
	for _, section := range cubin.Sections {
		if entry, isText := strings.CutPrefix(section.Name, ".text."); isText && slices.Contains(entries, entry) {
			if text, err := section.Data(); err == nil && len(text) >= InstructionBytes {
				outlines[entry] = outlineOf(decode(text, Architecture(cubin, image)))
			}
		}
	}
	return outlines
}

func outlineOf(code []instruction) Code {
	path := fallThrough(code, 0, len(code)-1)
	loops := loopsIn(code[:path[len(path)-1]+1])
	outline := Code{Straight: count(code, 1, slices.DeleteFunc(path, func(at int) bool {
		return slices.ContainsFunc(loops, func(l loop) bool { return l.first <= at && at <= l.last })
	}))}
	if len(loops) > 0 {
		hot := hottest(loops)
		// A trip's first instructions may wait for what the one before has asked for.
		outline.Loop = count(code, 2, fallThrough(code, hot.first, hot.last))
	}
	return outline
}

// fallThrough lists the places from first to last that a warp comes to if it takes no branch but those that it must.
func fallThrough(code []instruction, first, last int) (path []int) {
	for at := first; at <= last; at++ {
		path = append(path, at)
		switch in := code[at]; {
		case in.always && in.kind == exit:
			return path
		case in.always && in.kind == branch && in.target > at && in.target <= last:
			at = in.target - 1
		}
	}
	return path
}

// loop runs from a branch's target to the branch. depth counts the loops around it.
type loop struct{ first, last, depth int }

func (l loop) size() int { return l.last - l.first + 1 }

func loopsIn(code []instruction) (loops []loop) {
	for at, in := range code {
		if in.kind != branch || in.target >= at || in.target < 0 {
			continue
		}
		loops = slices.DeleteFunc(loops, func(l loop) bool { return l.first == in.target })
		for i := range loops {
			if loops[i].first > in.target {
				loops[i].depth++
			}
		}
		loops = append(loops, loop{first: in.target, last: at})
	}
	return loops
}

// hottest takes a loop to make eight trips. An unrolled loop comes before its remainder, and a fast version before the
// one that it falls back on, so it returns the first that is nearly the heaviest.
func hottest(loops []loop) loop {
	weight := func(l loop) int { return l.size() << (3 * min(l.depth, 8)) }
	heaviest := slices.MaxFunc(loops, func(a, b loop) int { return weight(a) - weight(b) })
	return loops[slices.IndexFunc(loops, func(l loop) bool { return 2*weight(l) >= weight(heaviest) })]
}

// latency is the cycles of a result that holds a scoreboard and is not from global memory.
const latency = 24

// count runs a path some times over, and counts the last.
func count(code []instruction, times int, path []int) (s Stretch) {
	// now is the clock, and ready has the time at which each scoreboard is free.
	type moment struct{ waits, cycles int32 }
	var now, start moment
	var ready [scoreboards]moment
	for range times {
		s, start = Stretch{Instructions: int32(len(path))}, now
		for _, at := range path {
			in := code[at]
			for board, free := range ready {
				if in.awaits>>board&1 != 0 {
					now = moment{max(now.waits, free.waits), max(now.cycles, free.cycles)}
				}
			}
			if in.holds < scoreboards && in.kind == globalLoad {
				ready[in.holds].waits = now.waits + 1
			} else if in.holds < scoreboards {
				ready[in.holds].cycles = now.cycles + latency
			}
			now.cycles += max(in.stall, 1)
			s.add(in)
		}
	}
	s.Waits, s.Cycles = now.waits-start.waits, now.cycles-start.cycles
	return s
}

func (s *Stretch) add(in instruction) {
	switch in.kind {
	case arithmetic:
		s.Arithmetic++
	case globalLoad:
		s.Loads, s.LoadedBytes = s.Loads+1, s.LoadedBytes+in.bytes
	case globalStore:
		s.Stores, s.StoredBytes = s.Stores+1, s.StoredBytes+in.bytes
	case sharedAccess:
		s.Shared++
	case localAccess:
		s.Local++
	case branch, exit, other:
	}
}
