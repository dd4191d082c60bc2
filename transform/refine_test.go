package transform

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/kernels"
)

func flatPlan(t *testing.T, attributes, body string) *Plan {
	t.Helper()
	k, err := kernels.Parse("k.ptx", []byte(`.version 8.0
.target sm_90
.address_size 64
.visible .entry k(.param .u64 out) `+attributes+` {
	.reg .b32 %r<4>;
	.reg .b64 %a;
	ld.param.u64 %a, [out];
	mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;
	mad.lo.u32 %r0, %r0, %r1, %r2;
	`+body+`
	mad.wide.u32 %a, %r0, 4, %a;
	st.global.u32 [%a], %r1;
	ret;
}`), "k")
	if err != nil {
		t.Fatal(err)
	}
	plan, err := Analyse(k, kernels.Launch{Grid: kernels.Dim3{4096, 1, 1}, Block: kernels.Dim3{256, 1, 1}})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestLimitsOnRegisters(t *testing.T) {
	for _, c := range []struct{ author, config, want string }{
		{"", "w128-f2", ""},
		{".maxnreg 24", "w128", ".maxnreg 24"},
		{".maxnreg 24", "w128-f4", ".maxnreg 96"},
		{".maxnreg 24", "w1024-f4", ""},
		{".maxntid 256 .minnctapersm 8", "w128-f2", ".maxnreg 64"},
		{".maxnreg 24", "w128-f4-r64", ".maxnreg 64"},
		{"", "w512-r255", ".maxnreg 128"},
	} {
		v, err := flatPlan(t, c.author, "").Apply(config(t, c.config))
		if err != nil {
			t.Fatal(err)
		}
		_, variant, _ := strings.Cut(v.PTX, ".entry "+v.Entry)
		if !strings.Contains(variant, c.want) || c.want == "" && strings.Contains(variant, ".maxnreg") {
			t.Errorf("%s with %q: want %q in\n%s", c.config, c.author, c.want, variant)
		}
	}
}

func TestAFlatLaunchIsOfferedOnlyFlatConfigs(t *testing.T) {
	plan := flatPlan(t, "", "mov.u32 %r3, %ctaid.z; mad.lo.u32 %r0, %r3, 1048576, %r0;")
	deep := func(c Config) bool { return c.Factor[2] > 1 || c.Blocks[2] > 1 || c.Workgroup[2] > 1 }
	for depth, want := range map[uint32]bool{1: false, 8: true} {
		candidates := plan.CandidatesAt(kernels.Launch{Grid: kernels.Dim3{4096, 1, depth}, Block: kernels.Dim3{256, 1, 1}})
		if len(candidates) < 10 || slices.ContainsFunc(candidates, deep) != want {
			t.Errorf("a grid %d deep is offered %v", depth, candidates)
		}
	}
}

func TestOnlyALoopThatLoadsIsUnrolled(t *testing.T) {
	loop := ".reg .pred %p; mov.u32 %r3, 0; L: ld.global.u32 %r2, [%a]; add.u32 %r1, %r1, %r2; add.u64 %a, %a, 4;" +
		"add.u32 %r3, %r3, 1; setp.lt.u32 %p, %r3, 1000; @%p bra L;"
	for body, want := range map[string][]Config{"": nil, loop: {config(t, "w64-u4"), config(t, "w64-r255")}} {
		if got := flatPlan(t, "", body).Refinements(config(t, "w64")); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v for %q", got, want, body)
		}
	}
}

func TestKernelsThatKeepSumsInMemory(t *testing.T) {
	testenv.NVRTC(t)
	files, _ := filepath.Glob("../benchmarks/naive/kernels/*.yaml")
	if len(files) < 12 {
		t.Fatalf("only %d kernels", len(files))
	}
	for i, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			sizes, err := kernels.LoadWorkloads(file)
			if err != nil {
				t.Fatal(err)
			}
			s := subjectAt(t, sizes, "tiny")
			reference := s.reference(t)
			for _, c := range append(sample(s.plan.Sweep(), 2, uint64(i)), config(t, "t1"), config(t, "t1-u4")) {
				if result, err := s.compare(t, reference, s.checked(t, c)); err != nil || result.Verdict != equivalence.Exact {
					t.Errorf("%s: %v, %v", c, result, err)
				}
			}
		})
	}
}
