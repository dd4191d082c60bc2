package randkernel_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/generate/randkernel"
	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

var (
	configCount = flag.Int("configs", 6, "the `number` of configs sampled for each kernel; 0 takes all")
	onlyConfig  = flag.String("config", "", "check the config with this `ID` instead of a sample")
)

func TestVariants(t *testing.T) { checkVariants(t, randkernel.Generate, *seedCount) }

// These kernels are small, so more of them take no longer.
func TestOverlappingArguments(t *testing.T) { checkVariants(t, randkernel.Overlapping, 4**seedCount) }

func checkVariants(t *testing.T, series func(uint64) randkernel.Kernel, count uint64) {
	var taken, pairs atomic.Int64
	eachSeed(t, series, count, func(t *testing.T, s subject) {
		plan, err := transform.Analyse(s.kernel, s.workload.Launch)
		if err != nil {
			t.Fatalf("seed %d: %v", s.seed, err)
		}
		configs := s.sample(t, plan)
		if len(configs) == 0 {
			t.Skipf("seed %d has no config: %v", s.seed, plan.Refusals())
		}
		if result := s.original.Stability(); result.Verdict != equivalence.Exact {
			t.Fatalf("seed %d has a race: %v", s.seed, result)
		}
		taken.Add(1)
		for _, config := range configs {
			pairs.Add(1)
			switch result, err := s.check(t, plan, config); {
			case err != nil:
				t.Errorf("-first %d -seeds 1 -config %s: %v", s.seed, config.ID(), err)
			case result.Verdict != equivalence.Exact:
				t.Errorf("-first %d -seeds 1 -config %s: %v", s.seed, config.ID(), result)
			}
		}
	})
	t.Logf("checked %d variants of %d kernels", pairs.Load(), taken.Load())
	if uint64(taken.Load()) < count*9/10 {
		t.Errorf("only %d of %d kernels have a config", taken.Load(), count)
	}
}

func (s subject) sample(t *testing.T, plan *transform.Plan) []transform.Config {
	t.Helper()
	if *onlyConfig != "" {
		config, err := transform.ParseConfig(*onlyConfig)
		if err != nil {
			t.Fatal(err)
		}
		return []transform.Config{config}
	}
	sweep := plan.Sweep()
	var sample []transform.Config
	for _, i := range rand.New(rand.NewPCG(s.seed, 0)).Perm(len(sweep)) {
		if *configCount == 0 || len(sample) < *configCount {
			sample = append(sample, sweep[i])
		}
	}
	return sample
}

func (s subject) check(t *testing.T, plan *transform.Plan, config transform.Config) (equivalence.Result, error) {
	t.Helper()
	variant, err := plan.Apply(config)
	if err != nil {
		return equivalence.Result{}, err
	}
	launch, err := variant.Geometry.Launch(s.workload.Launch)
	if err != nil {
		return equivalence.Result{}, err
	}
	return s.original.Check(t.Context(), variant.PTX, variant.Entry, launch, variant.ExtraArgs(s.workload.Launch))
}

func TestFeaturesAreFinite(t *testing.T) {
	eachSeed(t, randkernel.Generate, *seedCount, func(t *testing.T, s subject) {
		plan, err := transform.Analyse(s.kernel, s.workload.Launch)
		if err != nil {
			t.Fatal(err)
		}
		for _, known := range []kernels.Scalars{nil, s.workload.Scalars()} {
			extractor, err := features.New(plan, s.workload.Launch, "h100", known)
			if err != nil {
				t.Fatal(err)
			}
			for _, config := range plan.Candidates() {
				vector, err := extractor.Vector(config)
				if i := slices.IndexFunc(vector, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); err == nil && i >= 0 {
					t.Fatalf("seed %d, %v: %s is %v", s.seed, config, features.Names()[i], vector[i])
				}
			}
		}
	})
}
