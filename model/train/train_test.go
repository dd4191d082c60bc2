package train

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// fixtureDevice is no listed card, and fixtureName is what a model calls it.
var fixtureDevice = datasets.Device{GPU: fixtureGPU, Arch: 90, Figures: datasets.Figures{SMs: 78}}

const fixtureName = "test-fixture-sm90x78"

func launchOf(blocks uint32) kernels.Launch {
	return kernels.Launch{Grid: kernels.Dim3{blocks, 1, 1}, Block: kernels.Dim3{256, 1, 1}}
}

func planOf(t *testing.T, name string) (*kernels.Kernel, *transform.Plan) {
	t.Helper()
	k, err := kernels.Load(t.Context(), "../../features/testdata/kernels.ptx", name, kernels.CompileOptions{})
	must(t, err)
	plan, err := transform.Analyse(k, launchOf(1))
	must(t, err)
	return k, plan
}

// inventDataset has a family for each kernel. Four copies double the speed of a large launch, and the rest lose.
func inventDataset(t *testing.T, device datasets.Device, names ...string) *datasets.Dataset {
	t.Helper()
	d := &datasets.Dataset{}
	must(t, d.AddDevice(device))
	for _, name := range names {
		k, plan := planOf(t, name)
		must(t, d.AddKernel(datasets.NewKernel(k)))
		for _, blocks := range []uint32{64, 1 << 18} {
			size := fmt.Sprint(blocks)
			must(t, d.AddWorkload(datasets.Workload{Kernel: k.Hash(), Hash: size, Name: name, Family: name, Size: size, Origin: datasets.Written, Launch: launchOf(blocks)}))
			for _, config := range plan.Candidates() {
				m := record(0, 100, 125)
				if config.Copies() == 4 && blocks > 64 {
					m = record(0, 100, 50)
				}
				if device.GPU == datasets.Emulator {
					m = record(0, 0, 0)
				}
				m.Key, m.Engine = datasets.Key{Kernel: k.Hash(), Workload: size, Device: device.ID(), Config: config.ID(), Variant: "made up"}, transform.EngineVersion
				must(t, d.Add(m))
			}
		}
	}
	return d
}

func TestTrainIsDeterministicAndItsModelPredicts(t *testing.T) {
	testenv.LightGBM(t)
	d := inventDataset(t, fixtureDevice, "add", "gather")
	path := filepath.Join(t.TempDir(), "model")
	trained := func(cores int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		m, data, err := Train(t.Context(), d, Options{})
		must(t, err)
		if info := m.Info(); data.Measurements != len(d.Measurements) || info.Families != 2 || info.DataHash != d.Hash() || !slices.Equal(info.GPUs, []string{fixtureName}) {
			t.Errorf("%+v from %+v", info, data)
		}
		must(t, m.Save(path))
		file, err := os.ReadFile(path)
		must(t, err)
		return file
	}
	first := trained(1)
	slices.Reverse(d.Measurements)
	if !bytes.Equal(first, trained(4)) {
		t.Error("the order of the records or the number of cores changed the model")
	}

	m, err := model.Load(path)
	must(t, err)
	_, plan := planOf(t, "add")
	for blocks, wantCopies := range map[uint32]int{64: 1, 1 << 18: 4} {
		extractor, err := features.New(plan, launchOf(blocks), fixtureName, nil)
		must(t, err)
		var vectors [][]float64
		for _, config := range plan.Candidates() {
			vector, err := extractor.Vector(config)
			must(t, err)
			vectors = append(vectors, vector)
		}
		chosen := transform.Original
		if decision := m.Decide(fixtureName, vectors); decision.Chosen != model.KeepOriginal {
			chosen = plan.Candidates()[decision.Chosen]
		}
		if chosen.Copies() != wantCopies || wantCopies == 1 && chosen != transform.Original {
			t.Errorf("%d blocks: chose %v", blocks, chosen)
		}
	}
}

func TestOneFamilyTrainsButCannotBeEvaluated(t *testing.T) {
	testenv.LightGBM(t)
	d := inventDataset(t, fixtureDevice, "add")
	m, _, err := Train(t.Context(), d, Options{})
	must(t, err)
	if m.Info().Rule != (model.Rule{MinSpeedup: cautiousSpeedup}) {
		t.Errorf("rule %+v", m.Info().Rule)
	}
	if _, err := Evaluate(t.Context(), d, EvaluateOptions{}); !errors.Is(err, ErrTooLittleData) || !fault.IsInput(err) {
		t.Errorf("Evaluate: %v", err)
	}
}

func TestWhatCannotBeTrainedOn(t *testing.T) {
	if _, _, err := Train(t.Context(), inventDataset(t, datasets.Device{GPU: datasets.Emulator}, "add"), Options{}); !errors.Is(err, ErrTooLittleData) {
		t.Errorf("the emulator's records: %v", err)
	}
	if _, _, err := Train(t.Context(), inventDataset(t, datasets.Device{GPU: fixtureGPU}, "add"), Options{}); !fault.IsInput(err) {
		t.Errorf("a GPU without figures: %v", err)
	}
}

