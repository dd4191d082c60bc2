package main

import (
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/transform"
)

// The times in these tests, in milliseconds, exercise the arithmetic. They are not measurements.
func recordsOf(times map[string]time.Duration) contest.Records {
	all := contest.Records{}
	for id, t := range times {
		all[id] = datasets.Measurement{
			Key: datasets.Key{Config: id}, Status: datasets.Exact,
			Time: t * time.Millisecond, OriginalTime: times["original"] * time.Millisecond,
		}
	}
	return all
}

func measuredRow(t *testing.T, size, predictedID string, sweep, again contest.Records) *contest.Row {
	t.Helper()
	row := &contest.Row{Kernel: "k", Size: size, Best: map[contest.Column]contest.Winner{}}
	if err := row.AddSweep(sweep, nil); err != nil {
		t.Fatal(err)
	}
	choice, err := transform.ParseConfig(predictedID)
	if err != nil {
		t.Fatal(err)
	}
	winners := fastest(row)
	winners[predicted] = choice
	row.AddWinners(winners, again)
	return row
}

func TestTable(t *testing.T) {
	sweep := recordsOf(map[string]time.Duration{
		"original": 36, "i32": 12, "i128": 8, "warp": 7, "grid": 5, "block-c4": 3, "grid-i128": 2, "warp-i256-c2": 1,
	})
	sweep["block"] = datasets.Measurement{Status: datasets.Mismatch, Detail: "out[3] differs"}
	gains := measuredRow(t, "gains", "grid-i128", sweep,
		recordsOf(map[string]time.Duration{"original": 36, "i128": 9, "grid": 2, "grid-i128": 4, "warp-i256-c2": 1}))
	gains.Best[flat] = contest.Winner{Speedup: 3}
	slower := recordsOf(map[string]time.Duration{"original": 5, "warp": 10})
	hung := contest.Records{"original": {Status: datasets.Hung, Detail: "too long"}}

	r := contest.Results{Device: datasets.Device{GPU: "some card"}, Rows: []*contest.Row{
		gains, measuredRow(t, "loses", "original", slower, slower), measuredRow(t, "hangs", "original", hung, hung),
	}}
	r.Summarize(optional...)
	for _, want := range []string{
		"some card",
		"| k | gains | 36.00 | 4.00 | 18.00 | 9.00 | grid-i128 | 36.00 | warp-i256-c2 | 3.00 |",
		"| k | loses | 5.00 | - | 0.50 | 1.00 | original | 1.00 | original | - |",
		"| k | hangs |  | - | - | - |  | - |  | - |",
		"| **2.00** | **3.00** | **3.00** |  | **6.00** |  | **3.00** |",
		"2 measurements failed", "k/gains block: mismatch: out[3] differs", "k/hangs original: hung: too long",
	} {
		if table := markdown(&r); !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
	if r.Err() == nil {
		t.Error("the failures make no error")
	}
}
