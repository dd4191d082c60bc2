package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/stage"
)

func TestAPlantedSignalIsFound(t *testing.T) {
	e, err := evaluate(t.Context(), realFitter(t), invent(planted), EvaluateOptions{Quick: true})
	must(t, err)
	found, fixed, five := pooled(t, e, Default), pooled(t, e, BestConstant), pooled(t, e, DefaultTop5)
	if found.GainCaptured < 0.7 || found.HarmRate > 0.03 || found.SpeedupInterval[0] <= fixed.SpeedupInterval[1] || five.GainCaptured < 0.95 {
		t.Errorf("default %+v\nconstant %+v\ntop five %+v", found, fixed, five)
	}
	if best, none := pooled(t, e, Oracle), pooled(t, e, Original); best.GainCaptured != 1 || best.HarmRate != 0 || none.Speedup != 1 || none.KeptOriginal != 1 {
		t.Errorf("oracle %+v\noriginal %+v", best, none)
	}
	// Every method but Predictions has its rows.
	if len(e.Methods) != 3*(len(methods)-1) || len(e.BySize) != 3*(len(methods)-1) || len(e.Picks) != 120 || e.Families != 20 || e.Measurements != 1440 {
		t.Errorf("%d rows by GPU, %d by size and %d picks from %+v", len(e.Methods), len(e.BySize), len(e.Picks), e.Data)
	}
}

// Half of the configs gain, but some of those spill, which only their machine code shows.
func TestMachineCodeShowsWhatFeaturesCannot(t *testing.T) {
	problems, random := invent(func(_ *rand.Rand, _, config float64) float64 { return math.Copysign(0.6, config-0.5) }), rand.New(rand.NewPCG(2, 2))
	for _, p := range problems {
		for i := range p.choices {
			c := &p.choices[i]
			c.machine = make([]float64, len(features.MachineNames()))
			if c.machine[0], c.informedMachine = 1, c.machine; random.IntN(5) == 0 {
				c.machine[1], c.timings = 1, digest([]datasets.Measurement{record(0, 100, 200)})
			}
		}
	}
	e, err := evaluate(t.Context(), realFitter(t), problems, EvaluateOptions{Quick: true})
	must(t, err)
	if with, without := pooled(t, e, Default), pooled(t, e, DefaultStatic); with.HarmRate > 0.03 || with.GainCaptured < 0.8 || without.GainCaptured > 0.7 {
		t.Errorf("with the machine code %+v\nwithout %+v", with, without)
	}
}

func TestShuffledLabelsGainNothing(t *testing.T) {
	problems := invent(planted)
	var all []*choice
	for _, p := range problems {
		for i := range p.choices {
			all = append(all, &p.choices[i])
		}
	}
	rand.New(rand.NewPCG(3, 3)).Shuffle(len(all), func(i, j int) { all[i].timings, all[j].timings = all[j].timings, all[i].timings })
	e, err := evaluate(t.Context(), realFitter(t), problems, EvaluateOptions{Quick: true})
	must(t, err)
	if s := pooled(t, e, Default); math.Abs(s.GainCaptured) > 0.05 || s.KeptOriginal < 0.9 || pooled(t, e, Oracle).Speedup < 1.4 {
		t.Errorf("default %+v", s)
	}
}

// The forests here score a family 1 if they were grown on it, and -1 if not.
func TestNoFamilyCrossesTheSplit(t *testing.T) {
	remember := func(_ context.Context, rows []row) (stage.Stage, error) {
		trees := forest.Forest{{{Value: -1}}}
		seen := map[float64]bool{}
		for _, r := range rows {
			if family := r.vector[familyAt]; !seen[family] {
				seen[family] = true
				trees = append(trees, forest.Tree{
					{Feature: familyAt, Threshold: family - 0.5, Left: 1}, {}, {Feature: familyAt, Threshold: family + 0.5, Left: 3}, {Value: 2}, {},
				})
			}
		}
		return stage.Stage{Gain: trees}, nil
	}
	problems := invent(func(*rand.Rand, float64, float64) float64 { return 1 })
	e, err := evaluate(t.Context(), remember, problems, EvaluateOptions{Quick: true})
	must(t, err)
	if s := pooled(t, e, Default); s.KeptOriginal != 1 {
		t.Errorf("a forest was scored on a family that it saw: %+v", s)
	}
	m, err := train(t.Context(), remember, problems, "", nil)
	must(t, err)
	if m.Score(problems[0].choices[0].vector) != 1 {
		t.Error("the forests do not show what they saw, so this test cannot fail")
	}
}

