package datasets_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
)

func sameRecords(t *testing.T, got, want *datasets.Dataset) {
	t.Helper()
	got, err := datasets.Merge(got)
	must(t, err)
	want, err = datasets.Merge(want)
	must(t, err)
	if !slices.Equal(got.Kernels, want.Kernels) || !reflect.DeepEqual(got.Workloads, want.Workloads) ||
		!slices.Equal(got.Devices, want.Devices) || !slices.Equal(got.Measurements, want.Measurements) {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}
}

func TestBothFormsOpenByContent(t *testing.T) {
	for name, magic := range map[string]string{"run.journal": "coarsen", "run.PARQUET": "PAR1"} {
		_, content := stored(t, name)
		if !bytes.HasPrefix(content, []byte(magic)) {
			t.Errorf("%s starts with %q", name, content[:8])
		}
		sameRecords(t, open(t, write(t, content)), sample(t))
	}
}

func TestStoredVersion1StillOpens(t *testing.T) {
	for _, name := range []string{"sample.journal", "sample.parquet"} {
		sameRecords(t, open(t, filepath.Join("testdata", "v1", name)), sample(t))
	}
}

// unlisted has figures, which take version 2. The files in testdata/v2 hold the sample and what addUnlisted adds.
var unlisted = datasets.Device{GPU: "test fixture", Arch: 86, Driver: "1.0", Toolkit: "13.0", Figures: datasets.Figures{
	SMs: 72, ClockKHz: 1695000, MemoryClockKHz: 6251000, BusBits: 384, L2Bytes: 6 << 20,
	ThreadsPerSM: 1536, BlocksPerSM: 16, SharedPerSM: 100 << 10, SharedReserved: 1 << 10, FP64Ratio: 64,
}}

func addUnlisted(t *testing.T, to sink) {
	m := timed("b2", 70)
	m.Device = unlisted.ID()
	must(t, errors.Join(to.AddDevice(unlisted), to.Add(m)))
}

// sameAsStored checks both forms of a version's stored sample.
func sameAsStored(t *testing.T, version string, want *datasets.Dataset) {
	t.Helper()
	for _, name := range []string{"sample.journal", "sample.parquet"} {
		sameRecords(t, open(t, filepath.Join("testdata", version, name)), want)
	}
}

func TestStoredVersion2Opens(t *testing.T) {
	want := sample(t)
	addUnlisted(t, want)
	sameAsStored(t, "v2", want)
}

func TestFiguresRaiseTheVersionOfAnOlderFile(t *testing.T) {
	journal, err := os.ReadFile("testdata/v1/sample.journal")
	compact, compactErr := os.ReadFile("testdata/v1/sample.parquet")
	must(t, errors.Join(err, compactErr))
	want := sample(t)
	addUnlisted(t, want)
	for _, content := range []string{string(journal), "\ufeff" + strings.ReplaceAll(string(journal), "\n", "\r\n"), string(compact)} {
		path := write(t, []byte(content))
		w, err := datasets.Append(path)
		must(t, err)
		before, _ := os.ReadFile(path)
		addUnlisted(t, w)
		must(t, w.Close())
		after, _ := os.ReadFile(path)
		if !bytes.Contains(before, []byte("journal 1")) || !bytes.HasPrefix(after, bytes.Replace(before, []byte("journal 1"), []byte("journal 2"), 1)) {
			t.Errorf("%.30q became %.30q", before, after)
		}
		sameRecords(t, open(t, path), want)
	}
	var saved bytes.Buffer
	must(t, want.WriteParquet(&saved))
	if !bytes.Contains(saved.Bytes(), []byte("dataset version 2")) {
		t.Error("Parquet with figures is not of version 2")
	}
	sameRecords(t, open(t, write(t, saved.Bytes())), want)
}

// addOutlined adds what takes version 3. The files in testdata/v3 hold that and the sample.
func addOutlined(t *testing.T, to sink) {
	m := timed("b2", 70)
	w := workload(m.Kernel, datasets.WarmHash(m.Workload), "warm family")
	w.Warm, m.Workload = true, w.Hash
	m.Code.Straight.Instructions, m.Code.Straight.Waits, m.Code.Loop.Instructions, m.Code.Loop.LoadedBytes = 40, 1, 90, 64
	must(t, errors.Join(to.AddWorkload(w), to.Add(m)))
}

