package race

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// config returns the i-th of a row of configs, in which each is a neighbour of the next.
func config(i int) transform.Config {
	one := kernels.Dim3{1, 1, 1}
	return transform.Config{Factor: kernels.Dim3{uint32(i + 2), 1, 1}, Stride: one, Blocks: one, Pack: 1}
}

// work scripts a launch: its time over the program's usual time, and its blocks.
type work func(s *simulator, launch int) (scale float64, blocks uint64)

func steady(*simulator, int) (float64, uint64) { return 1, 1000 }

// program scripts a site. None of its times was measured.
type program struct {
	launches  int       // in each run
	time      float64   // of the original, in microseconds
	syncEvery int       // launches between the host's waits for the GPU; 0 for none
	host      float64   // the host's own time before each launch
	work      work      // steady if nil
	speedups  []float64 // of config(i)
	shortlist []int     // every config in turn if nil
	outliers  float64   // their share of timings
}

// simulator stands in for the run-time, the helper and the GPU.
type simulator struct {
	program
	t      *testing.T
	race   *Race
	chance *rand.Rand
	seed   uint64
	runs   int
	built  map[transform.Config]float64 // when each variant that is being built will be ready
	timed  map[transform.Config]int
	watch  func(timed int) // called after each report, with the launches timed in this run
}

// outcome sums up a run.
type outcome struct {
	original, kernels float64 // its time without coarsen and with it, less events
	events            float64
	timed             int
	ran               map[transform.Config]int
}

func (o outcome) speedup() float64 { return o.original / o.kernels }

const (
	queueDepth = 300     // launches that a host that does not wait gets ahead of the GPU
	buildTime  = 200_000 // microseconds for each variant
)

func simulate(t *testing.T, p program, seed uint64) *simulator {
	if p.work == nil {
		p.work = steady
	}
	if p.shortlist == nil {
		for i := range p.speedups {
			p.shortlist = append(p.shortlist, i)
		}
	}
	return &simulator{
		program: p, t: t, race: new(Race), chance: rand.New(rand.NewPCG(seed, 1)), seed: seed,
		built: map[transform.Config]float64{}, timed: map[transform.Config]int{},
	}
}

func (s *simulator) speedup(c transform.Config) float64 {
	if c == transform.Original {
		return 1
	}
	return s.speedups[c.Factor[0]-2]
}

// build starts on the variants that the race wants, one after another.
func (s *simulator) build(now float64) {
	w := s.race.Want()
	wanted := slices.Clone(s.shortlist[:min(w.Shortlist, len(s.shortlist))])
	var near []int
	for _, d := range []int{1, -1, 2, -2} {
		if i := int(w.Around.Factor[0]) - 2 + d; i >= 0 && i < len(s.speedups) {
			near = append(near, i)
		}
	}
	for _, i := range append(wanted, near[:min(w.Neighbours, len(near))]...) {
		if _, started := s.built[config(i)]; !started && !s.race.Knows(config(i)) {
			for _, ready := range s.built {
				now = max(now, ready)
			}
			s.built[config(i)] = now + buildTime
		}
	}
}

// enter enters the variants that are ready, and reports whether there were any.
func (s *simulator) enter(now float64) (entered bool) {
	for len(s.built) > 0 {
		first, soonest := transform.Original, math.Inf(1)
		for c, ready := range s.built {
			if ready < soonest {
				first, soonest = c, ready
			}
		}
		if soonest > now {
			break
		}
		delete(s.built, first)
		s.race.Enter(first)
		entered = true
	}
	return entered
}

func (s *simulator) next() Order {
	o := s.race.Next()
	if len(o.Steps) == 0 || len(o.Steps) > 32 {
		s.t.Fatalf("an order has %d steps", len(o.Steps))
	}
	return o
}

