package train

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coarsen/coarsen/model"
)

const (
	resamples  = 2000
	confidence = 0.95
)

// Interval is the lower and upper end of a 95% bootstrap interval over families.
type Interval [2]float64

// Score is how one method did on some of the held-out workloads. In every mean each family weighs the same.
type Score struct {
	Method    Method `json:"method"`
	GPU       string `json:"gpu"`  // or All
	Size      Size   `json:"size"` // or All
	Families  int    `json:"families"`
	Workloads int    `json:"workloads"` // counted once for each GPU

	Speedup       float64 `json:"speedup"`        // geometric mean
	GainCaptured  float64 `json:"gain_captured"`  // the log of Speedup over the log of the oracle's; 0 if the oracle gains nothing
	HarmRate      float64 `json:"harm_rate"`      // share slowed by over 5% and a microsecond, or given a variant that failed
	WorstSlowdown float64 `json:"worst_slowdown"` // the greatest ratio of the chosen time to the original's; at least 1
	KeptOriginal  float64 `json:"kept_original"`  // share left alone

	SpeedupInterval      Interval `json:"speedup_interval"`
	GainCapturedInterval Interval `json:"gain_captured_interval"`
	HarmRateInterval     Interval `json:"harm_rate_interval"`

	// DefaultLead is the default method's speedup over this one's. Its interval draws the same families for both.
	DefaultLead         float64  `json:"default_lead"`
	DefaultLeadInterval Interval `json:"default_lead_interval"`
}

// means are averages over workloads, or over families.
type means struct{ gain, harm, kept float64 }

func meanOf(all []means) means {
	var sum means
	for _, m := range all {
		sum.gain, sum.harm, sum.kept = sum.gain+m.gain, sum.harm+m.harm, sum.kept+m.kept
	}
	n := float64(max(len(all), 1))
	return means{sum.gain / n, sum.harm / n, sum.kept / n}
}

// byFamily gives each family's means, in the order of their names.
func byFamily(results []result) []means {
	workloads := map[string][]means{}
	for _, r := range results {
		m := means{gain: r.outcome().gain}
		if r.outcome().harms {
			m.harm = 1
		}
		if r.picked == model.KeepOriginal {
			m.kept = 1
		}
		workloads[r.workload.Family] = append(workloads[r.workload.Family], m)
	}
	var families []means
	for _, family := range slices.Sorted(maps.Keys(workloads)) {
		families = append(families, meanOf(workloads[family]))
	}
	return families
}

func captured(gain, oracleGain float64) float64 {
	if oracleGain <= 0 {
		return 0
	}
	return gain / oracleGain
}

// score sums up a method's results beside the default method's, and the oracle's, on the same problems.
func score(results, defaults []result) Score {
	oracles := make([]result, len(results))
	s := Score{Workloads: len(results), WorstSlowdown: 1}
	for i, r := range results {
		oracles[i], s.WorstSlowdown = oracle(r.problem), max(s.WorstSlowdown, math.Exp(-r.outcome().gain))
	}
	families := [...][]means{byFamily(results), byFamily(oracles), byFamily(defaults)}
	s.Families = len(families[0])
	// figures gives the speedup, the gain captured, the harm rate and the lead, over some families.
	figures := func(drawn []int) [4]float64 {
		var mean [len(families)]means
		for i := range families {
			mean[i] = meanAt(families[i], drawn)
		}
		return [...]float64{math.Exp(mean[0].gain), captured(mean[0].gain, mean[1].gain), mean[0].harm, math.Exp(mean[2].gain - mean[0].gain)}
	}
	drawn := make([]int, s.Families)
	for i := range drawn {
		drawn[i] = i
	}
	whole := figures(drawn)
	s.Speedup, s.GainCaptured, s.HarmRate, s.DefaultLead, s.KeptOriginal = whole[0], whole[1], whole[2], whole[3], meanOf(families[0]).kept

	// The bootstrap draws families with replacement, the same ones for every method.
	random := rand.New(rand.NewPCG(1, 1))
	var draws [len(whole)][resamples]float64
	for i := range resamples {
		for j := range drawn {
			drawn[j] = random.IntN(len(drawn))
		}
		for j, figure := range figures(drawn) {
			draws[j][i] = figure
		}
	}
	for i, interval := range []*Interval{&s.SpeedupInterval, &s.GainCapturedInterval, &s.HarmRateInterval, &s.DefaultLeadInterval} {
		*interval = middle(draws[i][:])
	}
	return s
}

func meanAt(all []means, drawn []int) means {
	some := make([]means, len(drawn))
	for i, at := range drawn {
		some[i] = all[at]
	}
	return meanOf(some)
}

func middle(values []float64) Interval {
	slices.Sort(values)
	tail := int(float64(len(values)) * (1 - confidence) / 2)
	return Interval{values[tail], values[len(values)-1-tail]}
}
