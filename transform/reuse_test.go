package transform

import (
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
