package transform

import (
	"regexp"
	"strings"
	"testing"
)

func TestALoadIsReusedPastAJoinUnlessASideMayChangeIt(t *testing.T) {
	for side, want := range map[string]int{"st.shared.u32 [cell], %r0;": 1, "st.global.u32 [%b], %r0;": 2, "membar.gl;": 2} {
		plan := flatPlan(t, "", `.reg .pred %p; .reg .b64 %b; .shared .u32 cell;
			ld.global.u32 %r1, [%a+64]; cvt.u64.u32 %b, %r1; setp.eq.u32 %p, %r1, 0; @%p bra J;
			`+side+`
			J: ld.global.u32 %r3, [%a+64]; add.u32 %r1, %r1, %r3;`)
		v, err := plan.Apply(config(t, "t1"))
		if err != nil {
			t.Fatal(err)
		}
		if _, variant, _ := strings.Cut(v.PTX, ".entry "+v.Entry); strings.Count(variant, "ld.global") != want {
			t.Errorf("past %s, want %d loads in\n%s", side, want, variant)
		}
	}
}

// Were the stored 1 to reach the branch, ptxas would know the root's operand, and compute other bits than the GPU does.
func TestAStoreThatChoosesTheOperandOfAnApproximationStaysHidden(t *testing.T) {
	plan := flatPlan(t, "", `.reg .pred %p; .reg .b64 %b; .reg .f32 %f;
		mad.wide.u32 %b, %r0, 64, %a; mov.u32 %r3, 0;
		L: st.global.u32 [%b], 1; st.global.u32 [%b+8], %r3; ld.global.u32 %r2, [%b];
		mov.f32 %f, 0f40400000; setp.eq.u32 %p, %r2, 1; @%p bra J;
		ld.global.f32 %f, [%b+16];
		J: rsqrt.approx.ftz.f32 %f, %f; st.global.f32 [%b+4], %f;
		add.u32 %r3, %r3, 1; setp.lt.u32 %p, %r3, 1000; @%p bra L;`)
	text := subject{plan: plan}.addedEntry(t, config(t, "t1"))
	if regexp.MustCompile(`0f40400000;\s+rsqrt`).MatchString(text) || !strings.Contains(text, "xor.b32") {
		t.Errorf("ptxas may know the operand in\n%s", text)
	}
}
