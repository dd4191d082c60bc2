package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/model/internal/lightgbm"
)

// Every time in these tests is made up.
const fixtureGPU = "test fixture"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func realFitter(t testing.TB) fitter {
	t.Helper()
	library, err := lightgbm.Open(testenv.LightGBM(t))
	must(t, err)
	return boostWith(library)
}

func record(round int, original, variant float64) datasets.Measurement {
	return datasets.Measurement{
		Key: datasets.Key{Round: round}, Status: datasets.Exact,
		OriginalTime: time.Duration(original * 1e3), Time: time.Duration(variant * 1e3),
	}
}

// Places in the made-up vectors.
const (
	timeAt = iota
	costAt
	traitAt
	configAt
	familyAt
	gpuAt
)

// invent makes 20 families of 6 workloads with 12 configs. A workload has a trait and a config a number, both
// from 0 to 1, and gain gives the log speedup from them.
func invent(gain func(random *rand.Rand, trait, config float64) float64) []*problem {
	random := rand.New(rand.NewPCG(7, 7))
	var problems []*problem
	for family := range 20 {
		for size := range 6 {
			p := &problem{
				workload: datasets.Workload{Family: fmt.Sprint("family", family), Name: "kernel", Size: fmt.Sprint(size)}, gpu: fmt.Sprint(fixtureGPU, size%2),
				written: true, fold: family % FoldCount, fills: math.Pow(4, float64(size-1)), offered: 12,
			}
			trait := random.Float64()
			for c := range p.offered {
				vector := make([]float64, len(features.Names()))
				vector[timeAt], vector[traitAt], vector[configAt], vector[familyAt] = 1000, trait, float64(c)/11, float64(family)
				vector[costAt], vector[gpuAt] = 1, float64(size%2)
				variant := 1000 / math.Exp(gain(random, trait, vector[configAt]))
				p.choices = append(p.choices, choice{
					timings: digest([]datasets.Measurement{record(0, 1000, variant)}), config: fmt.Sprint("c", c), vector: vector, informed: vector, records: 1,
				})
			}
			problems = append(problems, p)
		}
	}
	return problems
}

// planted gains most where the config's number is the workload's trait, and loses far from it, so no constant does well.
func planted(random *rand.Rand, trait, config float64) float64 {
	return 1.5 - 5*math.Abs(trait-config) + 0.01*random.NormFloat64()
}

func pooled(t testing.TB, e *Evaluation, method Method) Score {
	t.Helper()
	for _, s := range e.Methods {
		if s.Method == method && s.GPU == All {
			return s
		}
	}
	t.Fatalf("no row for %s", method)
	return Score{}
}