func TestVersion3(t *testing.T) {
	want := sample(t)
	addOutlined(t, want)
	sameAsStored(t, "v3", want)
	journal, err := os.ReadFile("testdata/v1/sample.journal")
	must(t, err)
	path := write(t, journal)
	w, err := datasets.Append(path)
	must(t, err)
	addOutlined(t, w)
	must(t, w.Close())
	var saved bytes.Buffer
	must(t, want.WriteParquet(&saved))
	if journal, _ = os.ReadFile(path); !bytes.Contains(journal, []byte("journal 3")) || !bytes.Contains(saved.Bytes(), []byte("dataset version 3")) {
		t.Errorf("the journal begins %.30q, or the Parquet is not of version 3", journal)
	}
	sameRecords(t, open(t, path), want)
	sameRecords(t, open(t, write(t, saved.Bytes())), want)
}

func withSource(t *testing.T) *datasets.Dataset {
	t.Helper()
	d, k := sample(t), kernel("k1")
	k.Source = kernels.Source{Language: kernels.CUDA, Text: "__global__ void fill() {} // µ\r\n"}
	must(t, d.AddKernel(k))
	return d
}

func TestStoredSourceOutlivesAMergeWithoutIt(t *testing.T) {
	for _, name := range []string{"source.journal", "source.parquet"} {
		sameRecords(t, open(t, filepath.Join("testdata", "v1", name), filepath.Join("testdata", "v1", "sample.parquet")), withSource(t))
	}
}

func TestIndependentLaunchesAreKept(t *testing.T) {
	d := sample(t)
	w := d.Workloads[0]
	w.Launch.IndependentLaunches = true
	must(t, d.AddWorkload(w))
	path := filepath.Join(t.TempDir(), "records")
	must(t, d.Save(path))
	sameRecords(t, open(t, path), d)
	journal, err := datasets.Append(path)
	must(t, err)
	must(t, journal.Close())
	sameRecords(t, open(t, path), d)
}

func TestSaveDoesNotDependOnOrder(t *testing.T) {
	_, want := stored(t, "a.parquet")
	d := sample(t)
	slices.Reverse(d.Measurements)
	path := filepath.Join(t.TempDir(), "b")
	must(t, d.Save(path))
	got, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Equal(got, want) {
		t.Error("the same records in another order gave other bytes")
	}
}

func TestJournalAsAnEditorSavesIt(t *testing.T) {
	_, content := stored(t, "run")
	path := write(t, []byte("\ufeff"+strings.ReplaceAll(string(content), "\n", "\r\n")+"\r\n"))
	sameRecords(t, open(t, path), sample(t))
}

