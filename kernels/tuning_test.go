package kernels

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/internal/fault"
)

const tunedYAML = `version: 1
source: scale.cu
kernel: scale<T, PER>
variables: {n: 4096, tile: BLOCK * PER}
parameters:
  BLOCK: {from: 32, to: 2048, times: 2}
  PER: {from: 1, to: 7, step: 3, default: 4}
  T: [float, double]
  EXTRA: ["", const]
constraints:
  - tile >= 256
  - T != "double" or PER == 1
grid: ceil(n / tile)
block: BLOCK
arguments:
  - {name: out, type: float, count: n, output: true, expected: {pattern: 2 * i}}
  - {name: per, type: int, value: PER}
check: {source: plain.cu, kernel: plain, grid: n / 128, block: 128}
`

// readTuned reads tunedYAML with some replacements. Loading a kernel fails, and says what was asked for.
func readTuned(replacements ...string) (*Workload, error) {
	text := strings.NewReplacer(replacements...).Replace(tunedYAML)
	workloads, err := readWorkloads("w.yaml", []byte(text), "/w.yaml", func(_ context.Context, path, name string, options CompileOptions) (*Kernel, error) {
		return nil, fmt.Errorf("%s %s %v", path, name, options.Defines)
	})
	if err != nil {
		return nil, err
	}
	return workloads[0], nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestParameters(t *testing.T) {
	w := must(readTuned())
	wantText(t, w.Space().Parameters(), "[{BLOCK [32 64 128 256 512 1024 2048]} {PER [1 4 7]} {T [float double]} {EXTRA [ const]}]")
	// PER = 1 has four blocks and two types, and the others six blocks and one.
	if n := must(w.Space().Count()); n != (4*2+6+6)*2 {
		t.Errorf("there are %d settings", n)
	}
	_, err := w.Kernel(t.Context(), 0)
	wantText(t, err, "/scale.cu scale<float, 4> [BLOCK=64 EXTRA=]")
}

func TestDefaultSetting(t *testing.T) {
	for _, c := range []struct {
		why          string
		replacements []string
		want         []int
	}{
		{"the first valid values", []string{", default: 4", "", "256", "200"}, []int{0, 2, 0, 0}},
		{"a default among many settings", []string{"tile >= 256", "BLOCK > 32 or PER != 4", `["", const]`, "{from: 1, to: 65536}"}, []int{1, 1, 0, 0}},
		{"a block that can be launched", []string{"{from: 32, to: 2048, times: 2}", "[2048, 64]", `["", const]`, "{from: 1, to: 65536}"}, []int{1, 1, 0, 0}},
		{"a grid that is not empty", []string{"ceil(n / tile)", "floor(tile / 1024)"}, []int{3, 1, 0, 0}},
		{"no remainder by zero", []string{"tile >= 256", "n % (BLOCK - 32) != 1"}, []int{1, 1, 0, 0}},
	} {
		if w, err := readTuned(c.replacements...); err != nil {
			t.Errorf("%s: %v", c.why, err)
		} else if !slices.Equal(w.Setting(), c.want) {
			t.Errorf("%s: got %v, want %v", c.why, w.Setting(), c.want)
		}
	}
}

func TestWith(t *testing.T) {
	w := must(readTuned())
	if _, err := w.With([]int{6, 0, 0, 0}); !errors.As(err, new(*SettingError)) {
		t.Errorf("a block of 2048 gave %v", err)
	}
	other := must(w.With([]int{3, 0, 1, 1}))
	wantText(t, []any{other.Launch.Grid, other.Launch.Block, other.Scalars()[1], other.Setting(), w.Launch.Block}, "[16 256 [1 0 0 0] [3 0 1 1] 64]")
	_, err := other.Kernel(t.Context(), 0)
	wantText(t, err, "scale<double, 1> [BLOCK=256 EXTRA=const]")
	_, err = w.With([]int{0})
	wantText(t, err, "has 4 parameters, not 1")
	_, err = w.With([]int{7, 0, 0, 0})
	wantText(t, err, "BLOCK has no value number 7")
	_, err = must(readTuned("count: n", "count: tile")).With([]int{4, 0, 0, 0})
	wantText(t, err, "depends on the parameters")
}

func TestChecker(t *testing.T) {
	w := must(readTuned())
	checker := must(w.Checker())
	_, err := checker.Kernel(t.Context(), 0)
	wantText(t, err, "/plain.cu plain [")
	data := make([]byte, 4)
	if err := checker.Buffers[0].Expected.Fill(data, 21); err != nil || Float32.Value(data) != 42 || w.Buffers[0].Expected != nil {
		t.Errorf("element 21 is expected to be %v (%v)", Float32.Value(data), err)
	}
	wantText(t, []Dim3{checker.Launch.Grid, checker.Launch.Block}, "[32 128]")
	if back := must(checker.With(w.Setting())); back.Hash() != w.Hash() {
		t.Error("the checker does not lead back to the workload")
	}
}

func TestExpectedFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "out.bin", "\x01\x02\x03")
	w := mustWorkloads(t, dir, "{version: 1, source: a.cu, grid: 1, block: 3, arguments: [{type: u8, count: 3, output: true, expected: out.bin}]}")[0]
	data := make([]byte, 3)
	if err := must(w.Checker()).Buffers[0].Expected.Fill(data, 0); err != nil || string(data) != "\x01\x02\x03" {
		t.Errorf("got %v (%v)", data, err)
	}
	if n := must(w.Space().Count()); n != 1 || !w.Search.Coarsening {
		t.Errorf("without parameters there are %d settings, and the search is %+v", n, w.Search)
	}
}