// If anything of a fold reached its trees, rule or constant, turning its timings round would change a pick.
func TestHeldOutTimingsChangeNoPick(t *testing.T) {
	fit := realFitter(t)
	picks := func(change func(*choice)) (configs []string) {
		problems := invent(func(random *rand.Rand, trait, config float64) float64 {
			return planted(random, trait, config)/2 + 0.2*random.NormFloat64()
		})
		_, held := only(0).split(problems)
		for _, p := range held {
			for i := range p.choices {
				change(&p.choices[i])
			}
		}
		e, err := evaluate(t.Context(), fit, problems, EvaluateOptions{Quick: true})
		must(t, err)
		for _, pick := range e.Picks[:len(held)] {
			configs = append(configs, pick.Config)
		}
		return configs
	}
	before := picks(func(*choice) {})
	after := picks(func(c *choice) { c.timings = timings{label: -1, seen: -1, outcome: outcome{gain: -1, harms: true}} })
	if !slices.Equal(before, after) || !slices.ContainsFunc(before, func(config string) bool { return config != "original" }) {
		t.Errorf("picks were\n%v\nand became\n%v", before, after)
	}
}

func constantForest(context.Context, []row) (stage.Stage, error) {
	return stage.Stage{Gain: forest.Forest{{{Value: 1}}}}, nil
}

func TestTheConstantIsChosenInTheTrainingFolds(t *testing.T) {
	problems := invent(func(*rand.Rand, float64, float64) float64 { return -0.1 })
	_, held := only(0).split(problems)
	for _, p := range held {
		p.choices[3].outcome = outcome{gain: 0.2}
		p.choices[5].outcome = outcome{gain: 5} // the best constant of all, but only this fold can tell
	}
	e, err := evaluate(t.Context(), constantForest, problems, EvaluateOptions{Quick: true})
	must(t, err)
	if s := pooled(t, e, BestConstant); math.Abs(math.Log(s.Speedup)+0.08) > 1e-4 || math.Abs(s.HarmRate-0.8) > 1e-9 {
		t.Errorf("%+v; want the original in that fold, and a loss in the others", s)
	}
}

func TestGeneratedKernelsAreNotScored(t *testing.T) {
	problems := invent(planted)
	for _, p := range problems[12:] {
		p.written = false
	}
	e, err := evaluate(t.Context(), constantForest, problems, EvaluateOptions{Quick: true})
	must(t, err)
	if s := pooled(t, e, Default); s.Families != 2 || s.Workloads != 12 {
		t.Errorf("%+v", s)
	}
	if _, err := evaluate(t.Context(), constantForest, problems[6:], EvaluateOptions{Quick: true}); !errors.Is(err, ErrTooLittleData) {
		t.Errorf("one written family: %v", err)
	}
}

func TestNoiseDoesNotFlatterTheOracle(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	gain := func(rounds ...int) float64 {
		var results []result
		for _, p := range invent(planted) {
			for i := range p.choices {
				var records []datasets.Measurement
				for _, round := range rounds {
					records = append(records, record(round, 1000, 1000*math.Exp(0.05*random.NormFloat64())))
				}
				slices.SortFunc(records, func(a, b datasets.Measurement) int { return int(a.Time - b.Time) })
				p.choices[i].timings = digest(records)
			}
			results = append(results, oracle(p))
		}
		return meanOf(byFamily(results)).gain
	}
	if once, again, twoRuns := gain(0), gain(0, 1), gain(0, 0); once < 0.06 || math.Abs(again) > 0.015 || math.Abs(twoRuns) > 0.015 {
		t.Errorf("on pure noise the oracle gains %.3f with one timing, %.3f with a second round and %.3f with two runs", once, again, twoRuns)
	}
}