func TestRecordsAreOfTheirOwnGPU(t *testing.T) {
	h100, old := datasets.Device{GPU: "NVIDIA H100 80GB HBM3", Arch: 90}, datasets.Device{GPU: fixtureGPU, Arch: 90}
	smaller, faster, ampere := fixtureDevice, fixtureDevice, datasets.Device{GPU: fixtureGPU, Arch: 86}
	smaller.Figures.SMs, faster.Driver, faster.Figures.ClockKHz = 16, "later", 2_000_000
	for why, test := range map[string]struct {
		devices []datasets.Device
		sms     map[string]float64
		warning string
	}{
		"figures":                 {[]datasets.Device{h100, fixtureDevice, smaller}, map[string]float64{"h100": 132, fixtureName: 78, "test-fixture-sm90x16": 16}, ""},
		"two clocks":              {[]datasets.Device{fixtureDevice, faster}, map[string]float64{fixtureName: 78}, ""},
		"figures of later ones":   {[]datasets.Device{h100, old, fixtureDevice}, map[string]float64{"h100": 132, fixtureName: 78}, ""},
		"later ones of two sizes": {[]datasets.Device{h100, old, fixtureDevice, smaller}, map[string]float64{"h100": 132, fixtureName: 78, "test-fixture-sm90x16": 16}, "left out"},
		"only an architecture":    {[]datasets.Device{h100, ampere}, map[string]float64{"h100": 132, "test-fixture-sm86": 82}, "typical ones of sm_86"},
		"that of a card":          {[]datasets.Device{h100, old}, map[string]float64{"h100": 132}, "would pass for those of the h100"},
		"not even that":           {[]datasets.Device{h100, {GPU: fixtureGPU}}, map[string]float64{"h100": 132}, "lack its architecture"},
	} {
		var parts []*datasets.Dataset
		for _, device := range test.devices {
			parts = append(parts, inventDataset(t, device, "add"))
		}
		d, err := datasets.Merge(parts...)
		must(t, err)
		b, err := NewBenchmark(t.Context(), d)
		must(t, err)
		sms := map[string]float64{}
		for _, task := range b.Tasks {
			sms[task.GPU] = task.Choices[0].Features[slices.Index(features.Names(), "gpu_sms")]
		}
		warnings := GPUWarnings(d)
		if !maps.Equal(sms, test.sms) || len(b.Tasks) != 2*len(sms) || len(warnings) != min(len(test.warning), 1) || !strings.Contains(strings.Join(warnings, ""), test.warning) {
			t.Errorf("%s: %d tasks on %v, and %q", why, len(b.Tasks), sms, warnings)
		}
	}
}

func TestFreshRecordsDisplaceStaleOnes(t *testing.T) {
	d := inventDataset(t, fixtureDevice, "add")
	_, plan := planOf(t, "add")
	variant, err := plan.Apply(plan.Candidates()[0])
	must(t, err)
	fresh, illegal := record(0, 100, 10), d.Measurements[0]
	fresh.Key, fresh.Engine = d.Measurements[0].Key, transform.EngineVersion
	fresh.Variant, illegal.Config = variant.Hash(), "no-such-config"
	must(t, errors.Join(d.Add(fresh), d.Add(illegal)))
	d.Measurements[1].Engine--

	problems, err := load(t.Context(), d)
	must(t, err)
	p := problems[slices.IndexFunc(problems, func(p *problem) bool { return p.workload.Size == fresh.Workload })]
	if p.stale != 2 || len(p.choices) != len(plan.Candidates()) || p.choices[0].retimed || p.choices[0].label < 2 || p.choices[1].records != 1 {
		t.Errorf("%d stale records; first choices %+v and %+v", p.stale, p.choices[0].timings, p.choices[1].timings)
	}
}

func TestPinnedRecordsDisplaceOthers(t *testing.T) {
	d := inventDataset(t, fixtureDevice, "add")
	_, plan := planOf(t, "add")
	variant, err := plan.Apply(plan.Candidates()[0])
	must(t, err)
	pinned := record(0, 100, 10)
	pinned.Key, d.Measurements[0].Variant = d.Measurements[0].Key, variant.Hash()
	pinned.Variant = datasets.VariantHash(variant.Hash(), "0123456789abcdef")
	must(t, d.Add(pinned))

	problems, err := load(t.Context(), d)
	must(t, err)
	p := problems[slices.IndexFunc(problems, func(p *problem) bool { return p.workload.Size == pinned.Workload })]
	if p.stale != 0 || p.choices[0].records != 1 || p.choices[0].label < 2 {
		t.Errorf("%d stale records, and %d in %+v", p.stale, p.choices[0].records, p.choices[0].timings)
	}
}
