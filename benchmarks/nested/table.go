package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
)

// markdown returns the table, under a line that names the card.
func markdown(r *contest.Results) string {
	var text strings.Builder
	line := func(cells ...string) { text.WriteString(contest.Line(cells...)) }
	fmt.Fprintf(&text, "%s. Speedups over the original:\n\n", r.Setting())
	line("kernel", "size", "original ms", "thresholding alone", "aggregation alone", "predicted", "its config",
		"best measured", "its config", "no child launches")
	line("---", "---", "---:", "---:", "---:", "---:", "---", "---:", "---", "---:")
	for _, row := range r.Rows {
		speedup := func(c contest.Column) string { return cmp.Or(contest.Cell("%.2f", row.Best[c].Speedup), "-") }
		line(row.Kernel, row.Size, contest.Cell("%.2f", row.Author/1000), speedup(thresholding), speedup(aggregation),
			speedup(predicted), row.Best[predicted].ID, speedup(best), row.Best[best].ID, speedup(flat))
	}
	mean := func(c contest.Column) string { return contest.Cell("**%.2f**", r.Means[c]) }
	line("**geometric mean**", "", "", mean(thresholding), mean(aggregation), mean(predicted), "", mean(best), "", mean(flat))
	return text.String() + r.FailureList()
}
