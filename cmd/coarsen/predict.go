package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/transform"
)

const defaultTop = 5

type predictFlags struct {
	inputFlags
	policyFlags
	top    parsed[int]
	asJSON bool
}

func predictCommand() *cobra.Command {
	f := predictFlags{top: parsed[int]{value: defaultTop, text: fmt.Sprint(defaultTop)}}
	cmd := &cobra.Command{
		Use:     "predict FILE",
		Short:   "Rank the configs of a kernel, and say why",
		Long:    "Predict ranks the configs of a kernel by predicted speedup, gives the risk that each is slower, and says which one apply would use and why.\n\n" + inputHelp,
		Example: "  coarsen predict matmul.ptx --grid 128,128 --block 16,16\n  coarsen predict matmul.yaml --size large --gpu h200 --top 0 --json",
		Args:    oneFile,
		RunE:    action(f.run),
	}
	f.define(cmd)
	f.definePolicy(cmd)
	f.top.defineSetting(cmd, "top", "N", atLeast(0), "how many candidates to list; 0 lists them all")
	defineJSON(cmd, &f.asJSON)
	return cmd
}

func (f *predictFlags) run(cmd *cobra.Command, args []string) error {
	in, err := f.load(cmd, args[0])
	if err != nil {
		return err
	}
	q, err := newQuestion(in, f.gpu.value, &f.policyFlags)
	if err != nil {
		return err
	}
	c, err := q.decide(cmd)
	if err != nil {
		return err
	}
	result := predictResult{Kernel: in.kernel.Name(), Chosen: c.Chosen.Config.ID(), Stage: c.Stage, Refusals: refusalsOf(c.Refusals), decided: c}
	for i, candidate := range c.Candidates {
		if f.top.value == 0 || i < f.top.value {
			result.Candidates = append(result.Candidates, listed{candidate.Config.ID(), candidate.Speedup, candidate.Risk, candidate.Config})
		}
	}
	return show(cmd, result, f.asJSON)
}

type predictResult struct {
	Kernel     string       `json:"kernel"`
	Chosen     string       `json:"chosen"`
	Stage      choice.Stage `json:"stage,omitempty"`
	Candidates []listed     `json:"candidates"`
	Refusals   []refusal    `json:"refusals"`
	decided    *decided
}

type listed struct {
	ID      string  `json:"id"`
	Speedup float64 `json:"predicted_speedup"`
	Risk    float64 `json:"risk,omitempty"`
	config  transform.Config
}

func (r predictResult) String() string {
	var t table
	t.row("config\tpredicted\trisk\twhat it does")
	for _, c := range r.Candidates {
		t.row("%s\t%8.2fx\t%3.0f%%\t%s", c.ID, c.Speedup, 100*c.Risk, c.config.Describe())
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%v", r.decided.heading(), &t)
	if more := len(r.decided.Candidates) - len(r.Candidates); more > 0 {
		fmt.Fprintf(&text, "  and %d more, which --top 0 lists\n", more)
	}
	fmt.Fprintf(&text, "\n%s%s%s", r.decided.verdict(), r.decided.reasons(), refusalsText(r.decided.Refusals))
	return text.String()
}
