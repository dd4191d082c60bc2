package model

import (
	"math"
	"slices"
	"testing"
)

func withCopies(copies ...float64) (vectors [][]float64) {
	for _, n := range copies {
		vectors = append(vectors, vectorOf(map[string]float64{"copies": n, "factor_x": n}))
	}
	return vectors
}

func TestRiskIsWeighedAgainstGain(t *testing.T) {
	for name, test := range map[string]struct {
		forecasts []Forecast
		chosen    int
	}{
		"a safe small gain over a risky one": {[]Forecast{{Gain: 0.3, Risk: 0.3}, {Gain: 0.2}}, 1},
		"a great gain is worth a risk":       {[]Forecast{{Gain: 1, Risk: 0.3}, {Gain: 0.2}}, 0},
		"neither is worth it":                {[]Forecast{{Gain: 0.3, Risk: 0.4}, {Gain: 0.04}}, KeepOriginal},
	} {
		if d := (Rule{MinSpeedup: 1.05}).Decide(withCopies(4, 2), test.forecasts); d.Chosen != test.chosen || d.Ranking[0] != 0 {
			t.Errorf("%s: %+v", name, d)
		}
	}
}

func TestStanding(t *testing.T) {
	d := Rule{MinSpeedup: 1.05}.Decide(withCopies(8, 8, 8, 8, 2, 2), []Forecast{{Gain: 0.5}, {Gain: 0.49}, {Gain: 0.4}, {Gain: 0.3}, {Gain: 0.2}, {Gain: 0.01}})
	for name, test := range map[string]struct {
		assembled map[int]Forecast
		want      []int
	}{
		"at first":                       {nil, []int{0, 1, 2, 3, 4}},
		"a little worse than its rival":  {map[int]Forecast{0: {Gain: 0.47}}, []int{0, 1, 2, 3, 4}},
		"risky once it is assembled":     {map[int]Forecast{0: {Gain: 0.5, Risk: 0.4}}, []int{1, 2, 3, 0, 4}},
		"after three, only fewer copies": {map[int]Forecast{0: Failed, 1: {}, 2: {Gain: 0.1}}, []int{4, 2}},
	} {
		if got := d.Standing(test.assembled); !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}

func TestAShortlistPutsOffWhatIsAlike(t *testing.T) {
	d := Rank(withCopies(8, 8, 1, 2), []Forecast{{Gain: 0.5}, {Gain: 0.48}, {Gain: 0.4}, {Gain: -0.2}})
	if all, some := d.Shortlist(9, func(int) bool { return true }), d.Shortlist(2, func(i int) bool { return i > 0 }); !slices.Equal(all, []int{0, 2, 1, 3}) ||
		!slices.Equal(some, []int{1, 2}) {
		t.Errorf("got %v, and %v without the favourite", all, some)
	}
}

func TestSpillCost(t *testing.T) {
	for _, c := range []struct {
		variant, original int
		want              float64
	}{{0, 0, 0}, {8, 0, 0}, {16, 0, 0.04}, {256, 0, 0.2}, {256, 256, 0}, {512, 256, 0.04}, {16, 256, 0}} {
		if got := SpillCost(c.variant, c.original); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
