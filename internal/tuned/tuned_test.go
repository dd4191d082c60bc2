package tuned

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
)

func TestIndependentLaunchesMustBeGivenAgain(t *testing.T) {
	launch := kernels.Launch{Grid: kernels.Dim3{8, 1, 1}, Block: kernels.Dim3{32, 1, 1}}
	for _, tunedWith := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "k"+Suffix)
		journal, err := datasets.Append(path)
		if err != nil {
			t.Fatal(err)
		}
		_, err = journal.AddTuningRun(datasets.TuningRun{ID: "run", Device: datasets.Device{GPU: "H100", Arch: 90}})
		for config, took := range map[string]time.Duration{"original": time.Second, "w64": time.Millisecond} {
			err = errors.Join(err, journal.AddTrial(datasets.Trial{
				Config: config, Status: datasets.Exact, Time: took, Grid: launch.Grid, Block: launch.Block, IndependentLaunches: tunedWith,
			}))
		}
		results, loadErr := Load(path)
		if err := errors.Join(err, loadErr, journal.Close()); err != nil {
			t.Fatal(err)
		}
		if r := results[0]; strings.Contains(r.Run, "--independent-launches") != tunedWith || r.Launch.IndependentLaunches {
			t.Errorf("tuned with %v: got %+v", tunedWith, r)
		}
		for _, launch.IndependentLaunches = range []bool{false, true} {
			if _, found := results.At(90, launch); found != (launch.IndependentLaunches || !tunedWith) {
				t.Errorf("tuned with %v and given %v: found is %v", tunedWith, launch.IndependentLaunches, found)
			}
		}
	}
}