func TestSearch(t *testing.T) {
	if got := must(readTuned()).Search; got != (Search{}) {
		t.Errorf("the default is %+v", got)
	}
	got := must(readTuned("version: 1", "version: 1\nsearch: {coarsening: true, strategy: swarm, budget: 50, share: 0.25, seconds: 2 * 60}")).Search
	if got != (Search{true, "swarm", 50, 0.25, 2 * time.Minute}) {
		t.Errorf("got %+v", got)
	}
}

func TestTuningFaults(t *testing.T) {
	var many string
	for i := range 64 {
		many += fmt.Sprintf("  P%d: [1, 2]\n", i)
	}
	for _, c := range [][3]string{
		{"  EXTRA:", "  2X:", `w.yaml:9: "2X" cannot name a parameter`},
		{"[float, double]", "[1, 1.0]", "has the value 1.0 twice"},
		{"[float, double]", "[]", "T has no values"},
		{"[float, double]", `["a\nb"]`, "several lines"},
		{"[float, double]", "{values: [1], to: 2}", "to does not apply to a list of values"},
		{"default: 4", "default: 5", "is not one of its values"},
		{"step: 3", "step: 0", "must rise"},
		{"step: 3", "step: 3, times: 2", "cannot both be given"},
		{"from: 32, ", "", `"from" is missing`},
		{"to: 7", "to: 1e9", "over 65536 values"},
		{"constraints:", many + "constraints:", "2^62 settings"},
		{"n: 4096", "n: 4096, PER: 1", "both a variable and a parameter"},
		{"BLOCK * PER", "tile + 1", "in terms of itself"},
		{"tile >= 256", "tyle >= 256", `w.yaml:11: constraints: "tyle" is not defined`},
		{"tile >= 256", "n < 1", "never holds"},
		{"tile >= 256", "PER != 4", "no setting was found"},
		{"tile >= 256", "BLOCK > 1024", "w.yaml:14:"},
		{"output: true, ", "", "is expected to change but is not an output"},
		{"{pattern: 2 * i}", "absent.bin", "does not exist"},
		{"grid: n / 128", "grid: n / 127", "not a whole number"},
		{"version: 1", "version: 1\nsearch: {share: 2}", "must be from 0 to 1"},
		{tunedYAML, "{version: 1, source: a.cu, grid: 1, block: 1, arguments: [], constraints: [1]}", "a workload without parameters"},
	} {
		if _, err := readTuned(c[0], c[1]); !fault.IsInput(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.40s gave %v, want %q", c[1], err, c[2])
		}
	}
}

// Trying each of 10^18 settings would never end.
func TestAConstraintOnManyParametersPrunesEarly(t *testing.T) {
	for sum, want := range map[string]string{"5990": "989 999 999 999 999 999", "1": "no setting was found", "6001": "no setting was found"} {
		text := "version: 1\nsource: a.cu\ngrid: 1\nblock: 1\narguments: []\nconstraints: [A + B + C + D + E + F == " + sum + "]\nparameters:\n"
		for _, name := range "ABCDEF" {
			text += "  " + string(name) + ": {from: 1, to: 1000}\n"
		}
		w, err := readTuned(tunedYAML, text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(w.Setting())
		}
		if !strings.Contains(got, want) {
			t.Errorf("a sum of %s gave %s, want %s", sum, got, want)
		}
	}
}
