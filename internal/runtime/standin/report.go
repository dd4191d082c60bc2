package standin

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/model"
)

// report writes the failures and, if asked, what the kernels got. It is one write, since builds run in parallel.
func (u *unit) report(w io.Writer) {
	var text strings.Builder
	// Of a file's architectures, the oldest speaks for all.
	if own := u.module.Target.SM; u.GPU != "" && len(u.kernels) > 0 && !u.loadsOn(own-1) {
		if on, err := u.defaultDevice(); err == nil && on.arch < own {
			Warn(&text, fmt.Errorf("%s gets no variants, as its code is for sm_%d and the %s that they were asked for is an sm_%d: set COARSEN_GPU to sm_%[2]d, or compile for sm_%[4]d",
				u.source, own, on.Name, on.arch))
		}
	}
	for _, k := range u.kernels {
		if k.failure != nil {
			Warn(&text, fmt.Errorf("%s: %w", u.source, k.failure))
		}
		if u.Log == LogAll {
			fmt.Fprintf(&text, "coarsen: %s, sm_%d: %s:%s\n", u.source, k.Target(), k.Name(), k.details())
		}
	}
	if t := u.tally(); u.Log == LogSummary && t.kernels() > 0 {
		fmt.Fprintf(&text, "coarsen: %s, sm_%d: %v\n", u.source, u.module.Target.SM, t)
	}
	_, _ = io.WriteString(w, text.String()) // there is nowhere else to say it
}

// whyLeftAlone returns "" if the kernel has a variant.
func (k *kernel) whyLeftAlone() string {
	if len(k.Variants) > 0 {
		return ""
	}
	return k.verdict().Reason
}

// details has a line for each block, and for each grid from which the choice is another.
func (k *kernel) details() string {
	if reason := k.whyLeftAlone(); reason != "" && !slices.ContainsFunc(k.Answers, func(a answer) bool { return a.Verdict == model.Tuned }) {
		return fmt.Sprintf(" original (%s)", reason)
	}
	type line struct {
		shape
		answer
	}
	var lines []line
	for i, a := range k.Answers {
		lines = append(lines, line{k.shapes[i], a})
	}
	slices.SortStableFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(a.gpu.Name, b.gpu.Name), slices.Compare(a.Block[:], b.Block[:]), cmp.Compare(a.Grid.Count(), b.Grid.Count()))
	})
	var text strings.Builder
	for _, l := range slices.CompactFunc(lines, func(a, b line) bool {
		return a.gpu.is(b.gpu) && a.Block == b.Block && a.Variant == b.Variant && (a.Verdict == model.Tuned) == (b.Verdict == model.Tuned)
	}) {
		config := "original"
		if l.Variant != noVariant {
			config = k.Variants[l.Variant].Config.ID()
		}
		fmt.Fprintf(&text, "\n  %s, block %v, from grid %v: %s (%s)", l.gpu.Name, l.Block, l.Grid, config, l.Reason)
	}
	return text.String()
}
