package collect

import (
	"regexp"
	"slices"
	"testing"

	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
)

func TestAnOldGPUMeasuresWhatItCanOfTheCorpus(t *testing.T) {
	t.Parallel()
	testenv.NVRTC(t)
	testenv.Ptxas(t)
	const turing = 75
	var warnings []string
	c := unstarted(Options{Warn: func(text string) { warnings = append(warnings, text) }})
	all := must(kernels.Corpus())
	runnable := c.runnable(all, turing)
	if len(warnings) != 4 || len(c.runnable(all, 80)) != len(all) {
		t.Errorf("the warnings are %q", warnings)
	}
	recent := regexp.MustCompile(`bf16|tf32|mma\.|redux|cp\.async|\.NaN|mbarrier`)
	for _, w := range all {
		if !w.Reference || !recent.MatchString(must(w.Kernel(t.Context(), 0)).PTX()) {
			continue
		}
		k, err := w.Kernel(t.Context(), turing)
		if err == nil {
			_, err = toolchain.Assemble(t.Context(), k.PTX(), k.Entry(), turing)
		}
		if slices.Contains(runnable, w) != (err == nil) {
			t.Errorf("corpus.NeedsSM80 is wrong about %s: %v", w.Name, err)
		}
	}
}
