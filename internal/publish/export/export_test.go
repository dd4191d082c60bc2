package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/datasets/published"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/publish/heldout"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return string(printed)
}

var credit = Credit{Creators: []string{`A "group": #1`}, URL: "https://example.org/data", Date: "2027-01-02"}

// excerpt is a little of the published data.
var excerpt = sync.OnceValue(func() *datasets.Dataset {
	d := must(published.Open())
	return must(d.Filter(func(m datasets.Measurement) bool {
		w, _ := d.Workload(m.Kernel, m.Workload)
		return slices.Contains([]string{"coulomb_lattice", "batch_norm_inference", "sobel_edges", "blelloch_scan", "saxpy", "generated_0035"}, w.Name)
	}))
})

func exported(t *testing.T, d *datasets.Dataset) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "out")
	must(0, Write(t.Context(), d, folder, credit))
	return folder
}

func contents(folder string) map[string]string {
	files := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must(os.ReadFile(filepath.Join(folder, name))))
		}
		return err
	}))
	return files
}

func TestTheSameRecordsGiveTheSameBytes(t *testing.T) {
	d, reversed := excerpt(), &datasets.Dataset{}
	for _, k := range slices.Backward(d.Kernels) {
		must(0, reversed.AddKernel(k))
	}
	for _, w := range slices.Backward(d.Workloads) {
		must(0, reversed.AddWorkload(w))
	}
	for _, device := range slices.Backward(d.Devices) {
		must(0, reversed.AddDevice(device))
	}
	for _, m := range slices.Backward(d.Measurements) {
		must(0, reversed.Add(m))
	}
	folder := exported(t, d)
	want := contents(folder)
	for _, other := range []*datasets.Dataset{reversed, must(datasets.Open(must(Records(folder))))} {
		if got := contents(exported(t, other)); !maps.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", got[sumsFile], want[sumsFile])
		}
	}
	check := exec.Command("sha256sum", "--check", "--strict", sumsFile)
	check.Dir = folder
	if got := strings.Count(output(t, check), ": OK"); got != len(want)-1 {
		t.Errorf("%d of %d files have a checksum", got, len(want)-1)
	}
}

// sameTables has pandas read each table in both forms.
const sameTables = `
import pathlib
for path in pathlib.Path("parquet").iterdir():
    stored = pd.read_parquet(path)
    text = pd.read_csv(f"csv/{path.stem}.csv", keep_default_na=False, dtype=stored.dtypes.to_dict(), na_values={c: [""] for c in stored.select_dtypes("number")})
    if "ptx" in text:
        stored, text = (t.drop(columns="source").assign(ptx=t.ptx.str.replace("/**/", "")) for t in (stored, text))
    pd.testing.assert_frame_equal(stored, text)
    print(path.stem, len(stored))
`

func TestTheCardsExampleGivesItsFigures(t *testing.T) {
	python, folder := testenv.Pandas(t), exported(t, excerpt())
	card := contents(folder)["README.md"]
	example := regexp.MustCompile("(?s)```python\n(.*?)```").FindStringSubmatch(card)[1]
	command := exec.Command(python, "-W", "error", "-c", example+sameTables)
	command.Dir = folder
	printed := slices.Collect(strings.Lines(output(t, command)))
	if lines := strings.Count(example, "\n"); lines > 10 || len(printed) != 2+len(tablesOf(excerpt(), nil)) {
		t.Fatalf("%d lines printed %q", lines, printed)
	}
	for _, line := range printed {
		name, figure, _ := strings.Cut(strings.TrimSpace(line), " ")
		if figure == "0" || figure == "1.0000" || !regexp.MustCompile("`"+name+"`\\S* \\| "+figure+" \\|").MatchString(card) {
			t.Errorf("pandas printed %q, which is empty or not in the card", line)
		}
	}
}

