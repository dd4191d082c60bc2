package standin

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
)

// kernel is a kernel with what was chosen for it.
type kernel struct {
	*kernels.Kernel
	function *ptx.Function
	// tuned holds the tuned results that are of it.
	tuned tuned.Results
	// includedBy and excludedBy are the patterns that name it.
	includedBy, excludedBy Patterns
	// considered is set unless it is left alone on purpose, and shapes are then the launches that it can serve.
	considered bool
	shapes     []shape
	// guessedFor, if not nil, is the GPU for which more of them are to be guessed.
	guessedFor *device
	// forOtherGPU is set if none of the GPUs that it has launches for would run this code.
	forOtherGPU bool

	size     choice.Effort
	question choice.Question
	prospect choice.Prospect

	outcome
	// leftAlone is the answer where there are no others.
	leftAlone answer
	// failure is the first thing that went wrong.
	failure error
}

// outcome has an answer for each of a kernel's shapes, or none.
type outcome struct {
	Answers  []answer
	Variants []choice.Addition
	// Unspent is what was left of its allowance.
	Unspent choice.Effort
}

// answer is what a shape gets, and why.
type answer struct {
	Verdict model.Verdict
	Reason  string
	// Variant is an index of the Variants, or noVariant.
	Variant int
}

const noVariant = -1

func (k *kernel) leaveAlone(verdict model.Verdict, reason string) {
	k.outcome, k.leftAlone = outcome{}, answer{verdict, reason, noVariant}
}

// verdict returns the answer that speaks for a kernel with no variant: the first that had a gain to lose, or else the first.
func (k *kernel) verdict() answer {
	if len(k.Answers) == 0 {
		return k.leftAlone
	}
	return k.Answers[max(0, slices.IndexFunc(k.Answers, func(a answer) bool { return a.Verdict != model.GainUnlikely }))]
}

func (k *kernel) has(launch kernels.Launch, on device) bool {
	return slices.ContainsFunc(k.shapes, func(s shape) bool { return s.gpu.is(on) && s.Launch == launch })
}

func (k *kernel) scalars(integers map[int]uint32) kernels.Scalars {
	scalars := kernels.Scalars{}
	for i, p := range k.function.Params {
		if n, ok := integers[i]; ok && len(p.Dims) == 0 {
			scalars[i] = binary.LittleEndian.AppendUint64(nil, uint64(n))[:min(p.Size(), 8)]
		}
	}
	return scalars
}

func longDigest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func digest(text string) string { return longDigest(text)[:12] }
