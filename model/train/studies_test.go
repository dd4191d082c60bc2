package train

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/stage"
)

func TestStudiesSeeOnlyTheirPartOfTheData(t *testing.T) {
	problems := invent(func(*rand.Rand, float64, float64) float64 { return 0.14 })
	for _, p := range problems {
		p.workload.Name, p.complete = p.workload.Family+p.workload.Size, true
	}
	var mu sync.Mutex
	var gpuCounts []int
	modest := func(_ context.Context, rows []row) (stage.Stage, error) {
		mu.Lock()
		defer mu.Unlock()
		gpus, folds := map[float64]bool{}, map[int]bool{}
		for _, r := range rows {
			gpus[r.vector[gpuAt]], folds[int(r.vector[familyAt])%FoldCount] = true, true
		}
		if gpuCounts = append(gpuCounts, len(gpus)); len(folds) == FoldCount {
			t.Error("a forest saw every fold")
		}
		return stage.Stage{Gain: forest.Forest{{{Value: 0.14}}}}, nil
	}
	e, err := evaluate(t.Context(), modest, problems, EvaluateOptions{})
	must(t, err)
	if len(e.OtherGPU) != 3 || len(e.LearningCurve) != 4 || !slices.Contains(gpuCounts, 1) {
		t.Fatalf("%+v\n%+v", e.OtherGPU, e.LearningCurve)
	}
	// A gain of 15% is no clear win, so it is taken only once the GPU has been seen.
	unseen, sampled := e.OtherGPU[1], e.OtherGPU[2]
	if unseen.KeptOriginal != 1 || sampled.KeptOriginal != 0 || unseen.Workloads != 60 || unseen.Measurements >= sampled.Measurements || sampled.Measurements >= 2*unseen.Measurements {
		t.Errorf("unseen %+v\nsampled %+v", unseen, sampled)
	}
	if !slices.IsSortedFunc(e.LearningCurve, func(a, b Study) int { return a.Measurements - b.Measurements }) || e.LearningCurve[3].Measurements > e.Measurements/2 {
		t.Errorf("the curve is %+v", e.LearningCurve)
	}
}

func TestSealedFamiliesAreScoredApart(t *testing.T) {
	problems := invent(planted)
	for _, p := range problems[:6] {
		p.workload.Family = "stencil"
	}
	e, err := evaluate(t.Context(), constantForest, problems, EvaluateOptions{Quick: true})
	must(t, err)
	if !datasets.Sealed("stencil") || len(e.Sealed) != len(methods)-1 || e.Sealed[0].Workloads != 6 {
		t.Errorf("%+v", e.Sealed)
	}
}

func TestTheTreeFindsAPlantedStep(t *testing.T) {
	problems := invent(func(_ *rand.Rand, trait, config float64) float64 {
		if trait > 0.5 == (config > 0.5) {
			return 0.5
		}
		return -0.5 + 0.4*trait + 0.4*config
	})
	e, err := evaluate(t.Context(), constantForest, problems, EvaluateOptions{Quick: true})
	must(t, err)
	if s := pooled(t, e, Tree); s.GainCaptured < 0.8 {
		t.Errorf("%+v", s)
	}
}

func TestTheCascadeLearnsWhereToStop(t *testing.T) {
	at := func(name string) int { return slices.Index(features.Names(), name) }
	var problems []*problem
	for i := range 40 {
		p := &problem{workload: datasets.Workload{Family: string(rune('a' + i%8))}, offered: 3, complete: true}
		// Light kernels gain up to four copies, and heavy ones only lose.
		heavy := float64(i % 2)
		for step, speedup := range [][]float64{{1.2, 1.4, 1.1}, {0.9, 0.8, 0.7}}[i%2] {
			v := make([]float64, len(features.Names()))
			v[at("copies")], v[at("factor_x")], v[at("instructions")] = float64(int(2)<<step), float64(int(2)<<step), 10+1000*heavy+float64(i)
			v[at("warp_width")], v[at("author_warp_width")] = 32, 32
			p.choices = append(p.choices, choice{timings: digest([]datasets.Measurement{record(0, 100, 100/speedup)}), vector: v})
		}
		problems = append(problems, p)
	}
	cascade := fitCascade(problems)
	if light, heavy := cascade.Choose(problems[0].vectors()), cascade.Choose(problems[1].vectors()); !cascade.Valid() || light != 1 || heavy != -1 {
		t.Errorf("chose %d for a light kernel and %d for a heavy one", light, heavy)
	}
}
