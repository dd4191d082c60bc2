package predict

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fixture has a model of two splits, which likes any coarsening and dislikes a low occupancy. It was trained on nothing.
func fixture(gpuName string) Options {
	return Options{GPU: gpuName, Model: must(model.Load("../model/testdata/v1.model"))}
}

func corpus(t *testing.T, name string) (*kernels.Workload, *kernels.Kernel) {
	w := must(kernels.FindWorkload("", name, ""))
	return w, must(w.Kernel(t.Context(), 0))
}

func checkInvariants(t *testing.T, p *Prediction) {
	t.Helper()
	if !slices.IsSortedFunc(p.Candidates, func(a, b Candidate) int { return cmp.Compare(b.Speedup, a.Speedup) }) {
		t.Errorf("the candidates are not best first: %v", p.Candidates)
	}
	original := Candidate{Config: transform.Original, Speedup: 1}
	if !slices.Contains(p.Candidates, original) {
		t.Errorf("the original is missing from %v", p.Candidates)
	}
	if !slices.Contains(p.Candidates, p.Chosen) || (p.Verdict == model.GainLikely) != (p.Chosen.Speedup > 1) {
		t.Errorf("chose %v, as %v", p.Chosen, p.Verdict)
	}
	seen := map[transform.Config]bool{}
	for _, c := range p.Candidates {
		if seen[c.Config] || !(c.Speedup > 0) || math.IsInf(c.Speedup, 0) || !(c.Risk >= 0 && c.Risk <= 1) {
			t.Errorf("%v is listed twice, or has no speedup", c)
		}
		seen[c.Config] = true
	}
}

// The choice for the reference size must give the original's results at a size that the emulator can run.
func TestEmbeddedModelOnTheCorpus(t *testing.T) {
	if _, err := model.Default(); err != nil {
		t.Fatal(err)
	}
	// The emulator never fuses, so it is the variants without pinning that match their originals there.
	t.Setenv(toolchain.Ptxas.Variable(), "none")
	all := must(kernels.Corpus())
	for _, w := range slices.DeleteFunc(slices.Clone(all), func(w *kernels.Workload) bool { return !w.Reference }) {
		t.Run(w.Name, func(t *testing.T) {
			k := must(w.Kernel(t.Context(), 0))
			p := must(Choose(k, w.Launch, Options{GPU: "h100", Inexact: true}))
			checkInvariants(t, p)

			tiny := all[slices.IndexFunc(all, func(other *kernels.Workload) bool { return other.Name == w.Name && other.Tiny })]
			r := must(Apply(k, tiny.Launch, p.Chosen.Config))
			reference := must(equivalence.Reference(t.Context(), tiny, k))
			if got := must(reference.Check(t.Context(), r.Variant.PTX, r.Variant.Entry, r.Launch, r.ExtraArgs)); got.Verdict == equivalence.Mismatch {
				t.Errorf("%v: %v", p.Chosen.Config, got)
			}
		})
	}
}

func TestChoiceIsAppliedAndExplained(t *testing.T) {
	w, k := corpus(t, "matmul")
	p := must(Choose(k, w.Launch, fixture("H100")))
	checkInvariants(t, p)
	if p.GPU != "h100" || p.Chosen.Config.Copies() < 2 {
		t.Fatalf("chose %v for %s", p.Chosen, p.GPU)
	}
	got := must(p.Apply())
	want := must(Apply(k, w.Launch, p.Chosen.Config))
	if want.Warnings = p.Warnings; !reflect.DeepEqual(got, want) || !slices.Equal(got.ExtraArgs, w.Launch.Grid[:]) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	reasons := p.Reasons(p.Chosen.Config)
	if len(reasons) != 2 || !strings.Contains(reasons[0].Text, "does the work of") || reasons[0].Effect <= max(1, reasons[1].Effect) {
		t.Errorf("the reasons are %v", reasons)
	}
	if reasons := p.Reasons(transform.Original); reasons != nil {
		t.Errorf("the original has the reasons %v", reasons)
	}
}

func TestSmallLaunchIsLeftAlone(t *testing.T) {
	w, k := corpus(t, "saxpy")
	launch := w.Launch
	launch.Grid = kernels.Dim3{1, 1, 1}
	p := must(Choose(k, launch, fixture("h100")))
	checkInvariants(t, p)
	r := must(p.Apply())
	if p.Verdict != model.LaunchTooSmall || r.Variant.PTX != k.PTX() || r.Variant.Entry != k.Entry() || r.Launch != launch || len(r.ExtraArgs) != 0 {
		t.Errorf("as %v, got entry %s, %+v and %v", p.Verdict, r.Variant.Entry, r.Launch, r.ExtraArgs)
	}
}

