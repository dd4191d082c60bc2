package folding

import (
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/testkernel"
)

// analyse analyses a body with Mark as its only preparation.
func analyse(t *testing.T, body string) *analysis.Kernel {
	t.Helper()
	source, f := testkernel.Build(t, body)
	return analysis.Analyse(source, analysis.Shape{Block: testkernel.Block()}, func(calls *analysis.Calls, _ analysis.Shape) (*ir.Func, []analysis.Refusal) {
		var refusals analysis.Refusals
		refusals.Add(Mark(f, calls))
		return f, refusals
	})
}

func TestWhatPtxasMayKnowOfAnApproximation(t *testing.T) {
	const open, hidden, refused = "open", "hidden", "refused"
	const root, count = "rsqrt.approx.f32 f, e; st.global.f32 [mine], f;", "add.u32 c, c, 1; cvt.rn.f32.u32 e, c;"
	for _, test := range []struct{ name, body, want string }{
		{"a literal", "mov.f32 e, 3.0;" + root, open},
		{"a constant expression", "mov.f32 e, 3.0; lg2.approx.f32 e, e;" + root, open},
		{"two data that may be one", "ld.global.u32 c, [mine]; sub.u32 c, c, x; cvt.rn.f32.u32 e, c;" + root, hidden},
		{"a datum", "cvt.rn.f32.u32 e, x;" + root, open},
		{"a datum scaled by the block's size", "cvt.rn.f32.u32 e, x; cvt.rn.f32.u32 f, b; mul.f32 e, e, f;" + root, open},
		{"a datum or a literal, as data decide", "cvt.rn.f32.u32 e, x; setp.eq.u32 q, x, 0; selp.f32 e, 3.0, e, q;" + root, open},
		{"the block's size", "cvt.rn.f32.u32 e, b;" + root, hidden},
		{"the low bits of an id", "and.b32 c, t, 3; cvt.rn.f32.u32 e, c;" + root, hidden},
		{"a datum or a literal, as an id decides", "cvt.rn.f32.u32 e, x; setp.eq.u32 q, t, 0; selp.f32 e, 3.0, e, q;" + root, hidden},
		{"the same by a branch", "cvt.rn.f32.u32 e, x; setp.eq.u32 q, t, 0; @q bra J; st.global.u32 [p], n; mov.f32 e, 3.0; J:" + root, hidden},
		{"a datum that an id can cancel", "and.b32 c, t, 1; mul.lo.u32 c, c, x; cvt.rn.f32.u32 e, c;" + root, hidden},
		{"the counter of a loop that stays rolled", `mov.u32 c, 0; L: .pragma "nounroll";` + count + root + "setp.lt.u32 q, c, 8; @q bra L;", hidden},
		{"the counter of a loop that may be unrolled", "mov.u32 c, 0; L:" + count + root + "setp.lt.u32 q, c, 8; @q bra L;", refused},
		{"the counter of a loop that may be peeled", "mov.u32 c, 0; L:" + count + root + "setp.lt.u32 q, c, n; @q bra L;", refused},
		{"a constant in a local array", ".local .f32 own; st.local.f32 [own], 3.0; ld.local.f32 e, [own];" + root, refused},
	} {
		t.Run(test.name, func(t *testing.T) {
			k, got := analyse(t, "mov.u32 b, %ntid.x;"+test.body), open
			switch {
			case len(k.Refusals()) > 0 && strings.Contains(k.Refusals()[0].Reason, "constant"):
				got = refused
			case testkernel.Last(t, k.Graph().Func, ptx.Rsqrt).Args[1].Hidden:
				got = hidden
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAConstantIsComputedBesideItsApproximation(t *testing.T) {
	g := analyse(t, `mov.f32 e, 3.0; lg2.approx.f32 e, e; setp.eq.u32 q, x, 0; @q bra J;
		rsqrt.approx.f32 f, e; st.global.f32 [mine], f; J:`).Graph()
	root := testkernel.Last(t, g.Func, ptx.Rsqrt)
	for r, block := root.Args[1], g.Defs[root.Args[0].Reg].Block; r.IsReg(); r = g.Defs[r.Reg].Instr.Args[1] {
		if g.Defs[r.Reg].Block != block {
			t.Fatalf("v%d comes from another block:\n%s", r.Reg, g.Func)
		}
	}
}
