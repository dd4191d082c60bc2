package choice

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
)

func line(blocks uint32, id string) *launches.Seen {
	named := config(id)
	return &launches.Seen{Launch: request(blocks).Launch, Config: &named}
}

// tunedAs returns made-up results, in which a config is twice as fast as the original.
func tunedAs(t *testing.T, k *kernels.Kernel, launch kernels.Launch, id string) tuned.Results {
	path := filepath.Join(t.TempDir(), "k"+tuned.Suffix)
	journal := must(datasets.Append(path))
	must(journal.AddTuningRun(datasets.TuningRun{ID: "run", Device: datasets.Device{GPU: "test fixture", Arch: 90}}))
	trial := datasets.Trial{Status: datasets.Exact, Kernel: k.Hash(), Signature: datasets.Signature(k), Grid: launch.Grid, Block: launch.Block, SharedBytes: launch.SharedBytes}
	slow, fast := trial, trial
	slow.Config, slow.Time, fast.Config, fast.Time = "original", 2*time.Millisecond, id, time.Millisecond
	must(0, errors.Join(journal.AddTrial(slow), journal.AddTrial(fast), journal.Close()))
	return must(tuned.Load(path))
}

// record has a line for each grid, with its config unless that is "".
func record(t *testing.T, configs map[uint32]string) launches.Record {
	var text []byte
	for blocks, id := range configs {
		text = fmt.Appendf(text, `{"version": 1, "entry": "k", "gpu": "NVIDIA H200", "arch": 90, "grid": [%d, 1, 1], "block": [256, 1, 1], "config": %q}`+"\n", blocks, id)
	}
	path := filepath.Join(t.TempDir(), "launches.jsonl")
	must(0, os.WriteFile(path, text, 0o600))
	return must(launches.Read(path))
}

func TestOverruling(t *testing.T) {
	k, r := kernel(integers), request(large)
	favourite := decide(t, k, eager(), FrontEnd{}, r).Chosen.Config.ID()
	fingerprints := map[string]bool{}
	for name, c := range map[string]struct {
		record         map[uint32]string
		tuned          string
		tunedAt        uint32
		want, warning  string
		verdict        model.Verdict
		newFingerprint bool
	}{
		"tuned":                      {nil, "w32-f3", large, "w32-f3", "", model.Tuned, true},
		"tuned for another grid":     {nil, "w32-f3", 4, favourite, "no tuned result matches this launch", model.GainLikely, false},
		"tuned, but illegal":         {nil, "t3", large, favourite, "cannot apply t3", model.GainLikely, true},
		"the record before tuning":   {map[uint32]string{large - 9: "b4"}, "w32-f3", large, "b4", "", model.Recorded, true},
		"the record's original":      {map[uint32]string{large: "original"}, "w32-f3", large, "original", "", model.Recorded, true},
		"a nearer line with nothing": {map[uint32]string{large: "", large / 2: "b4"}, "w32-f5", large, "w32-f5", "", model.Tuned, true},
		"recorded, but illegal":      {map[uint32]string{large: "t3"}, "w32-f3", large, "original", "line 1 of the launch record names t3", model.RuledOut, true},
	} {
		policy := eager()
		if policy.Tuned = tunedAs(t, k, request(c.tunedAt).Launch, c.tuned); c.record != nil {
			policy.Record = record(t, c.record)
		}
		d := decide(t, k, policy, FrontEnd{}, r)
		if d.Chosen.Config.ID() != c.want || d.Verdict != c.verdict || !warns(d.AllWarnings(), c.warning) {
			t.Errorf("%s: chose %v, as %s, with %q", name, d.Chosen, d.Reason, d.AllWarnings())
		}
		fingerprint := New(k, policy, FrontEnd{}).Fingerprint(r)
		if fingerprints[fingerprint] || (fingerprint != New(k, eager(), FrontEnd{}).Fingerprint(r)) != c.newFingerprint {
			t.Errorf("%s: the fingerprint is wrong", name)
		}
		fingerprints[fingerprint] = true
	}
}

func TestOverrulingChangesNoResult(t *testing.T) {
	for text, want := range map[string]model.Verdict{kernelText("sm_90", "", loose): model.MayRoundDifferently, kernelText("sm_60", "", together): model.MayRelyOnLockstep} {
		k := parse(text)
		for _, policy := range []Policy{{Tuned: tunedAs(t, k, request(4).Launch, "b2")}, {Record: record(t, map[uint32]string{4: "b2"})}} {
			if d := decide(t, k, policy, FrontEnd{}, request(4)); d.Chosen != original || d.Verdict != want {
				t.Errorf("chose %v, as %s", d.Chosen, d.Reason)
			}
		}
	}
}

func TestWhatWasMeasuredMaySpill(t *testing.T) {
	k := kernel(integers)
	ptxas := script(t, `grep -q _coarse "$ptx" || edit=`, "s/, 0 bytes spill stores/, 4096 bytes spill stores/")
	d := decide(t, k, Policy{Tuned: tunedAs(t, k, request(large).Launch, "b2")}, ptxas.FrontEnd, request(large))
	if d.Chosen != (Candidate{Config: config("b2"), Speedup: 2}) || !strings.HasPrefix(d.Reason, "tuned, 2.00x") {
		t.Errorf("chose %v, as %s", d.Chosen, d.Reason)
	}
}

// A workload file pads its __local arguments, and an OpenCL program does not.
func TestTunedLocalArguments(t *testing.T) {
	k, r := parse(kernelText("sm_90, texmode_independent", ", .param .u64 .ptr .shared .align 4 tile", together)), request(large)
	r.Launch.SharedBytes = 1024 + 128
	policy := Policy{Tuned: tunedAs(t, k, r.Launch, "t4")}
	for bytes, want := range map[uint32]bool{1024: true, 256: false} {
		r.Launch.SharedBytes = bytes
		if _, holds := New(k, policy, FrontEnd{}).Tuned(r); holds != want {
			t.Errorf("for %d bytes, got %v", bytes, holds)
		}
	}
}
