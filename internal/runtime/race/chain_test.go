package race

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/coarsen/coarsen/transform"
)

// chainRace runs a site of 3 µs launches, whose early rival takes some part of the time. The work shrinks all the while.
func chainRace(seed uint64, cost, noise float64, spansFail bool) (r *Race, orders int) {
	r, chance, launches := &Race{}, rand.New(rand.NewPCG(seed, 1)), uint64(0)
	r.Begin()
	for range 60 {
		if due, _ := r.WantsChain(); due {
			r.EnterChain([]transform.Config{transform.Original.WithEarly(true)})
		}
		order := r.Next()
		launches += order.Pause
		var samples []Sample
		for _, config := range order.Steps {
			launches += max(order.Span, 1)
			microseconds := 3 * float64(max(order.Span, 1)) * math.Exp(noise*chance.NormFloat64()-float64(launches)/1e6)
			if config.Early {
				microseconds *= cost
			}
			if order.Span == 0 || !spansFail {
				samples = append(samples, Sample{config, launches - 1, 8, time.Duration(1e3 * (microseconds + eventCost)), order.Span})
			}
		}
		if r.Record(launches, samples); order.Span > 0 && launches < chainLook {
			orders++
		}
	}
	return r, orders
}

func TestAnEarlyStartRunsOnlyIfItsSpansGain(t *testing.T) {
	for _, c := range []struct {
		cost, noise float64
		least, most int
	}{{0.8, 0.02, 100, 100}, {0.85, 0.1, 95, 100}, {1, 0.02, 0, 2}, {1, 0.1, 0, 4}, {1.1, 0.1, 0, 0}} {
		wins := 0
		for seed := range uint64(100) {
			r, orders := chainRace(seed, c.cost, c.noise, false)
			if s := r.Standing(); s.Config.Early && r.Next().Rest == s.Config {
				wins++
			}
			if orders == 0 || orders > 5 {
				t.Errorf("%+v took %d orders", c, orders)
			}
		}
		if wins < c.least || wins > c.most {
			t.Errorf("%+v won %d times in 100", c, wins)
		}
	}
}

func TestSpansThatKeepFailingAreGivenUp(t *testing.T) {
	if r, orders := chainRace(1, 0.5, 0, true); orders != mostOrders || r.Standing().Config.Early {
		t.Errorf("after %d orders it runs %v", orders, r.Standing().Config)
	}
}
