package synth

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

var (
	firstIndex  = flag.Uint("first", 1, "the `index` of the first kernel to run")
	kernelCount = flag.Uint("kernels", 16, "the `number` of kernels to run")
	configCount = flag.Int("configs", 2, "the `number` of variants to check of each")
)

// thousand returns the kernels that coarsen generate writes by default.
var thousand = sync.OnceValue(func() (all []Kernel) {
	for index := range uint32(1000) {
		all = append(all, First.Generate(1+index))
	}
	return all
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load writes a kernel's files, and returns its sizes: small, odd, some more, large and tiny.
func load(t *testing.T, folder string, k Kernel) []*kernels.Workload {
	t.Helper()
	path := filepath.Join(folder, k.Name)
	must(t, os.WriteFile(path+".cu", []byte(k.Source), 0o600))
	must(t, os.WriteFile(path+".yaml", []byte(k.Workload), 0o600))
	workloads, err := kernels.LoadWorkloads(path + ".yaml")
	must(t, err)
	return workloads
}

func TestIndexDecidesTheBytes(t *testing.T) {
	const want = "eac84c75692ccf41c7ab0a5dad281d17b93651559db66333d24b2d1265976f80"
	sum := sha256.New()
	for _, k := range thousand() {
		sum.Write([]byte(k.Name + k.Source + k.Workload))
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != want {
		t.Errorf("the kernels hash to %s. Measurements name them by index, so change the hash only on purpose", got)
	}
	if First.Generate(7) != thousand()[6] {
		t.Error("an index gives two kernels")
	}
}

func TestKernelsAreDistinct(t *testing.T) {
	seen := map[string]string{}
	for _, k := range thousand() {
		code := strings.ReplaceAll(k.Source, k.Name, "")
		if other, ok := seen[code]; ok {
			t.Errorf("%s is %s again", k.Name, other)
		}
		seen[code] = k.Name
	}
}

func megabytes(w *kernels.Workload) (total float64) {
	for _, buffer := range w.Buffers {
		total += float64(buffer.Bytes()) / 1e6
	}
	return total
}

func TestWorkloadsLoadAndSpanTheSizes(t *testing.T) {
	folder, fewBlocks, pastL2 := t.TempDir(), 0, 0
	for _, k := range thousand() {
		sizes := load(t, folder, k)
		last := len(sizes) - 2
		if last < 2 || !sizes[last].Reference || !sizes[last+1].Tiny || sizes[0].Origin != kernels.Generated {
			t.Fatalf("%s has the sizes %v", k.Name, sizes)
		}
		small, odd, large := megabytes(sizes[0]), megabytes(sizes[1]), megabytes(sizes[last])
		if small > odd || odd > large || large > 200 || sizes[0].Hash() == sizes[1].Hash() || sizes[1].Hash() == sizes[last].Hash() {
			t.Errorf("%s has %g, %g and %g MB", k.Name, small, odd, large)
		}
		if sizes[0].Launch.Grid.Count() <= 30 {
			fewBlocks++
		}
		if large >= 60 {
			pastL2++
		}
	}
	if fewBlocks < 200 || pastL2 < 600 {
		t.Errorf("%d kernels start at a few blocks, and %d end beyond L2", fewBlocks, pastL2)
	}
}

var allParts = slices.Concat(layouts, plainReads, richReads, stagedReads, steps, exchanges, stores)

func TestEveryPartAppears(t *testing.T) {
	used := map[string]bool{}
	for index := range uint32(1000) {
		for _, name := range compose(newDice(1+index, 0)).parts {
			used[name] = true
		}
	}
	for _, p := range allParts {
		if !used[p.name] {
			t.Errorf("no kernel has %s", p.name)
		}
	}
}

// A misspelt or renamed family would let imitations teach the model a family that is held out.
func TestImitatedFamiliesAreWritten(t *testing.T) {
	corpus, err := kernels.Corpus()
	must(t, err)
	written, own := map[string]bool{}, map[string]bool{}
	for _, w := range corpus {
		written[w.Family] = true
	}
	for _, k := range thousand() {
		_, rest, _ := strings.Cut(k.Workload, "\nfamily: ")
		if name, _, _ := strings.Cut(rest, "\n"); strings.HasPrefix(name, "generated_") {
			own[name] = true
		} else if !written[name] {
			t.Errorf("%s is in the family %q, which the corpus lacks", k.Name, name)
		}
	}
	if len(own) < 20 {
		t.Errorf("the free compositions are in only %d families", len(own))
	}
}

func TestImitationsOutrankFreeParts(t *testing.T) {
	for index := range uint32(1000) {
		b := compose(newDice(index, 0))
		for _, p := range allParts {
			if p.family.rank == imitationRank && slices.Contains(b.parts, p.name) && strings.HasPrefix(b.family.name, "generated_") {
				t.Errorf("a kernel with %s is in the family %s", p.name, b.family.name)
			}
		}
	}
}

// TestKernelsRun compiles kernels, runs them on the emulator, which checks every access, and compares some variants.
func TestKernelsRun(t *testing.T) {
	testenv.NVRTC(t)
	for i := range 2 * *kernelCount {
		index := *firstIndex + i/2
		generated := (First + Series(i%2)).Generate(uint32(index))
		t.Run(generated.Name, func(t *testing.T) {
			t.Parallel()
			sizes := load(t, t.TempDir(), generated)
			tiny := sizes[len(sizes)-1]
			k, err := tiny.Kernel(t.Context(), 0)
			must(t, err)
			original, err := equivalence.Reference(t.Context(), tiny, k)
			must(t, err)
			if result := original.Stability(); result.Verdict == equivalence.Mismatch {
				t.Errorf("the schedules disagree: %v", result)
			}
			checkOutputs(t, tiny, original)
			plan, err := transform.Analyse(k, tiny.Launch)
			must(t, err)
			candidates := slices.DeleteFunc(plan.Candidates(), func(c transform.Config) bool { return c == transform.Original })
			if len(candidates) == 0 {
				t.Fatalf("the kernel is refused: %v", plan.Refusals())
			}
			d := newDice(uint32(index), 0)
			for range *configCount {
				checkVariant(t, tiny, original, plan, oneOf(d, candidates...))
			}
		})
	}
}

func checkOutputs(t *testing.T, w *kernels.Workload, original *equivalence.Run) {
	t.Helper()
	changed := false
	for i, buffer := range w.Buffers {
		before := make([]byte, buffer.Bytes())
		must(t, buffer.Fill(before, 0))
		changed = changed || !bytes.Equal(before, original.Output(i))
		for element := range slices.Chunk(original.Output(i), buffer.Type.Bytes()) {
			if v := buffer.Type.Value(element); math.IsNaN(v) || math.IsInf(v, 0) {
				t.Fatalf("%s holds %v", buffer.Name, v)
			}
		}
	}
	if !changed {
		t.Error("the kernel changes nothing, so no variant could differ from it")
	}
}

func checkVariant(t *testing.T, w *kernels.Workload, original *equivalence.Run, plan *transform.Plan, config transform.Config) {
	t.Helper()
	variant, err := plan.Apply(config)
	must(t, err)
	launch, err := variant.Geometry.Launch(w.Launch)
	must(t, err)
	result, err := original.Check(t.Context(), variant.PTX, variant.Entry, launch, variant.ExtraArgs(w.Launch))
	if err != nil || result.Verdict == equivalence.Mismatch {
		t.Errorf("%s: %v, %v", config.ID(), result, err)
	}
}
