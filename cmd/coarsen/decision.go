package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// At most mostReasons are shown, and none that moves a prediction by less than leastEffect.
const mostReasons, leastEffect = 5, 0.005

// question is what predict and apply ask.
type question struct {
	input   input
	chooser *choice.Chooser
	request choice.Request
}

func newQuestion(in input, gpuName string, flags *policyFlags) (question, error) {
	policy, err := flags.policy()
	if err != nil {
		return question{}, err
	}
	on, err := target.Choose(gpuName, in.kernel.Target())
	chooser := choice.New(in.kernel, policy, choice.For(in.kernel, on.Arch))
	return question{in, chooser, choice.Request{Launch: in.launch, GPU: on, Scalars: in.scalars}}, err
}

// decided is a question with its answer.
type decided struct {
	question
	*choice.Decision
}

// decide prints the warnings.
func (q question) decide(cmd *cobra.Command) (*decided, error) {
	d, err := q.chooser.Decide(cmd.Context(), q.request)
	if err != nil {
		return nil, err
	}
	warn(cmd, d.AllWarnings()...)
	return &decided{q, d}, nil
}

func (q question) heading() string { return heading(q.input, q.request.GPU) }

// heading says what was predicted, and for which GPU.
func heading(in input, on target.Target) string {
	return fmt.Sprintf("%v, on the %s (%s)\n", in, on.Name, on.Basis)
}

// verdict says what was chosen, and what was passed over for it.
func (d *decided) verdict() string {
	var text strings.Builder
	for _, other := range d.PassedOver {
		fmt.Fprintf(&text, "Passed over: %v: %s.\n", other.Config, other.Reason)
	}
	measured, _ := d.chooser.Tuned(d.request)
	switch config := d.Chosen.Config; {
	case d.Verdict == model.Tuned && measured.Profile != "":
		fmt.Fprintf(&text, "Chosen: %v, measured at %.2fx on live launches of %s.\n", config, d.Chosen.Speedup, d.By)
	case d.Verdict == model.Tuned:
		fmt.Fprintf(&text, "Chosen: %v, measured at %.2fx by tuning %s.\n", config, d.Chosen.Speedup, d.By)
	case d.Verdict == model.Recorded:
		fmt.Fprintf(&text, "Chosen: %v, as %s says.\n", config, d.By)
	case config == transform.Original:
		fmt.Fprintf(&text, "Chosen: original, as %v.\n", d.Verdict)
	default:
		fmt.Fprintf(&text, "Chosen: %v, predicted to run %.2fx as fast: %s.\n", config, d.Chosen.Speedup, config.Describe())
	}
	if d.Stage != "" {
		fmt.Fprintf(&text, "Decided from the %s.\n", d.Stage)
	}
	return text.String()
}

// reasons is a paragraph on the chosen config, or else on the best other than the original, if there is one.
func (d *decided) reasons() string {
	best := cmp.Or(d.Chosen.Config, d.Candidates[0].Config)
	if best == transform.Original && len(d.Candidates) > 1 {
		best = d.Candidates[1].Config
	}
	var t table
	for i, reason := range d.chooser.Reasons(d.request, best) {
		if i < mostReasons && math.Abs(reason.Effect-1) >= leastEffect {
			t.row("%+4.0f%%\t%s", 100*(reason.Effect-1), reason.Text)
		}
	}
	if t.rows.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("\nWhy the model rates %v as it does:\n%v", best, &t)
}