func TestBadFilesAreRefusedAndKept(t *testing.T) {
	_, journal := stored(t, "run")
	_, compact := stored(t, "run.parquet")
	var foreign bytes.Buffer
	must(t, parquet.Write(&foreign, []struct{ Kernel int }{{1}}))
	withoutLine := func(n int) []byte {
		return bytes.Join(slices.Delete(bytes.SplitAfter(journal, []byte("\n")), n-1, n), nil)
	}
	for name, test := range map[string]struct {
		content []byte
		want    error
		mention string
	}{
		"CSV":             {[]byte("kernel,time\n"), datasets.ErrNotDataset, "coarsen collect"},
		"other Parquet":   {foreign.Bytes(), datasets.ErrNotDataset, "metadata"},
		"newer Parquet":   {bytes.Replace(compact, []byte("dataset version 1"), []byte("dataset version 4"), 1), datasets.ErrNewer, "version 4"},
		"cut-off Parquet": {compact[:len(compact)/2], datasets.ErrDamaged, "copy the file again"},
		"newer journal":   {bytes.Replace(journal, []byte("journal 1"), []byte("journal 4"), 1), datasets.ErrNewer, "version 4"},
		"edited time":     {bytes.Replace(journal, []byte("50000"), []byte("40000"), 1), datasets.ErrDamaged, "line 8"},
		"lost kernel":     {withoutLine(2), datasets.ErrDamaged, `kernel "k1"`},
	} {
		path := write(t, test.content)
		_, openErr := datasets.Open(path)
		_, appendErr := datasets.Append(path)
		for _, err := range []error{openErr, appendErr} {
			if !errors.Is(err, test.want) || !fault.IsInput(err) || !strings.Contains(err.Error(), test.mention) || !strings.Contains(err.Error(), path) {
				t.Errorf("%s: %v; want %q naming the file and %q", name, err, test.want, test.mention)
			}
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, test.content) {
			t.Errorf("%s: the file was changed", name)
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		if _, err := datasets.Open(path); !fault.IsInput(err) {
			t.Errorf("Open(%s): %v; want an input error", path, err)
		}
	}
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	_, content := stored(t, "run.parquet")
	for at := range content {
		changed := slices.Clone(content)
		changed[at] ^= 1 << (at % 8)
		if _, err := datasets.Read("changed", bytes.NewReader(changed), int64(len(changed))); err == nil {
			t.Errorf("a flip in byte %d went unnoticed", at)
		}
	}
}

func TestInvalidRecordsAreRefused(t *testing.T) {
	for name, change := range map[string]func(*datasets.Measurement){
		"a time from the emulator": func(m *datasets.Measurement) { m.Device = emulator.ID() },
		"no original time":         func(m *datasets.Measurement) { m.OriginalTime = 0 },
		"negative time":            func(m *datasets.Measurement) { m.Time = -1 },
		"unknown status":           func(m *datasets.Measurement) { m.Status = "fine" },
		"unknown workload":         func(m *datasets.Measurement) { m.Workload = "w9" },
		"unknown device":           func(m *datasets.Measurement) { m.Device = "other" },
	} {
		m := timed("b2", 10)
		change(&m)
		if sample(t).Add(m) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// PTX may hold comments and file names in any encoding, but JSON strings are UTF-8.
func TestTextThatIsNotUTF8(t *testing.T) {
	for _, name := range []string{"run", "run.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		w, err := datasets.Append(path)
		must(t, err)
		k := kernel("latin")
		k.PTX += "// caf\xe9\n"
		must(t, w.AddKernel(k))
		must(t, w.Close())
		if got, _ := open(t, path).Kernel("latin"); got != k {
			t.Errorf("%s: the PTX came back as %q", name, got.PTX)
		}
	}
}

// The worst case for size: no two records share a variant, and times are noise to the nanosecond.
func TestAFullDatasetFitsIn15MB(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	hash := func(parts ...int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts))) }
	d := &datasets.Dataset{}
	must(t, d.AddDevice(fixtureGPU))
	for k := range 1200 {
		var ptx strings.Builder
		for i := range 300 {
			op := []string{"add.f32", "mul.f32", "mad.lo.s32", "and.b32", "shl.b64", "ld.global.f32"}[random.IntN(6)]
			fmt.Fprintf(&ptx, "\t%s \t%%r%d, %%r%d, %%r%d;\n", op, i, random.IntN(i+1), max(0, i-random.IntN(4)))
		}
		must(t, d.AddKernel(datasets.Kernel{Hash: hash(k), Name: fmt.Sprint("k", k), Entry: "k", PTX: ptx.String()}))
		for size := range 4 {
			must(t, d.AddWorkload(workload(hash(k), hash(k, size), "family")))
			for c := range 42 {
				m := timed(fmt.Sprintf("w%d-f%d", 32<<random.IntN(6), 1+random.IntN(25)), 0)
				m.Kernel, m.Workload, m.Variant = hash(k), hash(k, size), hash(k, size, c)
				m.Time, m.OriginalTime, m.Spread = 1+time.Duration(random.IntN(1e6)), 1+time.Duration(random.IntN(1e6)), time.Duration(random.IntN(1e3))
				m.Registers, m.Repeats = 16+random.IntN(100), 3+random.IntN(8)
				must(t, d.Add(m))
			}
		}
	}
	path := filepath.Join(t.TempDir(), "full.parquet")
	must(t, d.Save(path))
	info, err := os.Stat(path)
	must(t, err)
	t.Logf("%d records take %d bytes", len(d.Measurements), info.Size())
	if got := len(open(t, path).Measurements); info.Size() > 15e6 || got != len(d.Measurements) || got < 200_000 {
		t.Errorf("%d of %d records came back from %d bytes", got, len(d.Measurements), info.Size())
	}
}
