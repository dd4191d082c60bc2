package randkernel_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/generate/randkernel"
	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/kernels"
)

var (
	firstSeed = flag.Uint64("first", 1, "the first `seed`")
	seedCount = flag.Uint64("seeds", 24, "the `number` of kernels")
)

// subject is a generated kernel, compiled and run.
type subject struct {
	seed     uint64
	workload *kernels.Workload
	kernel   *kernels.Kernel
	original *equivalence.Run
}

func workloadOf(t *testing.T, k randkernel.Kernel) *kernels.Workload {
	t.Helper()
	path, err := k.Write(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	workloads, err := kernels.LoadWorkloads(path)
	if err != nil {
		t.Fatal(err)
	}
	return workloads[0]
}

func load(t *testing.T, k randkernel.Kernel, seed uint64) subject {
	t.Helper()
	var err error
	s := subject{seed: seed, workload: workloadOf(t, k)}
	if s.kernel, err = s.workload.Kernel(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	if s.original, err = equivalence.Reference(t.Context(), s.workload, s.kernel); err != nil {
		t.Fatal(err)
	}
	return s
}

// eachSeed runs a subtest for each kernel, and returns when all have finished.
func eachSeed(t *testing.T, series func(uint64) randkernel.Kernel, count uint64, test func(*testing.T, subject)) {
	t.Helper()
	testenv.NVRTC(t)
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+count; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				test(t, load(t, series(seed), seed))
			})
		}
	})
}

func TestSeedDecidesKernel(t *testing.T) {
	bodies, cooperating := map[string]bool{}, 0
	const seeds = 1000
	for seed := range uint64(seeds) {
		k := randkernel.Generate(seed)
		if k != randkernel.Generate(seed) {
			t.Fatalf("seed %d gives two kernels", seed)
		}
		bodies[strings.ReplaceAll(k.Source, k.Name, "")] = true
		if k.Cooperates {
			cooperating++
		}
	}
	if len(bodies) != seeds || cooperating < seeds*5/10 || cooperating > seeds*7/10 {
		t.Errorf("of %d kernels %d are distinct and %d cooperate: want all, and about three in five", seeds, len(bodies), cooperating)
	}
}

func TestConstructsAppear(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(300) {
		all.WriteString(randkernel.Generate(seed).Source)
	}
	for _, construct := range []string{
		"threadIdx.z", "gridDim.y", "switch", "continue;", "return;", "extern __shared__", "__syncthreads_count", "__syncthreads_and",
		"__shfl_down_sync", "__match_any_sync", "atomicCAS", "addc", "locate(", "exchange(", "bump(", "own[", "far[", "size_t x",
		"goto room", "goto done", "barrier.sync", "__ballot_sync(65535u", "cp.async", "atomicAdd_block", "div.full", "atomicExch", "set.eq",
	} {
		if !strings.Contains(all.String(), construct) {
			t.Errorf("no kernel has %q", construct)
		}
	}
}

// TestKernelsAreRaceFree also shows, by running them, that they stay in bounds.
func TestKernelsAreRaceFree(t *testing.T) {
	eachSeed(t, randkernel.Generate, *seedCount, func(t *testing.T, s subject) {
		if result := s.original.Stability(); result.Verdict != equivalence.Exact {
			t.Errorf("the schedules disagree: %v", result)
		}
		cooperates := slices.ContainsFunc((*ptx.Kernel)(s.kernel).Entry().Body, func(statement ptx.Statement) bool {
			in, ok := statement.(*ptx.Instruction)
			return ok && (in.Effects().Any(ptx.SyncsBlock|ptx.SyncsWarp) || in.Space() == ptx.Shared)
		})
		if cooperates && !randkernel.Generate(s.seed).Cooperates {
			t.Error("a kernel of independent threads synchronises or shares memory")
		}
	})
}

// TestDebugBuildsAgree runs very different code for the same source. Undefined
// behaviour in a kernel, or a fault in the emulator, would set the two apart.
func TestDebugBuildsAgree(t *testing.T) {
	nvcc := testenv.Nvcc(t)
	eachSeed(t, randkernel.Generate, *seedCount/10, func(t *testing.T, s subject) {
		debug := filepath.Join(t.TempDir(), "debug.ptx")
		source := strings.TrimSuffix(s.workload.File, ".yaml") + ".cu"
		if output, err := exec.CommandContext(t.Context(), nvcc, "-G", "-ptx", "-arch=sm_90", "-o", debug, source).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		text, err := os.ReadFile(debug)
		if err != nil {
			t.Fatal(err)
		}
		result, err := s.original.Check(t.Context(), string(text), s.kernel.Entry(), s.workload.Launch, nil)
		if err != nil || result.Verdict != equivalence.Exact {
			t.Errorf("got %v, %v", result, err)
		}
	})
}
