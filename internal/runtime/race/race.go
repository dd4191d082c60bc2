// Package race decides from a program's own launches which config of one site is fastest. A site is a kernel, a
// launch class and a GPU. The package has no I/O, clock or goroutines. docs/trials.md describes the method.
//
// One config leads, at first the original, and runs whenever nothing else is being timed. The others are its rivals.
// A timing of a rival, set against timings of the leader on like work, is a trial.
package race

import (
	"math"
	"slices"
	"time"

	"github.com/coarsen/coarsen/transform"
)

// Times are in microseconds.
const (
	eventCost = 2.0    // what two events add to a timing, at least
	coldCost  = 30.0   // what a config's first launch in a process may add
	coldBelow = 1000.0 // in shorter launches that addition would decide a trial
)

const (
	maxVariants = 15
	keptTimes   = 15
)

// Race is what is known of one site. The zero value is a new race. It round-trips through encoding/json in a bounded
// size, but the form may change with any version. It is not safe for concurrent use.
type Race struct{ state }

type state struct {
	Original arm
	Variants []arm // in order of promise
	Leader   transform.Config
	Times    []float64 // the leader's latest
	Gauge    gauge

	Runs     int
	Launches uint64  // in this run
	Length   uint64  // launches in the run before
	Risked   int     // variants that were timed for the first time in this run
	Timed    int     // launches, in all runs
	Total    float64 // estimated time of all launches

	Credit float64 // time that trials may lose, in launches of the leader
	Looks  int     // orders since the last news, which set the wait for the next
	Idle   uint64  // launches since the last of them

	Chain chain
}

// arm is a config in the race.
type arm struct {
	Config    transform.Config
	Withdrawn bool
	Warm      bool    // it was timed in this run
	Timed     int     // launches, in all runs
	Tries     int     // of those, the ones against the present leader
	Trials    []trial // the latest, against the present leader
}

// Sample is the timing of one step of an order.
type Sample struct {
	Config transform.Config
	Launch uint64 // the ordinal of the launch in this run, from 0
	Blocks uint64 // of the original's grid
	Time   time.Duration
	Span   uint64 // if not 0, the time is of so many launches, of which this is the last
}

// Begin tells the race that a new run of the program uses it, whose launches count from 0.
func (r *Race) Begin() {
	r.Runs++
	if r.Launches > 0 {
		r.Length = r.Launches
	}
	r.Launches, r.Risked = 0, 0
	for _, a := range r.arms() {
		a.Warm = false
	}
	r.Gauge.forget(r.Runs)
}

// Enter adds a config whose variant can be run. Those entered first are tried first.
// It does nothing if the config is known, or if 15 variants are.
func (r *Race) Enter(c transform.Config) {
	if !r.Knows(c) && len(r.Variants) < maxVariants {
		r.Variants = append(r.Variants, arm{Config: c})
	}
}

// Withdraw bars a variant for good, whether or not it was entered. The original cannot be withdrawn.
func (r *Race) Withdraw(c transform.Config) {
	if c.Early {
		r.Chain.Rivals = slices.DeleteFunc(r.Chain.Rivals, func(rival chained) bool { return rival.Config == c })
		return
	}
	r.Enter(c)
	a := r.arm(c)
	if a == nil || c == transform.Original {
		return
	}
	a.Withdrawn = true
	if c == r.Leader {
		r.promote(&r.Original)
	}
}

// Knows reports whether c was entered or withdrawn, or is the original.
func (r *Race) Knows(c transform.Config) bool { return r.arm(c) != nil }

// Record takes the number of launches so far in this run, and the timings of one order, in launch order.
func (r *Race) Record(launches uint64, samples []Sample) {
	passed := launches - min(launches, r.Launches)
	r.Launches += passed
	r.Idle += passed
	if spans := slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return s.Span == 0 || s.Time <= 0 }); len(spans) > 0 || len(samples) == 0 && r.isChaining() {
		r.Chain.record(r.Leader, spans)
	} else {
		r.Chain.Idle += passed
	}
	r.Credit += regret * float64(passed)

	free, settled := r.free(), len(r.contenders()) == 0
	own, others := r.sortOut(samples)
	r.noteTimes(own)
	r.Total += float64(passed) * r.typical()
	r.Gauge.calibrate(own)
	r.try(others, own)
	if !free {
		r.Credit -= r.costOf(own) + r.costOf(others)
	}
	r.Timed += len(own) + len(others)
	if len(others) > 0 || len(own) > 0 && len(r.rivals()) == 0 {
		r.Idle = 0
		if settled {
			r.Looks++
		}
	}
	r.decide()
}

// sortOut counts the samples, and returns the leader's timings and its rivals'.
func (r *Race) sortOut(samples []Sample) (own, others []timing) {
	for _, s := range samples {
		a := r.arm(s.Config)
		if a == nil || a.Withdrawn || s.Time <= 0 || s.Span > 0 {
			continue
		}
		t := timing{
			Run: r.Runs, Launch: s.Launch, Blocks: max(s.Blocks, 1),
			Log: math.Log(max(float64(s.Time)/float64(time.Microsecond)-eventCost, 1)),
			arm: a, cold: !a.Warm,
		}
		if s.Config == r.Leader {
			// The leader also runs untimed, so it is warm unless rivals had all the launches before.
			t.cold = t.cold && s.Launch == uint64(len(others))
			own = append(own, t)
		} else {
			others = append(others, t)
			a.Tries++
			if a.Timed == 0 {
				r.Risked++
			}
		}
		a.Warm = true
		a.Timed++
	}
	return own, others
}

// noteTimes keeps the leader's times. A cold one counts only where a run has no other.
func (r *Race) noteTimes(own []timing) {
	for _, t := range own {
		if !t.cold || len(own) == 1 {
			r.Times = keep(r.Times, math.Exp(t.Log), keptTimes)
		}
	}
}

// typical returns the time of a launch of the leader, or 0 if there was none.
func (r *Race) typical() float64 { return median(r.Times) }

func (r *Race) arms() []*arm {
	all := []*arm{&r.Original}
	for i := range r.Variants {
		all = append(all, &r.Variants[i])
	}
	return all
}

func (r *Race) arm(c transform.Config) *arm {
	for _, a := range r.arms() {
		if a.Config == c {
			return a
		}
	}
	return nil
}

// rivals returns the arms that could take the lead.
func (r *Race) rivals() []*arm {
	return slices.DeleteFunc(r.arms(), func(a *arm) bool { return a.Withdrawn || a.Config == r.Leader })
}

// keep appends x to list, and drops the oldest beyond n.
func keep[T any](list []T, x T, n int) []T {
	list = append(list, x)
	return list[max(len(list)-n, 0):]
}

// median returns the lower median, as outliers lie above, or 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}

func duration(microseconds float64) time.Duration {
	return time.Duration(microseconds * float64(time.Microsecond))
}
