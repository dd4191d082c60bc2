package choice

import (
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

func TestVariantsArePinnedForTheGPU(t *testing.T) {
	ptxas := script(t, "", "")
	t.Setenv(toolchain.Ptxas.Variable(), ptxas.Assemblers[0].Path)
	k := parse(kernelText("sm_80", "", loose))
	hash := k.Hash()
	d := decide(t, k, eager(), For(k, 90), request(large))
	named := must(New(k, Policy{}, For(k, 90)).Apply(t.Context(), request(large).Launch, d.Chosen.Config))
	if code := d.Variant.Definition(); !strings.Contains(code, "fma.rn") || strings.Contains(code, "sub.f32") || named.Variant.PTX != d.Variant.PTX || len(named.Warnings) > 0 {
		t.Errorf("%v, with %q, is not pinned or not what naming it gives:\n%s", d.Chosen, named.Warnings, code)
	}
	if k.Hash() != hash || strings.Replace(d.Variant.PTX, "\n\n"+d.Variant.Definition(), "", 1) != k.PTX() {
		t.Error("the original has changed")
	}
	for _, run := range ptxas.runs() {
		if !strings.Contains(run, "-arch sm_90") {
			t.Errorf("ptxas was run with %s", run)
		}
	}
}

func TestTheModelSeesTheKernelAsWritten(t *testing.T) {
	testenv.Ptxas(t)
	k := kernel(loose)
	pinned, blind := decide(t, k, Policy{}, For(k, 90), request(large)), decide(t, k, Policy{Inexact: true}, FrontEnd{}, request(large))
	unpinned := must(New(k, Policy{Inexact: true}, FrontEnd{}).Apply(t.Context(), request(large).Launch, pinned.Chosen.Config))
	if pinned.Chosen.Config == transform.Original || pinned.Variant.PTX == unpinned.Variant.PTX {
		t.Errorf("chose %v, which pinning does not change", pinned.Chosen)
	}
	// Only the best are assembled, and revised.
	if half := len(blind.Candidates) / 2; !slices.Equal(pinned.Candidates[half:], blind.Candidates[half:]) {
		t.Errorf("the forecasts are %v with pinning and %v without", pinned.Candidates, blind.Candidates)
	}
}

func TestRoundingThatCannotBePinned(t *testing.T) {
	for name, frontEnd := range map[string]FrontEnd{"no ptxas": {}, "a ptxas that is too old": script(t, "echo unsupported .version; exit 1", "").FrontEnd} {
		k, inexact := kernel(loose), eager()
		inexact.Inexact = true
		d := decide(t, k, eager(), frontEnd, request(large))
		if d.Chosen != original || d.Verdict != model.MayRoundDifferently || !warns(d.Warnings, "--inexact") || !strings.Contains(d.Refusals[0].Reason, "--inexact") {
			t.Errorf("%s: chose %v, as %s, with %q", name, d.Chosen, d.Reason, d.Warnings)
		}
		if d := decide(t, k, inexact, frontEnd, request(large)); d.Chosen == original || warns(d.Warnings, "--inexact") {
			t.Errorf("%s: --inexact gives %v, with %q", name, d.Chosen, d.Warnings)
		}
		if d := decide(t, kernel(integers), eager(), frontEnd, request(large)); d.Chosen == original || d.Failure != nil {
			t.Errorf("%s: a kernel with nothing to pin is left alone, as %s", name, d.Reason)
		}
		c, launch := New(k, Policy{}, frontEnd), request(large).Launch
		if named := must(c.Apply(t.Context(), launch, config("b2"))); named.Variant.Config != config("b2") || !warns(named.Warnings, "cannot be promised") {
			t.Errorf("%s: a named config gives %v, with %q", name, named.Variant.Config, named.Warnings)
		}
		if found := must(c.ApplyMeasured(t.Context(), launch, config("b2"))); found.Variant.Config != transform.Original || !warns(found.Warnings, "--inexact") {
			t.Errorf("%s: a config from a search gives %v, with %q", name, found.Variant.Config, found.Warnings)
		}
	}
}

func TestTheOriginalNeedsNoAssembler(t *testing.T) {
	ptxas := script(t, "", "")
	c := New(kernel(loose), eager(), ptxas.FrontEnd)
	d := must(c.Decide(t.Context(), request(1)))
	must(c.Apply(t.Context(), request(large).Launch, transform.Original))
	if d.Verdict != model.LaunchTooSmall || len(ptxas.runs()) > 0 {
		t.Errorf("as %s, ptxas ran %d times", d.Reason, len(ptxas.runs()))
	}
}

func TestLockstep(t *testing.T) {
	policy := eager()
	policy.Inexact = true
	for _, c := range []struct {
		arch, body string
		left       bool
	}{{"sm_60", together, true}, {"sm_60", "mov.u32 %r, %laneid; st.global.u32 [%at], %r;", true}, {"sm_60", integers, false}, {"sm_70", together, false}} {
		k := parse(kernelText(c.arch, "", c.body))
		d := decide(t, k, policy, FrontEnd{}, request(large))
		named := must(New(k, policy, FrontEnd{}).Apply(t.Context(), request(large).Launch, config("b2")))
		if (d.Chosen == original) != c.left || (d.Verdict == model.MayRelyOnLockstep) != c.left || warns(named.Warnings, "lockstep") != c.left {
			t.Errorf("%s, %s: chose %v, as %s; naming a config draws %q", c.arch, c.body, d.Chosen, d.Reason, named.Warnings)
		}
	}
}

func TestAKernelThatDoesNothing(t *testing.T) {
	for body, idle := range map[string]bool{
		"":                         true,
		"ld.global.u32 %r, [%at];": true,
		"bar.sync 0;":              true,
		"call.uni nothing, ();":    true,
		".local .b32 own; st.local.u32 [own], %r;": true,
		integers:                       false,
		"red.global.add.u32 [%at], 1;": false,
		"trap;":                        false,
		"{ .param .u64 to; st.param.u64 [to], %at; call.uni store, (to); }": false,
	} {
		r := request(large)
		r.Line = line(large, "b2")
		for _, r := range []Request{request(large), r} {
			if d := decide(t, kernel(body), eager(), FrontEnd{}, r); (d.Chosen == original) != idle || (d.Verdict == model.DoesNothing) != idle {
				t.Errorf("%q: chose %v, as %s", body, d.Chosen, d.Reason)
			}
		}
	}
}
