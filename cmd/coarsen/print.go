package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/transform"
)

// show prints a command's result: its fields as JSON, or its text.
func show(cmd *cobra.Command, result fmt.Stringer, asJSON bool) error {
	if !asJSON {
		return say(cmd, result.String())
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // C++ names have angle brackets
	return encoder.Encode(result)
}

// say prints text to standard output.
func say(cmd *cobra.Command, text string) error {
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		cmd.PrintErrln("coarsen: warning:", warning)
	}
}

// table lines up indented rows.
type table struct{ rows strings.Builder }

// row adds a row, whose cells the format separates with tabs.
func (t *table) row(format string, args ...any) { fmt.Fprintf(&t.rows, "  "+format+"\n", args...) }

func (t *table) String() string {
	var aligned, text strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, t.rows.String()) // a Builder takes everything
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

// counted writes "1 kernel" or "2 kernels".
func counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}

// String describes the kernel and its launch.
func (in input) String() string {
	text := fmt.Sprintf("%s: grid %v, block %v", in.kernel.Name(), in.launch.Grid, in.launch.Block)
	if in.launch.SharedBytes > 0 {
		text += fmt.Sprintf(", %d bytes of dynamic shared memory", in.launch.SharedBytes)
	}
	if in.launch.Cooperative {
		text += ", cooperative"
	}
	if in.launch.IndependentLaunches {
		text += ", with independent launches"
	}
	return text
}

// refusal is the JSON form of a transform.Refusal.
type refusal struct {
	Reason string `json:"reason"`
	Line   int    `json:"line"`
}

func refusalsOf(all []transform.Refusal) []refusal {
	refusals := make([]refusal, len(all))
	for i, r := range all {
		refusals[i] = refusal{r.Reason, r.Line}
	}
	return refusals
}

// refusalsText is a paragraph, or nothing if there are no refusals.
func refusalsText(all []transform.Refusal) string {
	if len(all) == 0 {
		return ""
	}
	var t table
	for _, r := range all {
		t.row("%s", r.Error())
	}
	return "\nWhat rules configs out, in the PTX:\n" + t.String()
}
