package choice

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
)

// fixed is an examiner that knows what each config spills. The rest spill nothing, and those with -1 do not assemble.
func fixed(spills map[string]int, built *[]string) examiner {
	return func(ctx context.Context, wishes []wish) (findings []*finding, _ error) {
		for _, w := range wishes {
			f, spill := w.write(ctx), spills[w.config.ID()]
			f.machine.SpillBytes, *built = max(spill, 0), append(*built, w.config.ID())
			switch spill {
			case -1:
				f.failure = errors.New("rejected")
			case -2:
				f.failure = &toolchain.CompileError{StoppedAfter: 1}
			}
			findings = append(findings, f)
		}
		return findings, nil
	}
}

// drafted is a draft whose contenders must keep 1.2x.
func drafted(c *Chooser, r Request, contenders ...Candidate) *draft {
	d := must(c.draft(r))
	var forecasts []model.Forecast
	d.ranking.Configs = nil
	for _, contender := range contenders {
		d.ranking.Configs, forecasts = append(d.ranking.Configs, contender.Config), append(forecasts, model.Forecast{Gain: math.Log(contender.Speedup)})
	}
	d.ranking.Vectors = must(vectors(d.ranking.extractor, d.ranking.Configs))
	d.ranking.Decision, d.contending = model.Rule{MinSpeedup: 1.2}.Decide(d.ranking.Vectors, forecasts), true
	return d
}

func rated(id string, speedup float64) Candidate {
	return Candidate{Config: config(id), Speedup: speedup}
}

func TestTheNextBest(t *testing.T) {
	contenders := []Candidate{rated("w64-f8", 1.5), rated("w128-f8", 1.4), rated("w256-f8", 1.35), rated("w512-f8", 1.3), rated("w64-f2", 1.25)}
	for name, c := range map[string]struct {
		spills      map[string]int
		want, built string
	}{
		"no spill":                     {nil, "w64-f8", "w64-f8"},
		"a spill that leaves it first": {map[string]int{"w64-f8": 16}, "w64-f8", "w64-f8"},
		"a larger one":                 {map[string]int{"w64-f8": 64}, "w128-f8", "w64-f8 w128-f8"},
		"the next spills more":         {map[string]int{"w64-f8": 64, "w128-f8": 512}, "w64-f8", "w64-f8 w128-f8"},
		"ptxas rejects it":             {map[string]int{"w64-f8": -1}, "w128-f8", "w64-f8 w128-f8"},
		"ptxas takes too long":         {map[string]int{"w64-f8": -2}, "original", "w64-f8"},
		"then only fewer copies":       {map[string]int{"w64-f8": 999, "w128-f8": 999, "w256-f8": 999}, "w64-f2", "w64-f8 w128-f8 w256-f8 w64-f2"},
		"none clears the rule":         {map[string]int{"w64-f8": 9999, "w128-f8": 999, "w256-f8": 999, "w64-f2": 32}, "original", "w64-f8 w128-f8 w256-f8 w64-f2"},
	} {
		var built []string
		d := drafted(New(kernel(integers), eager(), FrontEnd{}), request(large), contenders...)
		must(0, settle(t.Context(), []*draft{d}, fixed(c.spills, &built)))
		if d.Chosen.Config.ID() != c.want || d.Variant.Config != d.Chosen.Config || strings.Join(built, " ") != c.built {
			t.Errorf("%s: chose %v after building %v", name, d.Chosen, built)
		}
		if first := c.want == "w64-f8"; first && len(built) == 1 && len(d.PassedOver) > 0 || !first && d.PassedOver[0].Config != contenders[0].Config ||
			(d.Verdict == model.RuledOut) != (c.want == "original") || (d.Failure != nil) != (c.spills["w64-f8"] < 0) {
			t.Errorf("%s: as %s, with %v passed over and the failure %v", name, d.Reason, d.PassedOver, d.Failure)
		}
	}
}

