package collect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/measure/bench"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

func TestRerunMeasuresOnlyWhatIsNew(t *testing.T) {
	path := newPath(t)
	first := withVariants(Emulator, "right", "wrong", "refused")
	again := first
	again.Round = 1
	for i, step := range []struct {
		options       Options
		made, resumed int
	}{
		{first, 4, 0},
		{first, 0, 4},
		{withVariants(Emulator, "right", "right", "refused"), 1, 3}, // the engine now writes another variant
		{again, 4, 0},
	} {
		var last Progress
		step.options.Progress = func(p Progress) { last = p }
		summary, _ := collected(t, oneSize(Emulator), path, step.options)
		made := summary.checked() + summary.Counts[datasets.Refused]
		if made != step.made || summary.Resumed != step.resumed || last != (Progress{4, 4, "twice"}) {
			t.Errorf("run %d: want %d new and %d resumed, got %+v and\n%v", i, step.made, step.resumed, last, summary)
		}
	}
}

func TestRecordsDescribeTheWorkload(t *testing.T) {
	path := newPath(t)
	collected(t, oneSize(Emulator), path, withVariants(Emulator))
	dataset := must(datasets.Open(path))
	w := dataset.Workloads[0]
	if want := []datasets.Scalar{
		{Index: 0, Name: "out", Bytes: "0400000000400000"}, {Index: 1, Name: "in", Bytes: "0000000000410000"}, {Index: 2, Name: "n", Bytes: "46000000"},
	}; w.Name != "twice" || w.Size != "tiny" || !reflect.DeepEqual(w.Scalars, want) {
		t.Errorf("got %+v", w)
	}
	if dataset.Devices[0].GPU != datasets.Emulator || dataset.Kernels[0].Entry != "twice" {
		t.Errorf("got %+v and the entry %s", dataset.Devices, dataset.Kernels[0].Entry)
	}
}

func TestRecordsCarryTheOrigin(t *testing.T) {
	for _, want := range []datasets.Origin{datasets.Written, datasets.Generated, datasets.Tuning} {
		path := newPath(t)
		collected(t, edited(t, "version: 1", "version: 1\norigin: "+string(want)), path, withVariants(Emulator))
		if got := must(datasets.Open(path)).Workloads[0].Origin; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// edited loads a copy of the workload "twice" with some text replaced, in it and in its PTX.
func edited(t *testing.T, replacements ...string) []*kernels.Workload {
	t.Helper()
	folder := t.TempDir()
	for _, name := range []string{"twice.yaml", "kernels.ptx"} {
		text := strings.NewReplacer(replacements...).Replace(string(must(os.ReadFile(filepath.Join("testdata", name)))))
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return must(kernels.LoadWorkloads(filepath.Join(folder, "twice.yaml")))
}

func wantBadInput(t *testing.T, workloads []*kernels.Workload, device Device, want string) {
	t.Helper()
	path := newPath(t)
	if _, err := Run(t.Context(), workloads, path, withVariants(device)); !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want bad input with %q", err, want)
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%q left a dataset behind", want)
	}
}

func TestBadInputLeavesNoDataset(t *testing.T) {
	wantBadInput(t, edited(t, "kernel: twice", "kernel: thrice"), Emulator, "thrice")
	wantBadInput(t, nil, Emulator, "nothing to measure")
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	wantBadInput(t, load("twice"), GPU, "NVIDIA")
}

func TestWorkloadThatChangesDuringARunIsNoticed(t *testing.T) {
	workloads := edited(t)
	text := strings.Replace(string(must(os.ReadFile(workloads[0].File))), "[1, 2]", "[1, 3]", 1)
	if err := os.WriteFile(workloads[0].File, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), workloads, newPath(t), withVariants(Emulator)); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
}

func TestShardsAreDisjointBalancedAndCoverAll(t *testing.T) {
	corpus := GPU.Sizes(must(kernels.Corpus()))
	weights, trials, all := must(weigh(t.Context(), corpus)), map[*kernels.Workload]int{}, 0
	plans := map[string]*transform.Plan{}
	for _, w := range corpus {
		if plans[w.Name] == nil {
			plans[w.Name] = must(transform.Analyse(must(w.Kernel(t.Context(), 0)), w.Launch))
		}
		trials[w] = 1 + len(plans[w.Name].Launchable(plans[w.Name].Candidates(), w.Launch))
		all += trials[w]
	}
	for _, c := range []struct{ first, count int }{{1, 1}, {0, 3}, {1, 8}, {1, 32}, {1, 200}} {
		owner, total := map[string]int{}, 0
		for i := c.first; i < c.first+c.count; i++ {
			load := 0
			for _, w := range must(ParseShard(fmt.Sprint(i, "/", c.count))).take(corpus, weights) {
				if other, taken := owner[w.Name]; taken && other != i {
					t.Errorf("%s is in shards %d and %d of %d", w.Name, other, i, c.count)
				}
				owner[w.Name], load = i, load+trials[w]
			}
			if total += load; c.count <= 32 && float64(load) > 1.03*float64(all)/float64(c.count) {
				t.Errorf("shard %d of %d has %d of %d trials", i, c.count, load, all)
			}
		}
		if total != all {
			t.Errorf("%d shards cover %d of %d trials", c.count, total, all)
		}
	}
	for _, bad := range []string{"", "2", "4/3", "-1/3", "0/0", "a/b", "1/2/3"} {
		if _, err := ParseShard(bad); !fault.IsInput(err) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestSampleIsSeededAndSharedBetweenSizes(t *testing.T) {
	var all []transform.Config
	for i := range 100 {
		all = append(all, nth(i))
	}
	sizes := load("twice")
	sample := func(n int, seed uint64, size int) []transform.Config {
		return Sample(Only(all...), n, seed)(sizes[size], nil)
	}
	if got := sample(5, 1, 0); len(got) != 5 || !slices.Equal(got, sample(5, 1, 1)) || slices.Equal(got, sample(5, 2, 0)) {
		t.Errorf("got %v, then %v for another size and %v for another seed", got, sample(5, 1, 1), sample(5, 2, 0))
	}
	if got := len(sample(500, 1, 0)); got != 100 || all[0] != nth(0) {
		t.Errorf("a sample of all has %d configs, and the list now starts with %v", got, all[0])
	}
}

func TestSizes(t *testing.T) {
	workloads := slices.Concat(load("twice"), load("cooperative"))
	for device, want := range map[Device][]string{GPU: {"small", "large", "fits", "too_large"}, Emulator: {"tiny", "odd", "fits"}} {
		var got []string
		for _, w := range device.Sizes(workloads) {
			got = append(got, w.Size)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", device, got, want)
		}
	}
}

func TestBaselineFollowsDriftButNotOneStrayTime(t *testing.T) {
	b := baseline{times: []time.Duration{100, 100, 900}}
	if got := b.time(); got != 100 {
		t.Errorf("after one stray time: %d", got)
	}
	b.times = append(b.times, 120, 121)
	if got := b.time(); got != 121 {
		t.Errorf("after a drift: %d", got)
	}
	if b.trials = baselineInterval; !b.stale(bench.Quick) || b.stale(bench.CheckOnly) {
		t.Error("the original is timed again only where variants are timed")
	}
}
