package datasets_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
)

func tuningRun(id string, trials ...datasets.Trial) datasets.TuningRun {
	return datasets.TuningRun{ID: id, Name: "fill", Size: "large", Device: fixtureGPU, Parameters: []string{"TILE"}, Default: []string{"1"}, Trials: trials}
}

func trial(tile string, microseconds time.Duration) datasets.Trial {
	return datasets.Trial{Setting: []string{tile}, Config: "original", Status: datasets.Exact, Time: microseconds * time.Microsecond}
}

func retimed(t datasets.Trial) datasets.Trial {
	t.Round = 1
	return t
}

func faulted(t datasets.Trial) datasets.Trial {
	t.Status, t.Time = datasets.Faulted, 0
	return t
}

func coarsened(t datasets.Trial) datasets.Trial {
	t.Config = "b2"
	return t
}

// sampleRun uses every field. testdata/v1/tuning.journal holds exactly this.
func sampleRun() datasets.TuningRun {
	return tuningRun("r1", trial("1", 100),
		datasets.Trial{Setting: []string{"3"}, Config: "original", Status: datasets.CompileFailed, Detail: "TILE is odd\nin line 2"},
		datasets.Trial{
			Setting: []string{"2"}, Config: "b2", Round: 1, Status: datasets.WithinTolerance, Kernel: "k1", Variant: "v1", Signature: "fill<2>(float*)",
			Grid: kernels.Dim3{64, 2, 1}, Block: kernels.Dim3{32, 4, 1}, SharedBytes: 512,
			Time: 50 * time.Microsecond, Spread: 320, Repeats: 5, CompileTime: 90 * time.Millisecond, Registers: 24, SpillBytes: 8,
		})
}

// record adds a run and its trials to a journal, and returns what the journal had of it before.
func record(t *testing.T, path string, run datasets.TuningRun) datasets.TuningRun {
	t.Helper()
	w, err := datasets.Append(path)
	must(t, err)
	before, err := w.AddTuningRun(run)
	must(t, err)
	for _, trial := range run.Trials {
		must(t, w.AddTrial(trial))
	}
	must(t, w.Close())
	return before
}

func sameRuns(t *testing.T, got []datasets.TuningRun, want ...datasets.TuningRun) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}
}

func TestTuningRunsComeBackAndResumeByID(t *testing.T) {
	path, first, other := write(t, nil), sampleRun(), tuningRun("r2", trial("1", 7))
	sameRuns(t, []datasets.TuningRun{record(t, path, first), record(t, path, other)}, tuningRun("r1"), tuningRun("r2"))
	sameRuns(t, open(t, path).TuningRuns(), first, other)
	sameRuns(t, []datasets.TuningRun{record(t, path, tuningRun("r1", trial("4", 60)))}, first)
	first.Trials = append(first.Trials, trial("4", 60))
	sameRuns(t, open(t, path).TuningRuns(), other, first)
}

func TestStoredTuningJournalStillOpens(t *testing.T) {
	sameRuns(t, open(t, filepath.Join("testdata", "v1", "tuning.journal")).TuningRuns(), sampleRun())
}

func TestACutTrialIsMadeAgain(t *testing.T) {
	path, run := write(t, nil), sampleRun()
	record(t, path, run)
	content, err := os.ReadFile(path)
	must(t, err)
	path = write(t, content[:len(content)-20])
	sameRuns(t, []datasets.TuningRun{record(t, path, tuningRun("r1", run.Trials[2]))}, tuningRun("r1", run.Trials[:2]...))
	sameRuns(t, open(t, path).TuningRuns(), run)
}

func TestAResumedRunDoesNotShareItsTrials(t *testing.T) {
	path := write(t, nil)
	record(t, path, sampleRun())
	w, err := datasets.Append(path)
	must(t, err)
	run, err := w.AddTuningRun(tuningRun("r1"))
	must(t, err)
	run.Trials = append(run.Trials, trial("4", 60))
	must(t, w.AddTrial(trial("8", 70)))
	must(t, w.Close())
	if got := run.Trials[3]; got.Setting[0] != "4" {
		t.Errorf("the writer replaced the caller's trial with %+v", got)
	}
}

