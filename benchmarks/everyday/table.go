package main

import (
	"fmt"
	"strings"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
)

// markdown returns the table, under a line that names the card.
func (r *results) markdown() string {
	var text strings.Builder
	line := func(cells ...string) { text.WriteString(contest.Line(cells...)) }
	fmt.Fprintf(&text, "%s. Speedups over the author's launch:\n\n", r.Setting())
	line("kernel", "size", "author µs", "block size alone", "serial only", "best candidate", "its config", "whole sweep", "manual", "share of manual")
	line("---", "---", "---:", "---:", "---:", "---:", "---", "---:", "---:", "---:")
	for _, row := range r.Rows {
		speedup := func(c contest.Column) string { return contest.Cell("%.2f", row.Best[c].Speedup) }
		share := ""
		if row.Best[manual].Speedup > 0 {
			share = contest.Cell("%.0f%%", 100*row.Best[candidates].Speedup/row.Best[manual].Speedup)
		}
		line(row.Kernel, row.Size, contest.Cell("%.1f", row.Author), speedup(blockSize), speedup(serialOnly), speedup(candidates),
			row.Best[candidates].ID, speedup(wholeSweep), speedup(manual), share)
	}
	mean := func(c contest.Column) string { return contest.Cell("**%.2f**", r.Means[c]) }
	// The manual kernels are too few for a mean that stands beside the others.
	line("**geometric mean**", "", "", mean(blockSize), mean(serialOnly), mean(candidates), "", mean(wholeSweep), "", "")

	if r.PruningCost != nil {
		fmt.Fprintf(&text, "\nPruning the sweep to the candidates costs %.1f%%.\n", 100**r.PruningCost)
	}
	return text.String() + r.FailureList()
}
