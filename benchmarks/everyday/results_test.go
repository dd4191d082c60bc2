package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/transform"
)

// The durations in these tests exercise the arithmetic. They are not measurements.
func recordsOf(times map[string]time.Duration) contest.Records {
	all := contest.Records{}
	for id, t := range times {
		all[id] = datasets.Measurement{Key: datasets.Key{Config: id}, Status: datasets.Exact, Time: t, OriginalTime: times["original"]}
	}
	return all
}

func sweptRow(t *testing.T, sweep contest.Records, candidateIDs ...string) *contest.Row {
	t.Helper()
	isCandidate := map[transform.Config]bool{}
	for _, id := range candidateIDs {
		config, err := transform.ParseConfig(id)
		if err != nil {
			t.Fatal(err)
		}
		isCandidate[config] = true
	}
	r := &contest.Row{Kernel: "k", Size: "s", Best: map[contest.Column]contest.Winner{}}
	if err := r.AddSweep(sweep, isCandidate); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachColumnTakesItsOwnWinner(t *testing.T) {
	for _, test := range []struct {
		times map[string]time.Duration
		want  map[contest.Column]string
	}{
		{
			map[string]time.Duration{"original": 1000, "w128": 900, "w128-f4-serial": 800, "w128-f4": 500, "w128-f8-agree": 400},
			map[contest.Column]string{blockSize: "w128", serialOnly: "w128-f4-serial", candidates: "w128-f4", wholeSweep: "w128-f8-agree"},
		},
		{
			map[string]time.Duration{"original": 1000, "w128": 1100, "w128-f4": 500},
			map[contest.Column]string{blockSize: "original", serialOnly: "w128-f4", candidates: "w128-f4", wholeSweep: "w128-f4"},
		},
	} {
		winners := judge(false)(sweptRow(t, recordsOf(test.times), "w128", "w128-f4"))
		for c, want := range test.want {
			if got := winners[c].ID(); got != want {
				t.Errorf("%v: %s is won by %s, want %s", test.times, c, got, want)
			}
		}
	}
}

func TestTableShowsTheSecondTimesAndTheFailures(t *testing.T) {
	sweep := recordsOf(map[string]time.Duration{"original": 8000, "w128-f4": 1000, "w128-f8": 900})
	sweep["w64-f2"] = datasets.Measurement{Status: datasets.Mismatch, Detail: "out[3] differs"}
	first := sweptRow(t, sweep, "w128-f4")
	first.AddWinners(judge(false)(first), recordsOf(map[string]time.Duration{"original": 8000, "w128-f4": 2000, "w128-f8": 1600}))
	first.Best[manual] = contest.Winner{Speedup: 8}
	unchanged := recordsOf(map[string]time.Duration{"original": 3000})
	second := sweptRow(t, unchanged)
	second.AddWinners(judge(false)(second), unchanged)

	r := results{Results: contest.Results{Device: datasets.Device{GPU: "some card"}, Rows: []*contest.Row{first, second}}}
	r.summarize()
	if got := r.Means[candidates]; math.Abs(got-2) > 1e-9 {
		t.Errorf("the mean of 4 and 1 is %v", got)
	}
	for _, want := range []string{
		"some card", "| k | s | 8.0 | 1.00 | 5.00 | 4.00 | w128-f4 | 5.00 | 8.00 | 50% |", "costs 11.8%", "k/s w64-f2: mismatch: out[3] differs",
	} {
		if table := r.markdown(); !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
}

func TestChoose(t *testing.T) {
	if all, err := choose(everyday, []string{"reference"}); err != nil || len(all) != 22 {
		t.Errorf("got %d workloads and %v, want one for each of 22 kernels", len(all), err)
	}
	for want, names := range map[string][2]string{`no kernel "saxby"`: {"saxby", "all"}, "no size vast": {"saxpy", "vast"}} {
		if _, err := choose(names[:1], names[1:]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