func TestLaunchesShareAVariantThatIsAsGood(t *testing.T) {
	for speedup, want := range map[float64]string{1.98: "w64-f8", 1.9: "w64-f8 w64-f2"} {
		c, built := New(kernel(integers), eager(), FrontEnd{}), []string{}
		first := drafted(c, request(large), rated("w64-f8", 3))
		second := drafted(c, request(large/4), rated("w64-f2", 2), rated("w64-f8", speedup))
		must(0, settle(t.Context(), []*draft{first, second}, fixed(nil, &built)))
		if strings.Join(built, " ") != want || (first.Variant == second.Variant) != (len(built) == 1) || second.ExtraArgs[0] != large/4 {
			t.Errorf("at %v, built %v", speedup, built)
		}
	}
}

// Both examiners read what ptxas says. Here it knows a variant by its block of 64.
func TestWhatPtxasFinds(t *testing.T) {
	const is64, spills = `grep -q 'reqntid 64,' "$ptx"`, "s/, 0 bytes spill stores/, 4096 bytes spill stores/"
	contenders := []Candidate{rated("w64-f2", 1.5), rated("w128-f2", 1.4)}
	for name, c := range map[string]struct{ before, sed, apart, together string }{
		"nothing amiss":         {"", "", "w64-f2", "w64-f2"},
		"a spill":               {is64 + " || edit=", "/properties for .*_coarse/{n;" + spills + "}", "w128-f2", "w128-f2"},
		"the original's spill":  {"", spills, "w64-f2", "w64-f2"},
		"a fault":               {is64 + " && exit 1", "", "w128-f2", "w128-f2"},
		"the original's faults": {"exit 1", "", "w64-f2", "original"},
	} {
		ptxas := script(t, c.before, c.sed)
		apart := drafted(New(kernel(integers), eager(), ptxas.FrontEnd), request(large), contenders...)
		must(0, settle(t.Context(), []*draft{apart}, examineApart))

		ptxas.OneModule = true
		chooser := New(kernel(integers), eager(), ptxas.FrontEnd)
		one, other := drafted(chooser, request(large), contenders...), drafted(chooser, request(large), rated("w32-f2", 2))
		must(0, settle(t.Context(), []*draft{one, other}, examineTogether))
		if apart.Chosen.Config.ID() != c.apart || one.Chosen.Config.ID() != c.together || name == "a fault" && other.Chosen == original {
			t.Errorf("%s: chose %v apart, and %v and %v together", name, apart.Chosen, one.Chosen, other.Chosen)
		}
	}
}

// The stored model of version 2 likes any coarsening, and fears machine code of over 40 registers.
func TestMachineCodeRevisesTheForecast(t *testing.T) {
	const is64, greedy = `grep -q 'reqntid 64,' "$ptx" || edit=`, "s/Used [0-9]* registers/Used 64 registers/"
	policy := Policy{Model: must(model.Load("../../model/testdata/v2.model"))}
	for name, c := range map[string]struct {
		frontEnd FrontEnd
		want     string
		stage    Stage
	}{
		"no assembler":   {FrontEnd{}, "w64-f2", FromFeatures},
		"few registers":  {script(t, "", "").FrontEnd, "w64-f2", FromMachineCode},
		"many registers": {script(t, is64, greedy).FrontEnd, "w128-f2", FromMachineCode},
	} {
		d := drafted(New(kernel(integers), policy, c.frontEnd), request(large), rated("w64-f2", 3), rated("w128-f2", 1.7))
		must(0, settle(t.Context(), []*draft{d}, examineApart))
		if d.Chosen.Config.ID() != c.want || d.Stage != c.stage || strings.Contains(fmt.Sprint(d.PassedOver), "machine code") != (c.want != "w64-f2") {
			t.Errorf("%s: chose %v from the %s, and passed over %v", name, d.Chosen, d.Stage, d.PassedOver)
		}
	}
}

