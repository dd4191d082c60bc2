package cudatest

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// shortLaunches scripts launches that are too short for the race, of which one that starts early takes some part.
func shortLaunches(t *testing.T, cost float64) *machine {
	m := newMachine(t)
	m.behaviour = behaviour{timingOnly: true, time: func(l launch) time.Duration {
		if l.Overlaps != 0 {
			return time.Duration(cost * float64(4*time.Microsecond))
		}
		return 4 * time.Microsecond
	}}
	return m
}

func overlapping(launches []launch) (count int) {
	for _, l := range launches {
		count += int(l.Overlaps)
	}
	return count
}

const manyShort = "repeat 300 " + large + "; sync"

func TestAChainOfShortLaunchesStartsEarly(t *testing.T) {
	m := shortLaunches(t, 0.75)
	p := m.start()
	p.do(readyLibrary + "sync")
	p.until(manyShort, func(all []launch) bool { return overlapping(all[max(0, len(all)-300):]) > 280 })
	o := p.end()
	o.wantErrors()
	if k := o.kernel("accumulate"); !strings.HasSuffix(k.Config, "early") || k.Speedup < 1.2 || k.Speedup > 1.4 {
		t.Errorf("the summary has %+v", k)
	}
	if slices.ContainsFunc(o.launches, func(l launch) bool { return l.Overlaps != 0 && !l.isVariant() }) {
		t.Error("the original, which does not wait, was started early")
	}

	p = m.start("--no-early")
	p.do(readyLibrary + manyShort + "; " + manyShort)
	if o := p.end(); overlapping(o.launches) > 0 {
		t.Errorf("with --no-early, %d launches started early", overlapping(o.launches))
	}
}

func TestAnEarlyStartThatLosesIsDropped(t *testing.T) {
	p := shortLaunches(t, 1.2).start()
	p.do(readyLibrary + "sync")
	p.until(manyShort, func(all []launch) bool { return overlapping(all) > 0 && overlapping(all[max(0, len(all)-2000):]) == 0 })
	if k := p.end().kernel("accumulate"); k.Config != "original" {
		t.Errorf("the summary has %+v", k)
	}
}
