package report_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/datasets/published"
	"github.com/coarsen/coarsen/internal/choice/profile"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/publish/report"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const markup = `k<float>"></title></svg><img src="/image" onerror="fetch('/ran')"><script src="/script"></script>&amp;`

// seen is what testdata/inspect.html says.
type seen struct {
	Headings, Headlines, Kernels, Legend, Faults []string
	// Shown counts the kernels that are left by each choice of the filter.
	Shown       map[string]int
	Dots        []int
	Bars, Links int
	Maps        []heatMap
}

type heatMap struct {
	Title     string
	Predicted int
	Best      []string
}

// inspect opens a report in Chromium. Its security policy is taken out, so that nothing hides behind it.
func inspect(t *testing.T, in report.Input) (s seen) {
	t.Helper()
	chromium, page := testenv.Chromium(t), must(report.HTML(in))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/inspect.html")
		case "/report":
			_, _ = io.WriteString(w, strings.Replace(page, "Content-Security-Policy", "none", 1))
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + t.TempDir(), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it has none for root
	}
	said := regexp.MustCompile(`<pre>(.*)</pre>`).FindSubmatch(must(exec.CommandContext(t.Context(), chromium, args...).Output()))[1]
	must(0, json.Unmarshal([]byte(must(url.PathUnescape(string(said)))), &s))
	if address := regexp.MustCompile(`\w+://[^"]*`).FindAllString(strings.ReplaceAll(page, `xmlns="http://`, ""), -1); len(s.Faults)+len(address) > 0 {
		t.Errorf("faults: %q; addresses: %q", s.Faults, address)
	}
	return s
}

func TestDatasetInChromium(t *testing.T) {
	all := must(published.Open())
	d := must(all.Filter(func(m datasets.Measurement) bool {
		w, _ := all.Workload(m.Kernel, m.Workload)
		return slices.Contains([]string{"coulomb_lattice", "sobel_edges", "blelloch_scan"}, w.Name)
	}))
	k := d.Kernels[0]
	k.Name = markup
	must(0, d.AddKernel(k))
	for _, w := range d.Workloads {
		if w.Kernel == k.Hash {
			w.Name, w.Family, w.Size = markup, markup, w.Size+markup
			must(0, d.AddWorkload(w))
		}
	}
	b := must(train.NewBenchmark(t.Context(), d))
	review := b.ReviewModel(must(model.Default()))
	s := inspect(t, report.Input{Dataset: d, Tasks: b.Tasks, Review: review})

	own := review.Methods[slices.IndexFunc(review.Methods, func(s train.Score) bool { return s.Method == train.Predictions })]
	if len(s.Headings) != 5 || s.Headlines[0] != fmt.Sprintf("%.3f×", own.Speedup) || s.Bars != 15 || s.Links <= 5 || s.Dots[1] != 2*len(b.Tasks) || len(s.Maps) != len(b.Tasks) {
		t.Errorf("for %d tasks and a speedup of %v: %+v", len(b.Tasks), own.Speedup, s)
	}
	if !slices.ContainsFunc(s.Kernels, func(text string) bool { return strings.HasPrefix(text, markup+" family "+markup) }) {
		t.Errorf("the name is not text: %q", s.Kernels)
	}
	faster := map[string]bool{}
	for i, task := range b.Tasks {
		if task.Choices[review.Chosen[i]].Gain > 0.05 {
			faster[task.Workload.Name] = true
		}
	}
	if s.Shown["all"] != 3 || s.Shown["any"] != 3 || s.Shown[markup] != 1 || s.Shown["made faster"] != len(faster) || s.Shown["made slower"] == 3 {
		t.Errorf("with %d kernels made faster, the filter shows %v", len(faster), s.Shown)
	}
	if at := slices.Index(s.Legend, "b2"); at < 0 || strings.TrimSpace(s.Legend[at+1]) != "2 blocks merged into one" {
		t.Errorf("the legend is %q", s.Legend)
	}
	heldOut := &train.Evaluation{Methods: []train.Score{{Method: train.Default, GPU: train.All, Speedup: 1.234}}}
	if page := must(report.HTML(report.Input{Dataset: d, Tasks: b.Tasks, Review: review, HeldOut: heldOut})); !strings.Contains(page, "<b>1.234×</b>speedup") {
		t.Error("the headline is not the held-out figure")
	}
	for _, task := range b.Tasks {
		best := task.Choices[task.Best]
		want := []string{fmt.Sprintf("%s ★%.2f", best.Config, math.Exp(best.Gain))}
		if !slices.ContainsFunc(s.Maps, func(m heatMap) bool { return m.Title == task.ID && m.Predicted == 1 && slices.Equal(m.Best, want) }) {
			t.Errorf("%s has no map with one prediction and %q", task.ID, want)
		}
	}
}

func TestTuningRunInChromium(t *testing.T) {
	d := must(datasets.Open("../../../benchmarks/tuning/runs/gemm.tuning"))
	run := d.TuningRuns()[0]
	run.Name, run.Parameters[0], run.Trials[1].Setting[0] = markup, markup, markup
	s := inspect(t, report.Input{Dataset: d, Runs: []datasets.TuningRun{run}})
	best, _ := run.Best()
	if !strings.Contains(s.Headings[0], markup) || s.Headlines[1] != fmt.Sprintf("%.1f µs", best.Time.Seconds()*1e6) || s.Dots[0] != len(run.Latest()) {
		t.Errorf("for %d trials and a best of %v: %+v", len(run.Latest()), best.Time, s)
	}
}

func TestProfileInChromium(t *testing.T) {
	entries := must(profile.Read("../../choice/profile/testdata/v1.profile"))
	longer := entries[0]
	longer.Name, longer.Signature, longer.GPU, longer.Launches = markup, markup, markup, 2*longer.Launches
	earlier := longer
	earlier.Hash, earlier.Run = "other", 0
	file := profile.File{Path: "/home/someone/<img src=x>", Entries: append(entries, earlier, longer)}
	s := inspect(t, report.Input{Dataset: &datasets.Dataset{}, Profiles: []profile.File{file}})
	const launch = " grid 128,128, block 16,16, on the "
	want := []string{markup + launch + markup, "matmul" + launch + entries[0].GPU, markup + launch + markup + ", earlier code"}
	if s.Headings[0] != "Profile <img src=x>" || !slices.Equal(s.Headlines, []string{"3", "2", "2"}) || !slices.Equal(s.Kernels, want) || s.Bars != 6 {
		t.Errorf("got %+v", s)
	}
}