func TestTheMetadataDescribeTheFiles(t *testing.T) {
	files := contents(exported(t, excerpt()))
	var croissant struct {
		Distribution []fileObject
		RecordSet    []recordSet
		Creator      []node
	}
	var zenodo struct{ Creators []node }
	must(0, errors.Join(json.Unmarshal([]byte(files["croissant.json"]), &croissant), json.Unmarshal([]byte(files[".zenodo.json"]), &zenodo)))
	if len(croissant.RecordSet) != 8 || len(croissant.Distribution) != 16 || croissant.Creator[0].Name != credit.Creators[0] || zenodo.Creators[0].Name != credit.Creators[0] {
		t.Fatalf("got %+v and %+v", croissant, zenodo)
	}
	for _, file := range croissant.Distribution {
		if !strings.Contains(files[sumsFile], file.SHA256+"  "+file.URL+"\n") || file.SHA256 == "" {
			t.Errorf("%s has the sum %q", file.URL, file.SHA256)
		}
	}
	for _, set := range croissant.RecordSet {
		_, section, _ := strings.Cut(files["README.md"], "### "+set.Name+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		for i, column := range must(csv.NewReader(strings.NewReader(files["csv/"+set.Name+".csv"])).Read()) {
			if set.Fields[i].Source.Extract.Column != column || !strings.Contains(section, "| `"+column+"` |") {
				t.Errorf("%s.%s is not described", set.Name, column)
			}
		}
	}
	if want := "5 are model-written and 1 were generated by a program. The labels are measured times"; !strings.Contains(files["README.md"], want) {
		t.Errorf("the card does not say %q", want)
	}
}

// careless is a run on the emulator, with paths and formulas wherever users can put text.
func careless() *datasets.Dataset {
	d, k, device := &datasets.Dataset{}, excerpt().Kernels[0], datasets.Device{GPU: datasets.Emulator}
	k.Name, k.PTX, k.Source.Text = "=1+1", "// /home/secret/k.cu\n"+k.PTX, "-1 // /home/secret/k.cu"
	w := datasets.Workload{
		Kernel: k.Hash, Hash: "w", Name: "@sum", Family: "+1", Size: "/home/secret/large", Origin: datasets.Written,
		Launch: kernels.Launch{Grid: kernels.Dim3{1, 1, 1}, Block: kernels.Dim3{32, 1, 1}},
	}
	m := datasets.Measurement{Key: datasets.Key{Kernel: k.Hash, Workload: "w", Device: device.ID(), Config: "b2", Variant: "v"}, Engine: 1, Status: datasets.Faulted, Detail: "=at /home/secret/k.cu:3"}
	must(0, errors.Join(d.AddKernel(k), d.AddWorkload(w), d.AddDevice(device), d.Add(m)))
	return d
}

func TestNoPathAndNoFormulaGetsOut(t *testing.T) {
	folder := exported(t, careless())
	files, guarded := contents(folder), 0
	for name, text := range files {
		if strings.Contains(text, "secret") || strings.Contains(text, folder) {
			t.Errorf("%s has a path", name)
		}
		if filepath.Ext(name) != ".csv" {
			continue
		}
		for _, cell := range slices.Concat(must(csv.NewReader(strings.NewReader(text)).ReadAll())...) {
			if guarded += strings.Count(cell[:min(len(cell), 1)], "'"); strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("%s has the formula %q", name, cell)
			}
		}
	}
	// Compression hides text from the search above.
	records := must(datasets.Open(must(Records(folder))))
	if text := must(json.Marshal(records)); bytes.Contains(text, []byte("secret")) || records.Kernels[0].Name != "=1+1" || guarded != 7 {
		t.Errorf("%d cells are guarded, and the records are %s", guarded, text)
	}
	if card := files["README.md"]; !strings.Contains(card, "no scored workload") || !strings.Contains(card, "The other 1 were supplied") {
		t.Errorf("the card of a stranger's untimed kernel is\n%s", card)
	}
}

func TestCodeIsNoFormulaAtAnySeparatorAndStillTheSame(t *testing.T) {
	d := excerpt()
	text := contents(exported(t, d))["csv/kernels.csv"]
	formula := regexp.MustCompile(`[;\t\r\n][ "]*[=+\-@].*`)
	if !formula.MatchString(d.Kernels[0].PTX) || formula.MatchString(text) {
		t.Errorf("the PTX has nothing to guard, or the table has the formula %q", formula.FindString(text))
	}
	for _, row := range must(csv.NewReader(strings.NewReader(text)).ReadAll())[1:] {
		if k := must(kernels.Parse(row[1], []byte(row[5]), row[2])); k.Hash() != row[0] {
			t.Errorf("the PTX of %s is no longer that kernel", row[1])
		}
	}
}

func TestNothingIsLost(t *testing.T) {
	folder := exported(t, careless())
	must(0, os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("mine"), 0o666))
	must(0, Write(t.Context(), excerpt(), folder, credit))
	must(0, Verify(folder))

	before := contents(folder)
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := Write(interrupted, careless(), folder, credit); !errors.Is(err, context.Canceled) || before["notes.txt"] != "mine" || !maps.Equal(contents(folder), before) {
		t.Errorf("an interrupted export: %v", err)
	}

	before["README.md"] += "My own words.\n"
	must(0, os.WriteFile(filepath.Join(folder, "README.md"), []byte(before["README.md"]), 0o666))
	if err := Write(t.Context(), careless(), folder, credit); err == nil || !strings.Contains(err.Error(), "README.md is not as an export left it") || !maps.Equal(contents(folder), before) {
		t.Errorf("an export over an edited card: %v", err)
	}
	if err := Verify(folder); !errors.Is(err, datasets.ErrDamaged) || !strings.Contains(err.Error(), "README.md") {
		t.Errorf("checking an edited card: %v", err)
	}
}

func TestTheCardShowsTheModelBesideTheBaselines(t *testing.T) {
	baselines := must(must(train.NewBenchmark(t.Context(), excerpt())).Baselines())
	about := description{Credit: credit, Baselines: baselines, HeldOut: must(heldout.Of(must(published.Open())))}
	var card strings.Builder
	must(0, about.documents()["README.md"](&card))
	if !regexp.MustCompile("\\| `occupancy-rule` .*\n\\| `default` \\| 1\\.\\d.*\n\\| `default-top5` .*\n\\| `oracle` ").MatchString(card.String()) {
		t.Errorf("the card is\n%s", &card)
	}
}
