package features

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/native/sass"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

var (
	line   = kernels.Launch{Grid: kernels.Dim3{1 << 18, 1, 1}, Block: kernels.Dim3{256, 1, 1}}
	square = kernels.Launch{Grid: kernels.Dim3{128, 128, 1}, Block: kernels.Dim3{32, 32, 1}}

	launches = map[string]kernels.Launch{
		"add": line, "rows": line, "strided": line, "gather": line, "halve": line, "where": line,
		"sum": line, "record": line, "tally": {Grid: kernels.Dim3{128, 128, 1}, Block: kernels.Dim3{256, 1, 1}},
		"transpose": square, "product": square, "box": square, "flip": square,
	}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func source() string { return string(must(os.ReadFile("testdata/kernels.ptx"))) }

func planOf(text, name string, launch kernels.Launch) *transform.Plan {
	return must(transform.Analyse(must(kernels.Parse("kernels.ptx", []byte(text), name)), launch))
}

func valueOf(e *Extractor, config, feature string) float64 {
	return must(e.Vector(must(transform.ParseConfig(config))))[slices.Index(Names(), feature)]
}

func TestKnownValues(t *testing.T) {
	for _, test := range []struct {
		kernel, config, feature string
		low, high               float64
	}{
		{"add", "original", "load_sectors", 4, 4},
		{"add", "original", "thread_bytes", 12, 12},
		{"add", "original", "estimated_speedup", 1, 1},
		{"add", "original", "estimated_us", 240, 400}, // 12 bytes for each of 2^26 threads at 3,350 GB/s is the floor
		{"add", "original", "occupancy", 1, 1},
		{"add", "original", "bounds_branches", 1, 1},
		{"add", "original", "memory_waits", 1, 1},
		{"add", "w32", "occupancy", 0.5, 0.5},
		{"add", "w256-f4", "vector_bytes", 16, 16},
		{"add", "w256-f4", "load_efficiency", 1, 1},
		{"add", "w256-f8", "load_efficiency", 0.5, 0.5},
		{"add", "w256-f4-s256", "vector_bytes", 4, 4},
		{"add", "w256-f4-s256", "load_sectors", 4, 4},
		{"add", "w256-f4-s256", "load_reuse", 0, 0},
		{"add", "w256-f4-s256", "serial_work", 0, 0},
		{"add", "w256-f4-s256-serial", "serial_work", 0.5, 1},
		{"add", "w128-f2", "workgroups_per_sm", (1 << 18) / 132.0, (1 << 18) / 132.0},
		{"gather", "original", "memory_waits", 2, 2},
		{"gather", "original", "irregular_accesses", 1.0 / 3, 1.0 / 3},
		{"gather", "original", "load_sectors", 18, 18},
		{"rows", "original", "load_sectors", 2.5, 2.5},
		{"rows", "w256", "estimated_speedup", 1, 1},
		{"rows", "w64-f4", "load_reuse", 0.375, 0.375},
		{"rows", "w256-f4-s256", "load_reuse", 0, 0},
		{"strided", "original", "memory_waits", 1, 1},
		{"transpose", "original", "store_sectors", 32, 32},
		{"transpose", "w8x32", "store_sectors", 8, 8},
		{"product", "original", "loop_work", 0.99, 1},
		{"product", "original", "broadcast_loads", 0.5, 0.5},
		{"product", "original", "memory_waits", 510, 514},
		{"product", "w32x8-f4x4-s32", "load_reuse", 0.75, 0.75},
		{"product", "w32x8-f4x4-s32", "shared_work", 0.6, 0.9},
		{"product", "w32x8-f1x4", "load_reuse", 0.375, 0.375},
		{"box", "w32x8-f4", "load_reuse", 0.5, 0.5},       // 18 loads for 36
		{"box", "w32x8-f2x2", "load_reuse", 0.555, 0.556}, // 16 for 36
		{"box", "w32x8-f4-s32", "load_reuse", 0, 0},
		{"halve", "w256", "serial_work", 0, 0},
		{"halve", "w256-f2", "serial_work", 0.7, 1},
		{"halve", "w256-f2-agree", "serial_work", 0, 0},
		{"halve", "w256-f2-agree", "data_work", 0.7, 1},
		{"sum", "original", "spared_accesses", 0, 0},
		{"sum", "w128", "spared_accesses", 0.4, 0.75},
		{"record", "original", "vector_bytes", 4, 4},
		{"record", "w128", "vector_bytes", 10, 10}, // a load of 16 and a store of 4
		{"tally", "w128", "atomic_conflicts", 0, 0},
		{"tally", "w16x8", "atomic_conflicts", 0.9, 1},
		{"add", "w128", "piece_bytes", 512, 512},
		{"flip", "original", "bank_passes", 16.5, 16.5},
		{"flip", "original", "barriers", 1, 1},
		{"flip", "b2", "shared_bytes", 8192, 8192},
		{"flip", "b2", "shared_reuse", 0, 0},
		{"flip", "t1x4", "shared_bytes", 4096, 4096},
		{"flip", "t1x4", "workgroup_threads", 256, 256},
	} {
		launch := launches[test.kernel]
		got := valueOf(must(New(planOf(source(), test.kernel, launch), launch, "h100", nil)), test.config, test.feature)
		if got < test.low-1e-9 || got > test.high+1e-9 {
			t.Errorf("%s, %s: %s is %v, want %v to %v", test.kernel, test.config, test.feature, got, test.low, test.high)
		}
	}
}

func TestMachineCodeCorrectsTheEstimate(t *testing.T) {
	e := must(New(planOf(source(), "add", line), line, "h100", nil))
	original := Machine{Registers: 12, Code: sass.Code{Straight: sass.Stretch{Instructions: 20, Loads: 2, LoadedBytes: 8, Stores: 1, StoredBytes: 4, Waits: 1}}}
	vectors := Machine{Registers: 24, Code: sass.Code{Straight: sass.Stretch{Instructions: 40, Loads: 2, LoadedBytes: 32, Stores: 1, StoredBytes: 16, Waits: 1}}}
	scalars, greedy := vectors, vectors
	scalars.Code.Straight.Loads, scalars.Code.Straight.Stores, greedy.Registers = 8, 4, 128
	for _, test := range []struct {
		variant   Machine
		feature   string
		low, high float64
	}{
		{vectors, "machine_instruction_change", 0.5, 0.5},
		{vectors, "machine_load_change", 0.25, 0.25},
		{vectors, "machine_surprise", 0.97, 1.03},
		{vectors, "machine_warp_change", 1, 1},
		{scalars, "machine_l1_change", 2, 4},
		{greedy, "machine_warp_change", 0.25, 0.25},
		{greedy, "machine_surprise", 0, 0.95},
	} {
		vector := must(e.MachineVector(must(transform.ParseConfig("w256-f4")), test.variant, original))
		if got := vector[slices.Index(MachineNames(), test.feature)]; got < test.low-1e-9 || got > test.high+1e-9 {
			t.Errorf("%+v: %s is %v, want %v to %v", test.variant, test.feature, got, test.low, test.high)
		}
	}
}

func TestTheCostModelKnowsWhenCoarseningStarvesTheGPU(t *testing.T) {
	speedup := func(grid uint32) float64 {
		launch := kernels.Launch{Grid: kernels.Dim3{grid, grid, 1}, Block: square.Block}
		return valueOf(must(New(planOf(source(), "product", launch), launch, "h100", nil)), "w32x8-f4x4-s32", "estimated_speedup")
	}
	if large, small := speedup(128), speedup(4); large < 1.5 || small > 1 {
		t.Errorf("estimated %.2fx on a large launch and %.2fx on a small one", large, small)
	}
}

func TestEveryVectorIsFiniteAndFreeOfNames(t *testing.T) {
	for name, launch := range launches {
		for _, grid := range []kernels.Dim3{{1, 1, 1}, {77, 3, 1}, launch.Grid} {
			launch.Grid = grid
			plan := planOf(source(), name, launch)
			renamed := planOf(strings.NewReplacer(name+"_param", "other_param", name+"(", "other(").Replace(source()), "other", launch)
			for _, card := range []string{"h100", "t4"} {
				e, other := must(New(plan, launch, card, nil)), must(New(renamed, launch, card, nil))
				for _, config := range plan.Candidates() {
					vector := must(e.Vector(config))
					if !slices.Equal(vector, must(other.Vector(config))) {
						t.Fatalf("%s, %v: the kernel's name changes the vector", name, config)
					}
					for i, value := range vector {
						if math.IsNaN(value) || math.IsInf(value, 0) || value < -1e-9 || table[i].unit == share && value > 1+1e-9 {
							t.Fatalf("%s, %v, grid %v: %s is %v", name, config, grid, table[i].Name, value)
						}
					}
				}
			}
		}
	}
}

func TestErrors(t *testing.T) {
	plan := planOf(source(), "flip", square)
	if _, err := New(plan, square, "voodoo", nil); !fault.IsInput(err) {
		t.Errorf("an unknown GPU: %v", err)
	}
	if _, err := New(plan, line, "h100", nil); err == nil {
		t.Error("a plan for another block was accepted")
	}
	if _, err := must(New(plan, square, "h100", nil)).Vector(must(transform.ParseConfig("w64"))); err == nil {
		t.Error("an illegal config has features")
	}
	if _, err := must(New(planOf(source(), "where", line), line, "h100", nil)).Vector(transform.Original); err == nil || !strings.Contains(err.Error(), "smid") {
		t.Errorf("a refused kernel: %v", err)
	}
}

func TestPhrases(t *testing.T) {
	for _, test := range []struct {
		name  string
		value float64
		want  string
	}{
		{"occupancy", 0.625, "occupancy is 62%"},
		{"waves", 248.24, "the variant fills the GPU 248 times"},
		{"waves", 9.99, "the variant fills the GPU 10 times"},
		{"waves", 0.0000123, "the variant fills the GPU under 0.01 times"},
		{"shared_bytes", 8704, "a workgroup takes 8.5 KiB of shared memory"},
		{"neighbours_x", 0, "the copies are not neighbours in x"},
	} {
		if f, _ := Lookup(test.name); f.Phrase(test.value) != test.want {
			t.Errorf("%q, want %q", f.Phrase(test.value), test.want)
		}
	}
	for i, f := range All() {
		if f.Phrase(0) == f.Phrase(1) || f.Phrase(0) == "" || slices.Index(Names(), f.Name) != i {
			t.Errorf("%s is listed twice, or its phrase ignores its value", f.Name)
		}
	}
}

func TestThePageListsEveryFeatureAndGPU(t *testing.T) {
	var want, got []string
	for _, f := range append(All(), OfMachine()...) {
		want = append(want, fmt.Sprintf("| `%s` | %s |\n", f.Name, f.Meaning))
	}
	for _, name := range gpu.Names() {
		s := must(gpu.Lookup(name))
		want = append(want, fmt.Sprintf("| `%s` | %s | sm_%d | %d | %d | %d |\n", s.Name, s.Model, s.Arch, s.SMs, s.BandwidthGBs, s.L2Bytes>>20))
	}
	for row := range strings.Lines(string(must(os.ReadFile("../docs/features.md")))) {
		if strings.HasPrefix(row, "| `") {
			got = append(got, row)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the rows of docs/features.md should be:\n%s", strings.Join(want, ""))
	}
}

func TestFootprintsAgainstCounting(t *testing.T) {
	for _, runs := range [][]run{
		{{4, 32}}, {{8, 32}}, {{64, 32}}, {{4, 16}, {4096, 2}}, {{4, 3}, {4, 4}}, {{4, 8}, {4096, 3}, {4096, 4}},
		{{4, 3}, {128, 4}}, {{4096, 3}, {8192, 2}}, {{4, 32}, {128, 4}, {4096, 8}, {1 << 20, 2}},
	} {
		addresses := []float64{0}
		for _, r := range runs {
			for _, base := range slices.Clone(addresses) {
				for i := 1.0; i < r.count; i++ {
					addresses = append(addresses, base+i*r.step)
				}
			}
		}
		for _, unit := range []float64{4, gpu.SectorBytes, gpu.LineBytes} {
			touched := map[float64]bool{}
			for _, address := range addresses {
				touched[math.Floor(address/unit)] = true
			}
			if got := (places{}).with(runs...).units(4, unit); got != float64(len(touched)) {
				t.Errorf("%v touch %d units of %v bytes, not %v", runs, len(touched), unit, got)
			}
		}
	}
}

// BenchmarkCandidates is all the features of a prediction, from a kernel that is already analysed.
func BenchmarkCandidates(b *testing.B) {
	for name, text := range map[string]string{"box": source(), "long": longKernel(30_000)} {
		plan := planOf(text, name, square)
		configs := plan.Candidates()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e := must(New(plan, square, "h100", nil))
				for _, config := range configs {
					must(e.Vector(config))
				}
			}
			b.ReportMetric(float64(len(configs)), "configs")
		})
	}
}

// longKernel is loads at many strides, each behind a branch.
func longKernel(instructions int) string {
	var text strings.Builder
	text.WriteString(".version 8.0\n.target sm_90\n.address_size 64\n.entry long(.param .u64 a) {\n.reg .pred %p;\n.reg .b32 %r<3>;\n.reg .b64 %d<2>;\n" +
		"ld.param.u64 %d0, [a];\nmov.u32 %r0, %tid.x;\nmov.u32 %r1, %ctaid.y;\n")
	for i := range instructions / 6 {
		fmt.Fprintf(&text, "setp.lt.u32 %%p, %%r1, %d;\n@%%p bra L%[1]d;\nmul.wide.u32 %%d1, %%r0, %d;\nadd.s64 %%d1, %%d1, %%d0;\n"+
			"ld.global.u32 %%r2, [%%d1];\nadd.s32 %%r1, %%r1, %%r2;\nL%[1]d:\n", i, 4*i)
	}
	return text.String() + "st.global.u32 [%d0], %r1;\nret;\n}\n"
}