func TestCandidatesFitTheGrid(t *testing.T) {
	w, k := corpus(t, "matmul")
	tall := w.Launch
	tall.Grid = kernels.Dim3{1, 65535, 1}
	usual, p := must(Choose(k, w.Launch, fixture("h100"))), must(Choose(k, tall, fixture("h100")))
	if len(p.Candidates) >= len(usual.Candidates) || len(p.Candidates) < 2 {
		t.Errorf("%d candidates at the tallest grid, and %d at a usual one", len(p.Candidates), len(usual.Candidates))
	}
	for _, c := range p.Candidates {
		if r, err := Apply(k, tall, c.Config); err != nil || r.Launch.Check() != nil {
			t.Errorf("%v: %+v, %v", c.Config, r, err)
		}
	}
}

const unknown = `.version 8.0
.target sm_90
.address_size 64
.visible .entry unknown()
{
	frobnicate;
	ret;
}
`

func TestUntransformableKernelIsNoError(t *testing.T) {
	k := must(kernels.Parse("unknown.ptx", []byte(unknown), ""))
	p := must(Choose(k, kernels.Launch{Grid: kernels.Dim3{4096, 1, 1}, Block: kernels.Dim3{256, 1, 1}}, fixture("h100")))
	checkInvariants(t, p)
	if len(p.Candidates) != 1 || len(p.Refusals) == 0 || p.Refusals[0].Line != 6 || must(p.Apply()).Variant.PTX != k.PTX() {
		t.Errorf("got %v and %v", p.Candidates, p.Refusals)
	}
}

func TestBadInput(t *testing.T) {
	w, k := corpus(t, "saxpy")
	if _, err := Choose(k, w.Launch, fixture("voodoo2")); !fault.IsInput(err) {
		t.Errorf("an unknown GPU gave %v", err)
	}
	if _, err := Choose(k, kernels.Launch{}, fixture("h100")); !fault.IsInput(err) {
		t.Errorf("an empty launch gave %v", err)
	}
	if _, err := Apply(k, kernels.Launch{}, transform.Original); !fault.IsInput(err) {
		t.Errorf("an empty launch gave %v", err)
	}
}

func TestConcurrentUse(t *testing.T) {
	w, k := corpus(t, "reduce")
	options := fixture("h100")
	results := make([]*Result, 4)
	var tasks sync.WaitGroup
	for i := range results {
		tasks.Go(func() { results[i] = must(must(Choose(k, w.Launch, options)).Apply()) })
	}
	tasks.Wait()
	for _, r := range results[1:] {
		if !reflect.DeepEqual(r, results[0]) {
			t.Errorf("got %v and %v", r.Variant.Config, results[0].Variant.Config)
		}
	}
}

func TestKernelsThatNeedAGPUCheckAreLeftAlone(t *testing.T) {
	testenv.NVRTC(t)
	for name, want := range map[string]model.Verdict{"look_back": model.WaitsForOtherBlocks} {
		w := must(kernels.FindWorkload("../transform/testdata/reach/"+name+".yaml", "", ""))
		launch := w.Launch
		launch.Grid[0] = 60_000
		if p := must(Choose(must(w.Kernel(t.Context(), 0)), launch, fixture("h100"))); p.Verdict != want || p.Chosen.Config != transform.Original || p.Candidates[0].Speedup <= 1 {
			t.Errorf("%s: chose %v of %v, as %v", name, p.Chosen, p.Candidates, p.Verdict)
		}
	}
}

func TestAnUnseenGPUStillGetsAClearWin(t *testing.T) {
	w, k := corpus(t, "matmul")
	for _, name := range []string{"a100", "l4", "rtx4090", "b200"} {
		p := must(Choose(k, w.Launch, Options{GPU: name}))
		if p.Chosen.Config.Copies() < 2 || !strings.Contains(strings.Join(p.Warnings, ""), "not trained on the "+name) {
			t.Errorf("%s: chose %v, with the warnings %q", name, p.Chosen, p.Warnings)
		}
	}
}

func TestSharedMemoryLeftOut(t *testing.T) {
	const text = `.version 8.0
.target sm_90
.address_size 64
.extern .shared .align 4 .b8 tile[];
.entry k() { .reg .b32 %r; mov.u32 %r, tile; st.shared.u32 [%r], 1; ret; }`
	options := fixture("h100")
	cache := Cache{GPU: options.GPU, Model: options.Model}
	program := must(cache.Compile(t.Context(), Source{File: "k.ptx", Text: text}))
	for _, launch := range []kernels.Launch{{}, {SharedBytes: 64}, {NoShared: true}, {}} {
		leftOut := launch == kernels.Launch{}
		launch.Grid, launch.Block = kernels.Dim3{1 << 20, 1, 1}, kernels.Dim3{64, 1, 1}
		choice := must(program.For(launch, nil))
		if (choice.Variant.Config == transform.Original) != leftOut || strings.Contains(strings.Join(choice.Warnings, ""), "SharedBytes") != leftOut {
			t.Errorf("%+v: chose %v, with %q", launch, choice.Variant.Config, choice.Warnings)
		}
		if _, err := Apply(program.Kernel(), launch, must(transform.ParseConfig("b2"))); fault.IsInput(err) != leftOut || (err != nil) != leftOut {
			t.Errorf("%+v: Apply gave %v", launch, err)
		}
		checkInvariants(t, must(Choose(program.Kernel(), launch, options)))
	}
}
