package race

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coarsen/coarsen/transform"
)

const (
	maxSteps   = 32
	firstSteps = 10 // of the original, which tell its time and how its work varies
	watchSteps = 4  // of a leader with no rival
	probeSteps = 9  // of the leader in a row, in which a period shows
	leastRoom  = 7  // launches that hold a trial and the leader's timings around it
	perLook    = 3  // variants that one look takes up again
)

// Order tells the run-time to run Rest untimed for Pause launches, then to time each of Steps on a launch,
// and then to run Rest until the next order.
type Order struct {
	Rest  transform.Config
	Pause uint64
	Steps []transform.Config // at most 32
	Span  uint64             // if not 0, each step is so many launches, which are timed as one
}

// Next returns the order that is to hold from the launch last recorded. It changes nothing.
func (r *Race) Next() Order {
	if len(r.Times) == 0 {
		return Order{Rest: r.Leader, Steps: r.leading(firstSteps)}
	}
	if r.isChaining() {
		return r.spans(r.Chain.field())
	}
	field, pause := r.field()
	steps := r.interleaved(field)
	if r.byEcho() {
		steps = r.echoing(field)
	}
	if !r.free() {
		pause = max(pause, r.saving(steps))
	}
	// Steps that a short run would cut off wait for the start of the next.
	if left := r.left(); r.Length <= maxSteps && (pause > 0 || r.Launches > 0 && left < leastRoom) {
		pause = max(pause, left)
	}
	return Order{Rest: r.running(), Pause: pause, Steps: steps}
}

// field returns the rivals to time next, and the launches to wait before that.
func (r *Race) field() (field []*arm, pause uint64) {
	contenders := r.contenders()
	if len(contenders) == 0 {
		return r.secondLook(), r.untilLook()
	}
	risks, wait := r.risks()
	for _, a := range contenders {
		if a.Timed > 0 || risks > 0 {
			field = append(field, a)
		}
		if a.Timed == 0 {
			risks--
		}
	}
	if len(field) == 0 {
		return contenders[:1], wait
	}
	return field, 0
}

// contenders returns the rivals that deserve trials now: likely winners, then the untried, then the close calls.
func (r *Race) contenders() []*arm {
	promise := func(a *arm) float64 {
		if len(a.Trials) == 0 {
			return 2 * leastGain
		}
		if a.Config != transform.Original {
			return a.verdict().gain
		}
		if r.Runs >= openingRuns && a.Tries < confirming {
			return math.Inf(1) // no other check of the leader will come soon
		}
		return leastGain
	}
	list := slices.DeleteFunc(r.rivals(), func(a *arm) bool { return !r.contends(a) })
	slices.SortStableFunc(list, func(a, b *arm) int { return cmp.Compare(promise(b), promise(a)) })
	return list
}

// secondLook returns the rivals to time again once all have lost: the original, and the variants timed least.
func (r *Race) secondLook() []*arm {
	if r.tooShort() && r.Leader == transform.Original {
		return nil
	}
	list := r.rivals()
	variants := list
	if r.Leader != transform.Original {
		variants = list[1:]
	}
	slices.SortStableFunc(variants, func(a, b *arm) int { return cmp.Compare(a.Timed, b.Timed) })
	return list[:len(list)-max(len(variants)-perLook, 0)]
}

// left returns the launches still to come if this run is like the last, and 0 if it has proved longer.
func (r *Race) left() uint64 { return r.Length - min(r.Length, r.Launches) }

// byEcho reports whether this run's first launches are best set against those of earlier runs:
// runs are too short for anything else, or neighbouring launches differ more than runs are known to.
func (r *Race) byEcho() bool {
	_, near := r.Gauge.steadiest(r.Length)
	return r.Launches == 0 && r.Length > 0 && (r.Length < leastRoom || near > 3*noise(r.Gauge.EchoMisses) && near > unsteady)
}

// echoing returns steps that give the rivals the launches whose work is known, and the leader the others.
func (r *Race) echoing(field []*arm) []transform.Config {
	room := int(min(r.Length, maxSteps))
	var steps []transform.Config
	for len(steps) < room && len(field) > 0 {
		visit := r.visit(field[0], false)
		if room == 1 { // the leader's echo is as cold
			visit = visit[:1]
		}
		if last := len(steps) + len(visit) - 1; last < room && r.Gauge.echoed(uint64(last)) {
			steps, field = append(steps, visit...), field[1:]
		} else {
			steps = append(steps, r.Leader)
		}
	}
	if len(steps) == 0 {
		return r.leading(watchSteps)
	}
	return steps
}

// interleaved returns steps that put each rival between timings of the leader.
func (r *Race) interleaved(field []*arm) []transform.Config {
	if len(field) == 0 {
		return r.leading(watchSteps)
	}
	room := maxSteps
	if left := r.left(); left >= leastRoom {
		room = int(min(left, maxSteps))
	}
	steps := r.leading(1)
	if y, noise := r.Gauge.steadiest(uint64(room)); noise > unsteady && room == maxSteps {
		steps = r.leading(probeSteps)
	} else if y.period > 1 {
		steps = r.leading(2*int(y.period) + 1)
	}
	// Where there is room, gaps of chance length keep a rival from always meeting one phase of periodic work.
	chance := rand.New(rand.NewPCG(uint64(r.Timed), uint64(r.Runs)))
	for _, a := range field {
		visit := append(r.visit(a, len(a.Trials) > 0 && r.contends(a)), r.Leader)
		if room > 2*leastRoom {
			visit = append(r.leading(chance.IntN(3)/2), visit...)
		}
		if len(steps)+len(visit) <= room {
			steps = append(steps, visit...)
		}
	}
	if r.Launches == 0 && len(steps) < min(room, leastRoom) {
		steps = append(steps, r.Leader) // the first is cold, and no reference
	}
	return steps
}

// visit returns the steps for one trial of an arm, or for two, after one to warm it up if that is needed.
func (r *Race) visit(a *arm, twice bool) []transform.Config {
	n := 1
	if twice {
		n++
	}
	if !a.Warm && r.coldMatters() {
		n++
	}
	return slices.Repeat([]transform.Config{a.Config}, n)
}

func (r *Race) leading(n int) []transform.Config {
	return slices.Repeat([]transform.Config{r.Leader}, n)
}
