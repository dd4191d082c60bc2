package sass

import (
	"testing"

	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// walk follows a list: each trip loads a vector, and the next address comes from a second load that needs the first.
const walk = `.version 8.0
.target sm_75
.address_size 64
.visible .entry walk(.param .u64 list) {
	.reg .b64 %at, %next, %start; .reg .f32 %sum, %a, %b; .reg .b32 %lane; .reg .pred %more;
	ld.param.u64 %start, [list]; mov.u32 %lane, %tid.x; mad.wide.u32 %at, %lane, 16, %start; mov.f32 %sum, 0f00000000;
again:
	.pragma "nounroll";
	ld.global.u64 %next, [%at]; ld.global.v2.f32 {%a, %b}, [%next]; ld.global.u64 %at, [%next+8];
	fma.rn.f32 %sum, %a, %b, %sum;
	setp.ne.u64 %more, %at, 0; @%more bra again;
	st.global.f32 [%start], %sum;
	ret;
}`

func TestAnOutlineOnEachEncoding(t *testing.T) {
	testenv.Ptxas(t)
	for _, arch := range []int{75, 80, 89, 90, 100, 120} {
		cubin, err := toolchain.Assemble(t.Context(), walk, "walk", arch)
		if err != nil {
			t.Fatal(err)
		}
		outlines := Read(cubin.Image, "walk", "absent")
		straight, loop := outlines["walk"].Straight, outlines["walk"].Loop
		if len(outlines) != 1 || straight.Stores != 1 || straight.StoredBytes != 4 || straight.Loads != 0 ||
			loop.Loads != 3 || loop.LoadedBytes != 24 || loop.Waits != 2 || loop.Arithmetic != 1 || loop.Instructions > 16 || loop.Cycles < loop.Instructions {
			t.Errorf("sm_%d: %+v", arch, outlines)
		}
	}
}

func TestWhatIsNoCubinHasNoOutline(t *testing.T) {
	if outlines := Read([]byte(walk), "walk"); len(outlines) > 0 {
		t.Errorf("got %+v", outlines)
	}
}

func TestTheHotLoop(t *testing.T) {
	for name, c := range map[string]struct {
		loops []loop
		want  int
	}{
		"unrolled, not its remainder":   {[]loop{{0, 79, 0}, {90, 99, 0}}, 0},
		"a prologue's is passed":        {[]loop{{0, 9, 0}, {20, 99, 0}}, 1},
		"the inner one":                 {[]loop{{10, 39, 1}, {0, 59, 0}}, 0},
		"the fast version, not another": {[]loop{{0, 59, 0}, {70, 169, 0}}, 0},
	} {
		if got := hottest(c.loops); got != c.loops[c.want] {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
