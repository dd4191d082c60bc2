//go:build gpu

package collect

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

func TestGPUVerdicts(t *testing.T)        { testVerdicts(t, GPU) }
func TestGPUFailingOriginal(t *testing.T) { testFailingOriginal(t, GPU) }
func TestGPUVerify(t *testing.T)          { testVerify(t, GPU) }
func TestGPUHangAndFault(t *testing.T)    { testHangAndFault(t, GPU) }
func TestGPUKilledWorker(t *testing.T)    { testKilledWorker(t, GPU) }
func TestGPUKilledRun(t *testing.T)       { testKilledRun(t, GPU) }
func TestGPUSeveralWorkers(t *testing.T)  { testSeveralWorkers(t, GPU) }

func TestGPUWarmWorkloadsAndOutlines(t *testing.T) {
	path, saxpy := newPath(t), slices.DeleteFunc(must(kernels.Corpus()), func(w *kernels.Workload) bool { return w.Name != "saxpy" })
	_, records := collected(t, saxpy, path, Options{Select: Only(must(transform.ParseConfig("w128-f4"))), Warm: true})
	var warm []string
	for _, w := range must(datasets.Open(path)).Workloads {
		if w.Warm {
			warm = append(warm, w.Size)
		}
	}
	// Of the other sizes one is too small, and the rest do not fit in the L2 of most GPUs.
	if !slices.Contains(warm, "medium_warm") || slices.Contains(warm, "small_warm") || slices.Contains(warm, "reference_warm") || len(records) != 2*(5+len(warm)) {
		t.Errorf("%d records, with the warm sizes %v", len(records), warm)
	}
	for _, m := range records {
		if code := m.Code.Straight; !m.Timed() || code.Loads != 2 || code.LoadedBytes != map[string]int32{"original": 8, "w128-f4": 32}[m.Config] {
			t.Errorf("got %+v", m)
		}
	}
}

func TestGPUCooperativeLaunch(t *testing.T) {
	summary, _ := collected(t, load("cooperative"), newPath(t), withVariants(GPU))
	wantCounts(t, summary, map[datasets.Status]int{exact: 1, datasets.LaunchFailed: 1})
	if len(summary.Skipped) != 1 || !strings.Contains(summary.Skipped[0].Reason, "COOPERATIVE_LAUNCH_TOO_LARGE") {
		t.Errorf("got\n%v", summary)
	}
}

func TestGPULaunchesFromTheDevice(t *testing.T) {
	summary, records := collected(t, load("launching"), newPath(t), withVariants(GPU, "inline", "uncounted"))
	wantCounts(t, summary, map[datasets.Status]int{exact: 2, datasets.Mismatch: 1})
	for _, m := range records {
		if m.Status == datasets.Mismatch && !strings.Contains(m.Detail, "children") {
			t.Errorf("got %+v", m)
		}
	}
}

func TestGPUNewerPTXIsNamed(t *testing.T) {
	wantBadInput(t, edited(t, ".version 9.0", ".version 19.0"), GPU, "the PTX is newer than the driver")
}

func TestGPUProbe(t *testing.T) {
	device, err := cuda.Probe()
	if err != nil {
		t.Fatal(err)
	}
	if name := cuda.List().Model; name != "" && name != device.Name || device.SM < 50 || device.MaxSharedBytes < 48<<10 || device.CUDA.Major() < 11 {
		t.Errorf("got the name %q, and %+v", name, device)
	}
	t.Logf("%+v, listed as %+v", device, cuda.List())
	if all, err := cuda.ProbeAll(); err != nil || len(all) != device.Count || all[0] != device {
		t.Errorf("ProbeAll: %+v, %v", all, err)
	}
	f, limits := device.Figures, gpu.LimitsOf(device.SM)
	if f.ThreadsPerSM != limits.MaxThreadsPerSM() || f.BlocksPerSM != limits.MaxBlocksPerSM || f.SharedPerSM != limits.SharedPerSM || f.SharedReserved != limits.SharedReserved {
		t.Errorf("the driver's limits are %+v, and the architecture's %+v", f, limits)
	}
	// Under another name a card goes by its driver, which must then come to its data sheet.
	if card, listed := gpu.ForModel(device.Name); listed {
		own := gpu.Device{Model: "unlisted", Arch: device.SM, Figures: f}.Spec()
		near := func(a, b int) bool { return 10*max(a, b) < 11*min(a, b) }
		if device.GPU().Spec() != card || own.Limits != card.Limits || own.L2Bytes != card.L2Bytes || !near(own.ClockMHz, card.ClockMHz) || !near(own.BandwidthGBs, card.BandwidthGBs) {
			t.Errorf("the driver gives %+v, and the data sheet %+v", own, card)
		}
	}
}

func TestGPUSanitizerSeesAnOverrunOfOneElement(t *testing.T) {
	if _, err := exec.LookPath("compute-sanitizer"); err != nil {
		t.Skip(err)
	}
	t.Setenv(sanitizerVariable, "compute-sanitizer --error-exitcode 1 --print-limit 1 --show-backtrace no")
	for suffix, want := range map[string]datasets.Status{"right": exact, "past_end": faulted} {
		results, err := Verify(t.Context(), oneSize(GPU), withVariants(GPU, suffix))
		if err != nil || len(results) != 1 || results[0].Status != want {
			t.Errorf("%s: got %+v and %v, want %s", suffix, results, err, want)
		}
	}
}

func TestGPUPinnedVariantsAreExactAndFresh(t *testing.T) {
	path, options := newPath(t), Options{Select: Sample(Candidates, 8, 1), Warn: func(text string) { t.Error(text) }}
	summary, records := collected(t, load("fused"), path, options)
	wantCounts(t, summary, map[datasets.Status]int{exact: 9})
	for _, m := range records {
		if m.Pinned() != (m.Config != "original") {
			t.Errorf("got %+v", m)
		}
	}
	if report := must(must(datasets.Open(path)).Check(t.Context())); !report.Sound() {
		t.Errorf("got %+v", report)
	}
	if again, _ := collected(t, load("fused"), path, options); again.Resumed != 9 {
		t.Errorf("a second run gives\n%v", again)
	}
}