func TestOutcomes(t *testing.T) {
	for _, test := range []struct {
		original, variant float64
		want              outcome
	}{
		{3, 2.1, outcome{}},
		{3, 3.9, outcome{}},
		{4, 2, outcome{gain: math.Ln2}},
		{100, 104, outcome{gain: -math.Log(1.04)}},
		{100, 106, outcome{gain: -math.Log(1.06), harms: true}},
	} {
		got := digest([]datasets.Measurement{record(0, test.original, test.variant)}).outcome
		if math.Abs(got.gain-test.want.gain) > 1e-9 || got.harms != test.want.harms {
			t.Errorf("%v µs against %v: %+v, want %+v", test.variant, test.original, got, test.want)
		}
	}
	if got := digest([]datasets.Measurement{record(0, 100, 10), {Status: datasets.Mismatch}}); !got.outcome.failed || !got.outcome.harms || got.seen > 0 {
		t.Errorf("a variant that once mismatched: %+v", got)
	}
}

func TestEachFamilyWeighsTheSame(t *testing.T) {
	one := func(family string, speedup float64) result {
		return result{&problem{workload: datasets.Workload{Family: family}, choices: []choice{{timings: digest([]datasets.Measurement{record(0, 100, 100/speedup)}), vector: make([]float64, len(features.Names()))}}}, 0}
	}
	results := []result{one("a", 8), one("a", 8), one("a", 8), one("b", 0.5)}
	s := score(results, []result{one("a", 16), one("a", 16), one("a", 16), {results[3].problem, model.KeepOriginal}})
	for name, pair := range map[string][2]float64{
		"speedup": {s.Speedup, 2}, "gain captured": {s.GainCaptured, 2.0 / 3}, "harm rate": {s.HarmRate, 0.5}, "worst slowdown": {s.WorstSlowdown, 2},
		"lead": {s.DefaultLead, 2}, "lower end": {s.SpeedupInterval[0], 0.5}, "upper end": {s.SpeedupInterval[1], 8},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	w := rowsOf([]*problem{results[0].problem, results[1].problem, results[2].problem, results[3].problem}, false)
	if want := evenGain / (evenGain + math.Log(8)); math.Abs(3*w[0].gainWeight/w[3].gainWeight-want) > 1e-6 || math.Abs(3*w[0].weight-w[3].weight) > 1e-6 {
		t.Errorf("training weights %v: the kernel that gains 8x should weigh %v of the other", w, want)
	}
}

func TestTuningLearnsWhenNotToAct(t *testing.T) {
	var problems []scored
	add := func(microseconds, predicted, actual float64) {
		problems = append(problems, scored{problem: &problem{workload: datasets.Workload{Family: "f"}, offered: 1, choices: []choice{{
			timings: digest([]datasets.Measurement{record(0, 100, 100/actual)}), vector: []float64{timeAt: microseconds},
		}}}, forecasts: []model.Forecast{{Gain: math.Log(predicted)}}})
	}
	add(1000, 1.25, 1.3)
	add(1000, 1.18, 0.8)
	add(3, 2, 0.8)
	add(7, 2, 1.5)
	if got, want := tune(problems, treeSavings...), (model.Rule{MinSpeedup: 1.2, MinSavingUS: 2}); got != want {
		t.Errorf("tuned %+v, want %+v", got, want)
	}
	if got := tune(nil, 0); got != (model.Rule{MinSpeedup: cautiousSpeedup}) {
		t.Errorf("with nothing to tune on: %+v", got)
	}
}