// timing returns what two events would give for a launch.
func (s *simulator) timing(microseconds float64, cold bool) time.Duration {
	microseconds *= math.Exp(0.023 * s.chance.NormFloat64()) // eight in ten within 3%
	if s.chance.Float64() < s.outliers {
		microseconds *= 1.2 + 2*s.chance.Float64()
	}
	if cold {
		microseconds += 10 + 20*s.chance.Float64()
	}
	return duration(microseconds + 2 + s.chance.Float64())
}

// run runs the program once, with the race read from JSON as it would be from the cache.
func (s *simulator) run() outcome {
	stored, err := json.Marshal(s.race)
	s.race = new(Race)
	if err != nil || json.Unmarshal(stored, s.race) != nil {
		s.t.Fatalf("the race does not round-trip: %v", err)
	}
	s.runs++
	s.race.Begin()
	clock := math.Exp(0.01 * s.chance.NormFloat64())
	out := outcome{ran: map[transform.Config]int{}}
	order := s.next()
	var samples []Sample
	for launch := range s.launches {
		c, timed := order.Rest, order.Pause == 0 && len(order.Steps) > 0
		if timed {
			c, order.Steps = order.Steps[0], order.Steps[1:]
		} else if order.Pause > 0 {
			order.Pause--
		}
		scale, blocks := s.work(s, launch)
		original := s.time * scale * clock
		out.original += original
		out.kernels += original / s.speedup(c)
		if timed {
			samples = append(samples, Sample{c, uint64(launch), blocks, s.timing(original/s.speedup(c), out.ran[c] == 0), 0})
			out.events += 2.5
			out.timed++
			s.timed[c]++
		}
		out.ran[c]++

		now := out.kernels + s.host*float64(launch+1)
		entered := s.enter(now)
		readable := len(samples) > 0 && (s.syncEvery > 0 && (launch+1)%s.syncEvery == 0 ||
			launch >= int(samples[len(samples)-1].Launch)+queueDepth)
		if len(order.Steps) == 0 && readable {
			s.race.Record(uint64(launch+1), samples)
			if s.watch != nil {
				s.watch(out.timed)
			}
			s.build(now)
			order, samples = s.next(), nil
		} else if entered && order.Pause > 0 {
			order = s.next()
		}
	}
	s.race.Record(uint64(s.launches), samples)
	s.build(0)
	s.enter(math.MaxFloat64)
	return out
}

// runUntil runs the program until it has run n times, and returns the last outcome.
func (s *simulator) runUntil(n int) (last outcome) {
	for s.runs < n {
		last = s.run()
	}
	return last
}

// fixed returns a number from 0 to 1 that depends on the seed and n alone.
func (s *simulator) fixed(n int) float64 {
	return rand.New(rand.NewPCG(s.seed*7919+13, uint64(n)*2654435761+1)).Float64()
}

// works are the ways in which launches of one class differ.
var works = []struct {
	name string
	work work
}{
	{"steady", steady},
	{"shrinking", func(s *simulator, i int) (float64, uint64) {
		side := 1 - 0.6*float64(i)/float64(s.launches)
		return side * side, 1000
	}},
	{"period 2", func(_ *simulator, i int) (float64, uint64) { return []float64{1.5, 0.5}[i%2], 1000 }},
	{"period 3", func(_ *simulator, i int) (float64, uint64) { return []float64{1, 1.6, 0.4}[i%3], 1000 }},
	{"grids that fill the GPU", func(s *simulator, i int) (float64, uint64) {
		blocks := 1024 + uint64(1023*s.fixed(i))
		return float64(blocks) / 1500, blocks
	}},
	{"grids that do not", func(s *simulator, i int) (float64, uint64) { return 1, 16 + uint64(16*s.fixed(i)) }},
	{"frontier", func(s *simulator, i int) (float64, uint64) { return math.Exp(2*s.fixed(i) - 1), 1000 }},
	{"other input each run", func(s *simulator, _ int) (float64, uint64) { return math.Exp(s.fixed(s.runs) - 0.5), 1000 }},
	{"chance", func(s *simulator, _ int) (float64, uint64) { return math.Exp(s.chance.Float64() - 0.5), 1000 }},
}
