package choice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Decision is what runs for a launch, and why.
type Decision struct {
	// Result is the chosen variant, or the original. Its warnings say why the prediction may not hold, and what
	// keeps the kernel from a variant that the user could allow.
	Result
	// Candidates lists the original and the configs that can be launched, best first. Of those that were assembled,
	// the forecasts are revised.
	Candidates []Candidate
	Chosen     Candidate
	Verdict    model.Verdict
	// Reason is the verdict with its particulars, for a log: "predicted 1.30x", or why the original runs.
	Reason string
	// Stage is the last of the model's that had a part in the decision, or "" if it was not the model's.
	Stage Stage
	// By names the line of the launch record or the tuning run that chose, if one did.
	By string
	// PassedOver lists the configs that would have come before the chosen one, each with its fault.
	PassedOver []PassedOver
	// Refusals say what in the kernel rules out some configs, or all.
	Refusals []transform.Refusal
	// Failure, if not nil, is the first thing that went wrong on the way. It is among the warnings too.
	Failure error
	// Untuned, if not "", says why none of the policy's tuned results holds for this launch.
	Untuned string
}

// Stage is what a prediction went by.
type Stage string

// The stages.
const (
	FromFeatures    Stage = "features"
	FromMachineCode Stage = "machine code"
)

// AllWarnings adds Untuned to the warnings. That suits a front end that is given the tuned results for one kernel.
func (d *Decision) AllWarnings() []string {
	if d.Untuned == "" {
		return d.Warnings
	}
	return append(slices.Clip(d.Warnings), d.Untuned)
}

// PassedOver is a config that lost its place once its variant was built.
type PassedOver struct {
	Config transform.Config
	Reason string
}

// leaveAlone chooses the original.
func (d *Decision) leaveAlone(verdict model.Verdict, reason string) {
	d.Chosen, d.Verdict, d.Reason, d.By = original, verdict, reason, ""
}

func (d *Decision) fail(err error) {
	d.Failure, d.Warnings = cmp.Or(d.Failure, err), append(d.Warnings, err.Error())
}

// speedupOf is 1 for a config that is no candidate.
func (d *Decision) speedupOf(config transform.Config) float64 {
	if at := slices.IndexFunc(d.Candidates, func(c Candidate) bool { return c.Config == config }); at >= 0 {
		return d.Candidates[at].Speedup
	}
	return 1
}

// sortBestFirst keeps the order of candidates that tie.
func sortBestFirst(candidates []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Speedup, a.Speedup) })
}

// oneLine makes a tool's message fit a log.
func oneLine(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}

func (d *Decision) obey(given overruling) {
	d.Chosen, d.Verdict, d.By, d.Stage = given.Candidate, given.verdict, given.by, ""
	d.Reason = fmt.Sprintf("tuned, %.2fx", given.Speedup)
	if given.verdict == model.Recorded {
		d.Chosen.Speedup, d.Reason = d.speedupOf(given.Config), given.verdict.String()
	}
}
