package race

import (
	"math"
	"slices"
	"time"

	"github.com/coarsen/coarsen/transform"
)

// An early start gains between launches, where events would hide it. So it is tried on spans: runs of a site's launches
// that are timed as one, with all that the program does between them.
const (
	longestChained = 60.0 // microseconds of a launch, beyond which the gap is too small a part
	fewestChained  = 64   // launches in a run
	shortestSpan   = 8
	longestSpan    = 32
	fewestSpans    = 6  // of a rival, before it may win
	keptSpans      = 48 // after which one that is too close to call is left
	mostOrders     = 16 // after which spans that keep failing are given up
	chainLook      = 1 << 17
)

// chain is what is known of starting early, against the present leader.
type chain struct {
	Entered bool
	Rivals  []chained
	Period  float64 // microseconds from one launch of the leader to the next
	Orders  int
	Idle    uint64 // launches since the last of them
}

// chained is an Early config, with its gain in each of its latest spans.
type chained struct {
	Config transform.Config
	Gains  []float64
}

// WantsChain reports whether EnterChain is due. If the launches are too short for the race itself, the model's favourite
// should be entered beside the leader.
func (r *Race) WantsChain() (due, withFavourite bool) {
	due = !r.Chain.Entered && len(r.Times) > 0 && r.typical() < longestChained && max(r.Length, r.Launches) >= fewestChained && len(r.contenders()) == 0
	return due, r.tooShort()
}

// EnterChain adds the Early configs whose variants can be run, which may be none.
func (r *Race) EnterChain(configs []transform.Config) {
	r.Chain = chain{Entered: true}
	for _, c := range configs {
		r.Chain.Rivals = append(r.Chain.Rivals, chained{Config: c})
	}
}

// ForgetChain leaves the race as if nothing had been started early.
func (r *Race) ForgetChain() { r.Chain = chain{} }

// verdict returns the median gain, and its error.
func (c chained) verdict() (gain, err float64) {
	if len(c.Gains) == 0 {
		return 0, math.Inf(1)
	}
	gain = median(c.Gains)
	misses := make([]float64, len(c.Gains))
	for i, g := range c.Gains {
		misses[i] = math.Abs(g - gain)
	}
	// A median errs a quarter more than a mean, and neighbouring spans share a reference.
	const perMean = 1.5
	return gain, perMean * noise(misses) / math.Sqrt(float64(len(misses)))
}

// margin is the least gain that is worth a switch. A site may be only a part of what its spans hold.
func (c chain) margin() float64 { return min(max(0.3/max(c.Period, 1), 0.005), leastGain) }

func (c chain) wins(rival chained) bool {
	gain, err := rival.verdict()
	return len(rival.Gains) >= fewestSpans && gain >= c.margin() && gain > 3*err
}

// winner returns the best rival that wins, or nil.
func (c chain) winner() (best *chained) {
	most := 0.0
	for i, rival := range c.Rivals {
		if gain, _ := rival.verdict(); c.wins(rival) && gain > most {
			best, most = &c.Rivals[i], gain
		}
	}
	return best
}

// field returns the rivals to time now.
func (c chain) field() (configs []transform.Config) {
	for _, rival := range c.Rivals {
		gain, err := rival.verdict()
		open := c.Orders < mostOrders && len(rival.Gains) < keptSpans && !c.wins(rival) && (len(rival.Gains) < 3 || gain+3*err > c.margin())
		if open || c.Idle >= chainLook && gain > -unsteady {
			configs = append(configs, rival.Config)
		}
	}
	return configs
}

// isChaining reports whether the next order is of spans. The race itself comes first.
func (r *Race) isChaining() bool { return len(r.Chain.field()) > 0 && len(r.contenders()) == 0 }

// running returns the config that runs whenever nothing is being timed.
func (r *Race) running() transform.Config {
	if winner := r.Chain.winner(); winner != nil {
		return winner.Config
	}
	return r.Leader
}

// spans returns an order that puts each span of a rival between two of the leader.
func (r *Race) spans(field []transform.Config) Order {
	order := Order{Rest: r.running(), Steps: r.leading(1), Span: min(max(max(r.Length, r.Launches)/maxSteps, shortestSpan), longestSpan)}
	for turn := 0; turn < 2*fewestSpans && len(order.Steps)+2 <= maxSteps; turn++ {
		order.Steps = append(order.Steps, field[turn%len(field)], r.Leader)
	}
	return order
}

// record takes the spans of one order.
func (c *chain) record(leader transform.Config, spans []Sample) {
	period := func(s Sample) float64 { return float64(s.Time) / float64(time.Microsecond) / float64(s.Span) }
	for i := 1; i+1 < len(spans); i++ {
		before, own, after := spans[i-1], spans[i], spans[i+1]
		at := slices.IndexFunc(c.Rivals, func(rival chained) bool { return rival.Config == own.Config })
		if at >= 0 && before.Config == leader && after.Config == leader {
			c.Period = math.Sqrt(period(before) * period(after))
			c.Rivals[at].Gains = keep(c.Rivals[at].Gains, math.Log(c.Period/period(own)), keptSpans)
		}
	}
	c.Orders, c.Idle = c.Orders+1, 0
}
