package sass

import (
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

const waiting = `.version 8.3
.target sm_90
.address_size 64
.const .b32 table[64];
.visible .entry k(.param .u64 data) {
	.reg .b64 %data, %at; .reg .b32 %t, %x, %a, %b, %c; .reg .pred %p;
	ld.param.u64 %data, [data]; mov.u32 %t, %tid.x; mov.u32 %x, 0;
	BODY
	st.global.u32 [%data], %x;
	ret;
}`

func TestWaitsFirst(t *testing.T) {
	testenv.Ptxas(t)
	// A way out that depends on a load keeps the load before the wait.
	const wait, gate = "griddepcontrol.wait;", "setp.eq.u32 %p, %x, 7; @%p ret;"
	const texture = "tex.1d.v4.s32.s32 {%x, %a, %b, %c}, [%data, {%t}];"
	for body, want := range map[string]bool{
		wait + "ld.global.u32 %x, [%data+4];":                        true,
		wait + "mov.u32 %x, %nctaid.x;" + gate + texture:             true,
		"ld.global.u32 %x, [%data+4];":                               false,
		"ld.global.u32 %x, [%data+4];" + gate + wait:                 false,
		"ld.const.u32 %x, [table+4];" + gate + wait:                  false,
		texture + gate + wait:                                        false,
		"setp.eq.u32 %p, %t, 7; @%p " + wait + "mov.u32 %x, %clock;": false,
	} {
		for _, arch := range []int{90, 100, 120} {
			cubin, err := toolchain.Assemble(t.Context(), strings.Replace(waiting, "BODY", body, 1), "k", arch)
			if err != nil {
				t.Fatal(err)
			}
			if got := WaitsFirst(cubin.Image, "k"); got != want {
				t.Errorf("sm_%d: %s gives %v", arch, body, got)
			}
		}
	}
}
