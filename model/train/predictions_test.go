package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/fault"
)

func TestPredictionsScoreAsTheMethodThatTheyCopy(t *testing.T) {
	b := inventBenchmark(t)
	for method, place := range map[Method]func(Task) int{Oracle: func(t Task) int { return t.Best }, Original: func(Task) int { return 0 }} {
		var predictions []Prediction
		for _, task := range slices.Backward(b.Tasks) {
			predictions = append(predictions, Prediction{Workload: strings.ToUpper(task.ID), GPU: strings.ToUpper(task.GPU), Config: strings.ToUpper(task.Choices[place(task)].Config)})
		}
		e, err := b.Score(append(predictions, predictions[0]))
		must(t, err)
		speedups := map[Method]float64{}
		for _, s := range e.Methods {
			speedups[s.Method] = s.Speedup
		}
		// Half of the workloads can be twice as fast.
		if speedups[Predictions] != speedups[method] || math.Abs(speedups[Oracle]-math.Sqrt2) > 1e-9 {
			t.Errorf("copying %s: %v", method, speedups)
		}
	}
}

func TestBadPredictionsAreRefused(t *testing.T) {
	b := inventBenchmark(t)
	var all []Prediction
	for _, task := range b.Tasks {
		all = append(all, Prediction{task.ID, task.GPU, "original", "f:1"})
	}
	first := b.Tasks[0]
	for want, predictions := range map[string][]Prediction{
		"leave out 4 of the scored workloads":                      nil,
		"leave out 1 of the scored workloads, such as " + first.ID: all[1:],
		`f:9: the dataset has no timed workload "other/1"`:         append(slices.Clone(all), Prediction{"other/1", first.GPU, "original", "f:9"}),
		`was not timed on "t4", but on ` + first.GPU:               append(slices.Clone(all), Prediction{first.ID, "t4", "original", "f:9"}),
		`f:9: the config "w7-f7" was not measured for ` + first.ID: append(slices.Clone(all), Prediction{first.ID, first.GPU, "w7-f7", "f:9"}),
		"has both original and " + first.Choices[1].Config:         append(slices.Clone(all), Prediction{first.ID, first.GPU, first.Choices[1].Config, "f:9"}),
	} {
		if _, err := b.Score(predictions); !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func inventBenchmark(t *testing.T) *Benchmark {
	t.Helper()
	b, err := NewBenchmark(t.Context(), inventDataset(t, fixtureDevice, "add", "gather"))
	must(t, err)
	return b
}