func TestLatestKeepsTheFirstPlaceAndTheLastOutcome(t *testing.T) {
	got := tuningRun("r", trial("1", 9), trial("2", 8), coarsened(trial("1", 7)), retimed(trial("1", 6))).Latest()
	if want := []datasets.Trial{retimed(trial("1", 6)), trial("2", 8), coarsened(trial("1", 7))}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func TestRankingAndBest(t *testing.T) {
	search := []datasets.Trial{trial("1", 100), trial("2", 50), trial("3", 55), trial("4", 60), faulted(trial("5", 0))}
	nearly := trial("1", 50)
	nearly.Time += datasets.Tie - 1
	for name, test := range map[string]struct {
		then          []datasets.Trial
		ranking, best string
	}{
		"the search alone":           {nil, "2341", "2"},
		"the winner was lucky":       {[]datasets.Trial{retimed(trial("2", 70)), retimed(trial("3", 65))}, "3421", "3"},
		"the winner is not retimed":  {[]datasets.Trial{retimed(trial("3", 65))}, "2431", "2"},
		"the winner fails next time": {[]datasets.Trial{retimed(faulted(trial("2", 0))), retimed(trial("3", 65))}, "341", "3"},
		"a resumed search does best": {[]datasets.Trial{retimed(trial("2", 51)), trial("6", 40)}, "62341", "6"},
		"the baseline ties":          {[]datasets.Trial{nearly}, "2134", "1"},
		"the baseline just loses":    {[]datasets.Trial{trial("1", 51)}, "2134", "2"},
		"the baseline fails":         {[]datasets.Trial{faulted(trial("1", 0))}, "234", "2"},
	} {
		run, ranking := tuningRun("r", slices.Concat(search, test.then)...), ""
		for _, trial := range run.Ranking() {
			ranking += trial.Setting[0]
		}
		if best, ok := run.Best(); ranking != test.ranking || !ok || best.Setting[0] != test.best {
			t.Errorf("%s: the ranking is %s and the best %v; want %s and %s", name, ranking, best.Setting, test.ranking, test.best)
		}
	}
	if best, ok := tuningRun("r", trial("1", 0), faulted(trial("2", 0))).Best(); ok {
		t.Errorf("nothing was timed, but the best is %+v", best)
	}
}

func TestBaselineIsTheLatestOriginalAtTheDefault(t *testing.T) {
	others := []datasets.Trial{coarsened(trial("1", 5)), trial("2", 6)}
	if got, ok := tuningRun("r", others...).Baseline(); ok {
		t.Errorf("there is no baseline, but got %+v", got)
	}
	run := tuningRun("r", slices.Concat([]datasets.Trial{trial("1", 9), retimed(trial("1", 8))}, others)...)
	if got, ok := run.Baseline(); !ok || !reflect.DeepEqual(got, retimed(trial("1", 8))) {
		t.Errorf("the baseline is %+v", got)
	}
}

func TestARefusedRunChangesNothing(t *testing.T) {
	for mention, change := range map[string]func(*datasets.TuningRun){
		"its ID":           func(r *datasets.TuningRun) { r.ID = "" },
		"default setting":  func(r *datasets.TuningRun) { r.Default = nil },
		"GPU's name":       func(r *datasets.TuningRun) { r.Device.GPU = "" },
		"other parameters": func(r *datasets.TuningRun) { r.ID, r.Parameters = "r1", []string{"DEPTH"} },
	} {
		path, run := write(t, nil), tuningRun("r2")
		record(t, path, tuningRun("r1"))
		w, err := datasets.Append(path)
		must(t, err)
		change(&run)
		if _, err := w.AddTuningRun(run); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%v; want a refusal that mentions %q", err, mention)
		}
		must(t, w.AddTrial(trial("1", 9)))
		resumed, err := w.AddTuningRun(tuningRun("r1"))
		must(t, err)
		must(t, w.Close())
		sameRuns(t, append(open(t, path).TuningRuns(), resumed), tuningRun("r1", trial("1", 9)), tuningRun("r1", trial("1", 9)))
	}
}

func TestARefusedTrialIsNotWritten(t *testing.T) {
	for name, test := range map[string]struct {
		on      datasets.Device
		change  func(*datasets.Trial)
		mention string
	}{
		"no run":           {datasets.Device{}, func(*datasets.Trial) {}, "before its tuning run"},
		"no config":        {fixtureGPU, func(t *datasets.Trial) { t.Config = "" }, "lacks its config"},
		"no setting":       {fixtureGPU, func(t *datasets.Trial) { t.Setting = nil }, "each parameter"},
		"unknown status":   {fixtureGPU, func(t *datasets.Trial) { t.Status = "fine" }, `"fine"`},
		"negative time":    {fixtureGPU, func(t *datasets.Trial) { t.Time = -1 }, "negative"},
		"negative repeats": {fixtureGPU, func(t *datasets.Trial) { t.Repeats = -1 }, "negative"},
		"emulated time":    {emulator, func(*datasets.Trial) {}, "emulator"},
		"emulated spread":  {emulator, func(t *datasets.Trial) { t.Time, t.Spread = 0, 1 }, "emulator"},
	} {
		path, run, bad := write(t, nil), tuningRun("r1"), trial("1", 9)
		if run.Device = test.on; test.on.GPU != "" {
			record(t, path, run)
		}
		w, err := datasets.Append(path)
		must(t, err)
		test.change(&bad)
		if err := w.AddTrial(bad); err == nil || !strings.Contains(err.Error(), test.mention) {
			t.Errorf("%s: %v; want a refusal that mentions %q", name, err, test.mention)
		}
		must(t, w.Close())
		if content, err := os.ReadFile(path); err != nil || bytes.Contains(content, []byte(`"trial"`)) {
			t.Errorf("%s: the journal has %s, %v", name, content, err)
		}
	}
}
