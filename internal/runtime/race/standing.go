package race

import (
	"fmt"
	"math"
	"time"

	"github.com/coarsen/coarsen/transform"
)

// Standing says what runs at a site, and why.
type Standing struct {
	Config   transform.Config
	Speedup  float64       // as measured; 1 for the original
	Settled  bool          // no variant that was entered awaits trials, though each is looked at again now and then
	Reason   string        // a clause that says why the original runs; empty if it does not
	Original time.Duration // the typical time of an original launch, or 0 if that is unknown
	Results  []Result      // in the order of entry
}

// Result is what the trials of one variant gave. A withdrawn variant has none.
type Result struct {
	Config  transform.Config
	Speedup float64 // over the original
	Trials  int     // timed launches
}

// Standing returns the state of the race.
func (r *Race) Standing() Standing {
	base := r.Original.verdict().gain
	s := Standing{Config: r.Leader, Speedup: math.Exp(-base), Original: duration(r.original())}
	for _, a := range r.Variants {
		if !a.Withdrawn && (len(a.Trials) > 0 || a.Config == r.Leader) {
			s.Results = append(s.Results, Result{a.Config, math.Exp(a.verdict().gain - base), a.Timed})
		}
	}
	awaited := len(r.Variants) == 0 && r.Want().Shortlist > 0
	s.Settled = len(r.Times) > 0 && len(r.contenders()) == 0 && !awaited
	if r.Leader == transform.Original {
		s.Reason = r.reason(s)
	}
	// The gain of an early start is that of the spans, with all else that they hold.
	s.Settled = s.Settled && len(r.Chain.field()) == 0
	if winner := r.Chain.winner(); winner != nil {
		gain, _ := winner.verdict()
		s.Config, s.Speedup, s.Reason = winner.Config, s.Speedup*math.Exp(gain), ""
		s.Results = append(s.Results, Result{s.Config, s.Speedup, len(winner.Gains)})
	}
	return s
}

func (r *Race) reason(s Standing) string {
	var best Result
	for _, result := range s.Results {
		if result.Speedup > best.Speedup {
			best = result
		}
	}
	switch {
	case r.tooShort():
		return "its launches are too short to time"
	case !s.Settled:
		return "it is still being timed"
	case len(r.Variants) == 0:
		return "it has taken too little time to be worth a variant"
	case len(r.rivals()) == 0:
		return "none of its variants could be used"
	case len(s.Results) == 0:
		return "its launches differ too much to be compared"
	case best.Speedup > 1:
		return fmt.Sprintf("no variant was clearly faster: the best, %s, gave %.2fx", best.Config, best.Speedup)
	}
	return fmt.Sprintf("no variant was faster: the best, %s, gave %.2fx", best.Config, best.Speedup)
}
