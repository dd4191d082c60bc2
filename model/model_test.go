package model

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/modelfile"
	"github.com/coarsen/coarsen/model/internal/stage"
)

func encode(t testing.TB, names []string, trees forest.Forest) []byte {
	t.Helper()
	data, err := modelfile.Encode(modelfile.Header{Features: names, Engine: 1, GPUs: []string{"test fixture"}, DataHash: "abc", MinSpeedup: 1.1, MinSavingUS: 1},
		modelfile.Trees{Static: stage.Stage{Gain: trees}})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// step gives low up to the threshold, and high above it.
func step(feature uint16, threshold float64, low, high float32) forest.Tree {
	return forest.Tree{{Feature: feature, Threshold: threshold, Left: 1, Value: (low + high) / 2}, {Value: low}, {Value: high}}
}

func vectorOf(values map[string]float64) []float64 {
	vector := make([]float64, len(features.Names()))
	for name, value := range values {
		vector[slices.Index(features.Names(), name)] = value
	}
	return vector
}

// older is the file of a model with fewer features than this build, in another order.
func older(t testing.TB) []byte {
	return encode(t, []string{"occupancy", "unused and unknown", "copies"}, forest.Forest{step(2, 1.5, 0, 1), step(0, 0.5, -0.5, 0)})
}

func TestFeaturesAreMatchedByName(t *testing.T) {
	m, err := Parse("older", older(t))
	if err != nil {
		t.Fatal(err)
	}
	vector := vectorOf(map[string]float64{"copies": 4, "occupancy": 0.25})
	if got := m.Score(vector); got != 0.5 {
		t.Errorf("score %v, want 0.5", got)
	}
	got := m.Explain(vector)
	if want := []Contribution{{"copies", 4, 0.5}, {"occupancy", 0.25, -0.25}}; !slices.Equal(got, want) || !strings.Contains(got[1].Phrase(), "25%") {
		t.Errorf("explained by %v, want %v", got, want)
	}
}

func TestStoredVersion1StillLoads(t *testing.T) {
	stored, err := Load(filepath.Join("testdata", "v1.model"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "copy")
	if err := stored.Save(path); err != nil {
		t.Fatal(err)
	}
	m, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	d := m.Decide("test fixture", [][]float64{vectorOf(nil), vectorOf(map[string]float64{"copies": 2, "occupancy": 1, "estimated_us": 50})})
	if info := m.Info(); d.Chosen != 1 || d.Speedup(1) != math.E || info.DataHash != "abc" || info.GPUs[0] != "test fixture" || info.Rule != (Rule{1.1, 1}) {
		t.Errorf("%+v from %+v", d, info)
	}
}

// The stored model gives two copies a gain of 1 and even odds of harm, and with over 40 registers no gain and certain harm.
func TestStoredVersion2Loads(t *testing.T) {
	m, err := Load(filepath.Join("testdata", "v2.model"))
	if err != nil {
		t.Fatal(err)
	}
	d := m.Decide("test fixture", [][]float64{vectorOf(map[string]float64{"copies": 2, "estimated_speedup": math.E * math.E})})
	if want := (Forecast{Gain: 1.5, Risk: 0.5}); d.Chosen != 0 || d.Forecasts[0] != want || m.Revise(d, 0, nil, 0) != want || !m.ReadsMachineCode() {
		t.Errorf("got %+v, want %+v", d, want)
	}
	machine := make([]float64, len(features.MachineNames()))
	machine[slices.Index(features.MachineNames(), "machine_speedup")] = 1
	machine[slices.Index(features.MachineNames(), "machine_registers")] = 64
	if got := m.Revise(d, 0, machine, 0.25); got != (Forecast{Gain: 0.5, Risk: 0.75}) {
		t.Errorf("revised to %+v, want halfway to no gain and certain harm", got)
	}
	if got := m.Explain(d.vectors[0]); len(got) != 2 || got[0].Feature != "estimated_speedup" || got[0].LogSpeedup != 1 || got[1].LogSpeedup != 0.25 {
		t.Errorf("explained by %v", got)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	newer := older(t)
	binary.LittleEndian.PutUint32(newer[len("coarsen model\n"):], modelfile.Version+1)
	one := func(nodes ...forest.Node) []byte { return encode(t, []string{"copies"}, forest.Forest{nodes}) }
	for name, test := range map[string]struct {
		data []byte
		want error
	}{
		"LightGBM's text":                 {[]byte("tree\nversion=v4\n"), ErrNotModel},
		"empty":                           {nil, ErrNotModel},
		"newer format":                    {newer, modelfile.ErrNewer},
		"newer feature":                   {encode(t, []string{"from the future"}, forest.Forest{step(0, 0, 0, 1)}), modelfile.ErrNewer},
		"machine code in the first stage": {encode(t, []string{"machine_registers"}, forest.Forest{step(0, 0, 0, 1)}), modelfile.ErrNewer},
		"a cycle":                         {one(forest.Node{Left: 1}, forest.Node{Left: 1}, forest.Node{}), modelfile.ErrDamaged},
		"a missing child":                 {one(forest.Node{Left: 1}, forest.Node{}), modelfile.ErrDamaged},
		"no such feature":                 {one(step(1, 0, 0, 1)...), modelfile.ErrDamaged},
		"an empty tree":                   {one(), modelfile.ErrDamaged},
		"a leaf that is ∞":                {one(forest.Node{Value: float32(math.Inf(1))}), modelfile.ErrDamaged},
	} {
		if _, err := Parse("the file", test.data); !errors.Is(err, test.want) || !fault.IsInput(err) || !strings.HasPrefix(err.Error(), "the file: ") {
			t.Errorf("%s: %v; want %v", name, err, test.want)
		}
	}
	whole := older(t)
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		for _, data := range [][]byte{flipped, whole[:at]} {
			if _, err := Parse("", data); err == nil {
				t.Fatalf("a flip or a cut at byte %d went unnoticed", at)
			}
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		if _, err := Load(path); !fault.IsInput(err) {
			t.Errorf("Load(%s): %v; want an input error", path, err)
		}
	}
}

func TestRule(t *testing.T) {
	for _, test := range []struct {
		microseconds float64
		speedups     []float64
		chosen       int
		verdict      Verdict
	}{
		{100, nil, KeepOriginal, NoCandidates},
		{100, []float64{0.5, 1.09}, KeepOriginal, GainUnlikely},
		{100, []float64{1.2, 1.5, 1.5}, 1, GainLikely},
		{1.9, []float64{2}, KeepOriginal, LaunchTooSmall},
		{2.1, []float64{2}, 0, GainLikely},
		{0.2, []float64{1}, KeepOriginal, LaunchTooSmall},
	} {
		var vectors [][]float64
		var forecasts []Forecast
		for _, speedup := range test.speedups {
			vectors, forecasts = append(vectors, vectorOf(map[string]float64{"estimated_us": test.microseconds})), append(forecasts, Forecast{Gain: math.Log(speedup)})
		}
		if d := (Rule{MinSpeedup: 1.1, MinSavingUS: 1}).Decide(vectors, forecasts); d.Chosen != test.chosen || d.Verdict != test.verdict {
			t.Errorf("%v on %v µs: chose %d because %v", test.speedups, test.microseconds, d.Chosen, d.Verdict)
		}
	}
}

func TestDefaultLoadsOrSaysWhyNot(t *testing.T) {
	m, err := Default()
	if _, missing := os.Stat(defaultFile); missing != nil {
		if !errors.Is(err, errNoDefault) {
			t.Errorf("without a model: %v", err)
		}
	} else if err != nil || len(m.Info().GPUs) == 0 {
		t.Errorf("the embedded model: %v", err)
	}
}

func TestPredictingLinksNoTrainingOrData(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(out)) {
		for _, heavy := range []string{"parquet", "coarsen/datasets", "model/train", "model/internal/lightgbm"} {
			if strings.Contains(path, heavy) {
				t.Errorf("package model imports %s", path)
			}
		}
	}
}

// BenchmarkLoadAndDecide is a prediction's share of the work, on a model of the default's size.
func BenchmarkLoadAndDecide(b *testing.B) {
	random, names := rand.New(rand.NewPCG(1, 1)), features.Names()
	trees := make(forest.Forest, 300)
	for i := range trees {
		trees[i] = make(forest.Tree, 125)
		for j := range 62 {
			trees[i][j] = forest.Node{Feature: uint16(random.IntN(len(names))), Threshold: random.Float64(), Left: uint16(2*j + 1)}
		}
	}
	vectors := make([][]float64, 150)
	for i := range vectors {
		for range names {
			vectors[i] = append(vectors[i], random.Float64())
		}
	}
	data := encode(b, names, trees)
	m, err := Parse("", data)
	b.Run("load", func(b *testing.B) {
		for b.Loop() && err == nil {
			_, err = Parse("", data)
		}
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Run("decide", func(b *testing.B) {
		for b.Loop() {
			m.Decide("test fixture", vectors)
		}
	})
}

func TestAnUnseenGPUNeedsAClearWin(t *testing.T) {
	m, err := Parse("", encode(t, []string{"copies"}, forest.Forest{step(0, 2, 0.14, 0.3)}))
	if err != nil {
		t.Fatal(err)
	}
	modest, great := [][]float64{vectorOf(map[string]float64{"estimated_us": 100})}, [][]float64{vectorOf(map[string]float64{"estimated_us": 100, "copies": 4})}
	if m.Decide("test fixture", modest).Chosen != 0 || m.Decide("l4", modest).Chosen != KeepOriginal || m.Decide("l4", great).Chosen != 0 {
		t.Error("want a gain of 15% taken only on the GPU of the training, and one of 35% on any")
	}
	for _, kind := range []Kind{Tree, Cascade, "oracle"} {
		if _, err := m.Using(kind); !fault.IsInput(err) {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestAnInformativeSampleHasTheFavouritesAndMore(t *testing.T) {
	d := Decision{Ranking: rand.New(rand.NewPCG(1, 1)).Perm(100)}
	sample := d.Informative("saxpy")
	if len(sample) <= favourites || len(sample) > favourites+drawn || slices.ContainsFunc(d.Ranking[:favourites], func(i int) bool { return !slices.Contains(sample, i) }) {
		t.Errorf("got %v of %v", sample, d.Ranking)
	}
}
