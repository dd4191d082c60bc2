package contest

import (
	"fmt"
	"strings"
)

// shownFailures is how many failures are listed. The JSON file has them all.
const shownFailures = 20

// Setting names the card and the software that the results come from.
func (r *Results) Setting() string {
	return fmt.Sprintf("%s, driver %s, ptxas %s, engine %d", r.Device.GPU, r.Device.Driver, r.Device.Toolkit, r.Engine)
}

// Line returns a line of a table.
func Line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// Cell formats a figure, and leaves a missing one blank.
func Cell(format string, value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// FailureList returns a paragraph on the failures, or nothing.
func (r *Results) FailureList() string {
	failures := r.Failures()
	if len(failures) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n%d measurements failed, among them:\n\n", len(failures))
	for _, failure := range failures[:min(len(failures), shownFailures)] {
		fmt.Fprintf(&text, "- %s\n", strings.ReplaceAll(failure, "\n", " "))
	}
	return text.String()
}
