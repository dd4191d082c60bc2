package race

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/transform"
)

// A gain is the log of a speedup over the leader.
const (
	leastGain  = 0.02 // that is worth a switch; it must also come to a microsecond
	keptTrials = 32
	maxTries   = 16 // after which a rival that is too close to call is left; a likely winner has three times as many
	confirming = 3  // launches of the original that check a new leader
)

// trial is one timing of a rival, set against the leader.
type trial struct {
	Gain, Err float64
	Order     int  // the same for trials of one order, which may share their references
	Echo      bool // the same launch of earlier runs was the reference
}

func (t trial) admits(gain float64) bool { return math.Abs(t.Gain-gain) <= 4*t.Err }

// verdict is what an arm's trials say together.
type verdict struct {
	gain, err float64
	trials    []trial // those that are not outliers
}

// try turns the rivals' timings into trials.
func (r *Race) try(others, own []timing) {
	for i, t := range others {
		ref, ok := r.Gauge.reference(t, own)
		if !ok || t.cold && t.Launch > 0 && r.coldMatters() {
			continue
		}
		if t.Launch == 0 { // both are cold, but not equally
			ref.err = math.Hypot(ref.err, coldCost/4/math.Exp(ref.log))
		}
		if i > 0 && others[i-1].arm == t.arm && others[i-1].cold && t.Log-max(others[i-1].Log, ref.log) > 4*ref.err {
			continue // an outlier: far slower than even its cold launch
		}
		t.arm.Trials = keep(t.arm.Trials, trial{ref.log - t.Log, ref.err, r.Timed, ref.echo}, keptTrials)
	}
}

func (r *Race) coldMatters() bool { return r.typical() < coldBelow }

// verdict averages the largest group of trials that agree, and of equal groups the fastest, as outliers are slow.
// If over a third lie outside it, they are no outliers but part of the work, and all count. So do echoes, where a whole
// run may have had other work.
func (a *arm) verdict() verdict {
	if len(a.Trials) == 0 {
		return verdict{err: math.Inf(1)}
	}
	var centre float64
	most := 0
	for _, c := range a.Trials {
		n := 0
		for _, t := range a.Trials {
			if t.admits(c.Gain) {
				n++
			}
		}
		if n > most || n == most && c.Gain > centre {
			centre, most = c.Gain, n
		}
	}
	mixed := 3*most < 2*len(a.Trials) && (len(a.Trials) > 2 || a.Trials[1].Echo)
	var v verdict
	var weight, scatter float64
	for _, t := range a.Trials {
		if mixed || t.admits(centre) {
			v.trials = append(v.trials, t)
			v.gain += t.Gain / (t.Err * t.Err)
			weight += 1 / (t.Err * t.Err)
		}
	}
	v.gain /= weight
	for _, t := range v.trials {
		off := (t.Gain - v.gain) / t.Err
		scatter += off * off / float64(max(len(v.trials)-1, 1))
	}
	v.err = math.Sqrt(max(scatter, 1) / weight)
	return v
}

// margin returns the least gain that is worth a switch.
func (r *Race) margin() float64 { return max(leastGain, 1/max(r.typical(), 1)) }

// wins reports whether a verdict is evidence enough for a switch. A launch may just have had less work than its
// neighbours, or they were outliers, so the gain must show in two orders, or where earlier runs tell the work.
func (r *Race) wins(v verdict) bool {
	showing := slices.DeleteFunc(slices.Clone(v.trials), func(t trial) bool { return t.Gain <= t.Err })
	borne := slices.ContainsFunc(showing, func(t trial) bool { return t.Echo || t.Order != showing[0].Order })
	errors := 3 + 4*v.err // a large error is itself ill known
	return borne && v.gain >= r.margin() && v.gain >= errors*v.err-leastGain/2
}

// contends reports whether a rival deserves more trials now.
func (r *Race) contends(a *arm) bool {
	v := a.verdict()
	if n := len(a.Trials); n > 0 {
		if last := a.Trials[n-1]; last.Gain > -leastGain && last.Gain-v.gain > 3*last.Err {
			return true // the work may have changed
		}
	}
	switch {
	case a.Config == transform.Original && a.Tries < confirming:
		return true
	case a.Config == transform.Original && v.gain+5*v.err > leastGain, // the leader may have won by luck
		v.gain-v.err > r.margin():
		return a.Tries < 3*maxTries
	}
	return a.Tries < maxTries && v.gain+1.5*v.err > r.margin()
}

// decide gives the lead to the best rival that wins. The original needs no win: it is enough that it no longer loses.
func (r *Race) decide() {
	var best *arm
	gain := math.Inf(-1)
	for _, a := range r.rivals() {
		v := a.verdict()
		level := a.Config == transform.Original && v.gain > -max(r.margin()/2, 2*v.err)
		if (level || r.wins(v)) && v.gain > gain {
			best, gain = a, v.gain
		}
	}
	if best != nil {
		r.promote(best)
	}
}

// promote makes an arm the leader, and restates against it what was measured against the old one.
func (r *Race) promote(next *arm) {
	lead := next.verdict()
	for _, a := range r.arms() {
		switch v := a.verdict(); {
		case a.Config == r.Leader:
			for _, t := range lead.trials {
				a.Trials = append(a.Trials, trial{Gain: -t.Gain, Err: t.Err, Order: t.Order})
			}
		case a == next || len(lead.trials) == 0:
			a.Trials = nil
		case len(v.trials) > 0:
			a.Trials = []trial{{Gain: v.gain - lead.gain, Err: math.Hypot(v.err, lead.err)}}
		}
		a.Tries = 0
	}
	for i := range r.Times {
		r.Times[i] /= math.Exp(lead.gain)
	}
	// Echoes that were scaled by any other measurement could only confirm it.
	if len(lead.trials) == 0 || slices.ContainsFunc(lead.trials, func(t trial) bool { return !t.Echo }) {
		r.Gauge.Echoes = nil
	}
	for i := range r.Gauge.Echoes {
		r.Gauge.Echoes[i].Log -= lead.gain
	}
	r.Leader, r.Looks, r.Chain = next.Config, 0, chain{}
}
