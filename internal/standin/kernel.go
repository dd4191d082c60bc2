package standin

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/analysis"
	"github.com/coarsen/coarsen/internal/ptx"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

// asGood is the share of the best predicted speedup at which a variant that is there already serves another shape too.
const asGood = 0.97

// firstWithoutLockstep is the architecture from which the threads of a warp may run apart.
const firstWithoutLockstep = 70

// kernel is a kernel with what was chosen for it.
type kernel struct {
	*kernels.Kernel
	function *ptx.Function
	choices  []choice
	// leftAlone says why there are no choices.
	leftAlone string
	failures  []error
}

// choice is what a shape gets.
type choice struct {
	shape
	// variant is nil for the original.
	variant *transform.Variant
	reason  string
}

// variants lists each variant once.
func (k *kernel) variants() []*transform.Variant {
	var variants []*transform.Variant
	for _, c := range k.choices {
		if c.variant != nil && !slices.Contains(variants, c.variant) {
			variants = append(variants, c.variant)
		}
	}
	return variants
}

func (u *unit) prepare(k *kernel) {
	shapes, leftAlone := u.shapes(k)
	k.leftAlone = leftAlone
	// Large launches matter most, so they choose first.
	slices.SortStableFunc(shapes, func(a, b shape) int { return cmp.Compare(b.Grid.Count(), a.Grid.Count()) })
	for _, s := range shapes {
		c, err := k.choose(s, u.Model)
		if err != nil {
			k.failures = append(k.failures, fmt.Errorf("%s is left alone at grid %v and block %v: %w", k.Name(), s.Grid, s.Block, err))
			c = choice{shape: s, reason: "coarsen failed"}
		}
		k.choices = append(k.choices, c)
	}
}

func (k *kernel) choose(s shape, m *model.Model) (c choice, err error) {
	c.shape = s
	if s.config != nil {
		if c.reason = "the launch record says so"; *s.config != transform.Original {
			c.variant, err = k.variant(s.Launch, *s.config)
		}
		return c, err
	}
	p, err := predict.Choose(k.Kernel, s.Launch, predict.Options{GPU: s.gpu.name, Model: m, Scalars: k.scalars(s.integers)})
	switch {
	case err != nil:
		return c, err
	case p.Verdict == model.NoCandidates && len(p.Refusals) > 0:
		c.reason = p.Refusals[0].Error()
		return c, nil
	case p.Chosen.Config == transform.Original:
		c.reason = p.Verdict.String()
		return c, nil
	}
	chosen := p.Chosen
	if at := slices.IndexFunc(p.Candidates, func(other predict.Candidate) bool {
		return other.Speedup >= asGood*chosen.Speedup && k.existing(s.Block, other.Config) != nil
	}); at >= 0 && p.Verdict == model.GainLikely {
		chosen = p.Candidates[at]
	}
	c.reason = fmt.Sprintf("predicted %.2fx", chosen.Speedup)
	c.variant, err = k.variant(s.Launch, chosen.Config)
	if refusal, ok := err.(unsuited); ok { //nolint:errorlint // it is never wrapped
		return choice{shape: s, reason: string(refusal)}, nil
	}
	return c, err
}

// unsuited says why a kernel that the engine can transform gets no variant in a program.
type unsuited string

func (u unsuited) Error() string { return string(u) }

func (k *kernel) existing(block kernels.Dim3, config transform.Config) *transform.Variant {
	for _, c := range k.choices {
		if c.variant != nil && c.Block == block && c.variant.Config == config {
			return c.variant
		}
	}
	return nil
}

// variant writes a variant once for each block. Its code holds for any amount of dynamic shared memory.
func (k *kernel) variant(launch kernels.Launch, config transform.Config) (*transform.Variant, error) {
	if v := k.existing(launch.Block, config); v != nil {
		return v, nil
	}
	plan, err := transform.Analyse(k.Kernel, launch)
	if err != nil {
		return nil, err
	}
	switch needs := (*analysis.Kernel)(plan).Needs(); {
	case needs.Resident:
		return nil, unsuited("cooperative launches run the original")
	case k.Target() < firstWithoutLockstep && (needs.Blocks || needs.Warps):
		return nil, unsuited("code for a GPU before sm_70 may rely on lockstep; compile with -arch=sm_70 or later")
	}
	identity := fmt.Sprint(k.Hash(), launch.Block, config, transform.EngineVersion)
	return plan.ApplyAs(config, k.Entry()+"_coarse_"+digest(identity))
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

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:6])
}
