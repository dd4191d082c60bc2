package train

import (
	"cmp"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// harmBeyond is the ratio of times past which a variant harms, if it also loses more than a tie.
const harmBeyond = 1.05

// outcome is what running a config comes to. The zero value is the original's.
type outcome struct {
	gain   float64 // log speedup; 0 in a tie
	harms  bool
	failed bool // the variant did not run, or did not match
}

// timings are the records of one config on one workload and GPU, digested.
type timings struct {
	label   float64 // what is trained on: the gain over all timings
	seen    float64 // the gain in the first timing, by which a method that measures picks its winner
	outcome outcome // what every method is scored on: the later timings, or the first if it is the only one
	retimed bool
}

// digest takes the records of one config. One failure outweighs any number of timings.
func digest(records []datasets.Measurement) timings {
	if slices.ContainsFunc(records, func(m datasets.Measurement) bool { return !m.Status.Matched() }) {
		return timings{seen: math.Inf(-1), outcome: outcome{harms: true, failed: true}}
	}
	// Datasets sort equal keys by time. Left so, the first timing would always be the faster.
	slices.SortStableFunc(records, func(a, b datasets.Measurement) int {
		return cmp.Or(cmp.Compare(a.Round, b.Round), cmp.Compare(scramble(a), scramble(b)))
	})
	t := timings{
		label:   stage.Bounded(combine(records).gain),
		seen:    combine(records[:1]).gain,
		retimed: len(records) > 1,
	}
	if t.retimed {
		records = records[1:]
	}
	t.outcome = combine(records)
	return t
}

func scramble(m datasets.Measurement) uint32 {
	return crc32.ChecksumIEEE(strconv.AppendInt(nil, int64(m.Time+m.OriginalTime), 10))
}

// combine averages timings, each against the original's time beside it.
func combine(records []datasets.Measurement) outcome {
	var gain, saved float64
	for _, m := range records {
		gain += math.Log(m.Speedup())
		saved += float64(m.OriginalTime - m.Time)
	}
	gain, saved = gain/float64(len(records)), saved/float64(len(records))
	if math.Abs(saved) < float64(datasets.Tie) {
		return outcome{}
	}
	return outcome{gain: gain, harms: saved < 0 && gain < -math.Log(harmBeyond)}
}