func TestAModuleIsAssembledOnce(t *testing.T) {
	text := kernelText("sm_90", "", integers)
	_, entry, _ := strings.Cut(text, ".entry k")
	first := parse(text + ".visible .entry other" + entry)
	module := (*ptx.Kernel)(first).Module()
	ptxas := script(t, "", "")
	ptxas.OneModule = true
	var questions []*Question
	for _, entry := range module.Entries() {
		c := New((*kernels.Kernel)(ptx.NewKernel(module, entry)), eager(), ptxas.FrontEnd)
		questions = append(questions, &Question{Chooser: c, Requests: []Request{request(large), request(large / 2), request(1), request(0)}})
	}
	for i, d := range must(DecideAll(t.Context(), questions)) {
		name := module.Entries()[i].Name
		if !strings.HasPrefix(d[0].Variant.Entry, name+"_coarse_") || d[1].Variant != d[0].Variant || d[2].Chosen != original || d[3].Failure == nil {
			t.Errorf("%s: got %v, %v, %v and the failure %v", name, d[0].Variant.Entry, d[1].Variant.Entry, d[2].Chosen, d[3].Failure)
		}
	}
	if len(ptxas.runs()) != 1 {
		t.Errorf("ptxas ran %d times", len(ptxas.runs()))
	}
}

func TestGridsShareTheirWork(t *testing.T) {
	ptxas := script(t, "", "")
	c := New(kernel(loose), eager(), ptxas.FrontEnd)
	first, runs := must(c.Decide(t.Context(), request(large))), len(ptxas.runs())
	second := must(c.Decide(t.Context(), request(large+1)))
	if second.Variant != first.Variant || len(ptxas.runs()) != runs || must(c.Plan(request(1).Launch)) != must(c.Plan(request(2).Launch)) {
		t.Error("another grid has a variant, a run of ptxas or a plan of its own")
	}
}

func TestLimitsOfAFrontEnd(t *testing.T) {
	const locals = ", .param .u64 .ptr .shared .align 4 one, .param .u64 .ptr .shared .align 4 two"
	merges := func(c Candidate) bool { return c.Config.Blocks.Count() > 1 || c.Config.Pack > 1 }
	r := request(large)
	r.Launch.SharedBytes = 64
	for parameters, several := range map[string]bool{locals: true, locals[:len(locals)/2]: false} {
		d := decide(t, parse(kernelText("sm_90, texmode_independent", parameters, together)), eager(), FrontEnd{}, r)
		if d.Chosen == original || slices.ContainsFunc(d.Candidates, merges) == several || strings.Contains(fmt.Sprint(d.Refusals), "several __local") != several {
			t.Errorf("%s: chose %v of %v, with %v", parameters, d.Chosen, d.Candidates, d.Refusals)
		}
	}

	r = request(large)
	r.MostDimensions = 1
	r.Launch.Block[0] = 32
	if d := decide(t, kernel(together), eager(), FrontEnd{}, r); d.Chosen == original || slices.ContainsFunc(d.Candidates, func(c Candidate) bool { return c.Config.Pack > 1 }) {
		t.Errorf("in one dimension, chose %v of %v", d.Chosen, d.Candidates)
	}
}

func TestAnAllowanceBoundsTheVariants(t *testing.T) {
	k := kernel(strings.Repeat(strings.ReplaceAll(integers, "; ", ";\n")+"\n", 8))
	var copies []int
	for _, allowance := range []Effort{1, 600, 700, 800, 900, 1000, 0} {
		ptxas := script(t, "", "")
		ptxas.OneModule = true
		q := &Question{Chooser: New(k, Policy{}, ptxas.FrontEnd), Requests: []Request{request(large)}, Allowance: allowance}
		d := must(DecideAll(t.Context(), []*Question{q}))[0][0]
		kept := d.Chosen == original
		if d.Failure != nil || (d.Verdict == model.TooMuchWork) != kept || allowance == 1 && len(ptxas.runs()) > 0 {
			t.Errorf("with %d: %v, as %s, after %d runs of ptxas; %v", allowance, d.Chosen, d.Reason, len(ptxas.runs()), d.Failure)
		}
		if allowance > 0 && !kept && assembleEffort(effortOf(d.Variant.Definition())) > allowance {
			t.Errorf("%v takes more than %d", d.Chosen, allowance)
		}
		copies = append(copies, d.Chosen.Config.Copies())
	}
	// Between nothing and the favourite come variants of fewer copies.
	if !slices.IsSorted(copies) || copies[0] != 1 || len(slices.Compact(slices.Clone(copies))) < 3 {
		t.Errorf("the copies, as the allowance grows, are %v", copies)
	}
}
