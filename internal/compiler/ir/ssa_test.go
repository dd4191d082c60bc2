package ir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/measure/emulate"
	"github.com/coarsen/coarsen/kernels"
)

const header = ".version 8.0\n.target sm_90\n.address_size 64\n"

func parse(t *testing.T, text string) *ptx.Kernel {
	t.Helper()
	module, err := ptx.Parse("test", []byte(header+text))
	if err != nil {
		t.Fatal(err)
	}
	return ptx.NewKernel(module, module.Function("k"))
}

// around returns a kernel that sets %r0 to %r3 and a count %n, runs the body, and stores the four.
func around(body string) string {
	return `.entry k(.param .u64 out) {
	.reg .b32 %r<4>, %t, %n; .reg .b64 %rd; .reg .pred %p;
	mov.u32 %t, %tid.x; add.u32 %n, %t, 1;
	mov.u32 %r0, %t; mov.u32 %r1, 100; mov.u32 %r2, 2000; mul.lo.u32 %r3, %t, 77;
` + body + `
done:
	ld.param.u64 %rd, [out]; mad.wide.u32 %rd, %t, 16, %rd;
	st.global.v4.u32 [%rd], {%r0, %r1, %r2, %r3};
	ret;
}`
}

func results(t *testing.T, text string) []byte {
	t.Helper()
	out := make([]byte, 32*16)
	job := emulate.Job{Kernel: parse(t, text), Launch: kernels.Launch{Grid: kernels.Dim3{1, 1, 1}, Block: kernels.Dim3{32, 1, 1}}, StepLimit: 1 << 20}
	job.Params = [][]byte{binary.LittleEndian.AppendUint64(nil, job.Map("out", out, 0))}
	if _, err := job.Run(t.Context()); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return out
}

func mustSurviveSSA(t *testing.T, body string) {
	t.Helper()
	for _, coalesce := range []bool{false, true} {
		k := parse(t, around(body))
		f := Build(k.Module(), k.Entry())
		if err := f.Check(); err != nil {
			t.Fatalf("%v in\n%s", err, f)
		}
		if coalesce {
			f.Coalesce()
		}
		f.RemovePhis()
		f.Tidy()
		entry := f.Emit()
		entry.Name, entry.IsEntry, entry.Params = "k", true, k.Entry().Params
		if !bytes.Equal(results(t, around(body)), results(t, entry.String())) {
			t.Fatalf("the results differ between\n%s\nand\n%s", body, entry)
		}
	}
}

const countDown = "sub.u32 %n, %n, 1; setp.gt.s32 %p, %n, 0;\n"

var hardCases = map[string]string{
	"swap":          "loop: mov.u32 %r2, %r0; mov.u32 %r0, %r1; mov.u32 %r1, %r2;" + countDown + "@%p bra loop;",
	"lost copy":     "loop: mov.u32 %r1, %r0; add.u32 %r0, %r0, 3;" + countDown + "@%p bra loop;",
	"rotation":      "loop: mov.u32 %r3, %r0; mov.u32 %r0, %r1; mov.u32 %r1, %r2; mov.u32 %r2, %r3;" + countDown + "@%p bra loop;",
	"two entries":   "setp.lt.u32 %p, %t, 9; @%p bra b; a: add.u32 %r0, %r0, %r1; b: add.u32 %r1, %r1, %r0;" + countDown + "@%p bra a;",
	"own guard":     "setp.lt.u32 %p, %t, 9; @%p setp.lt.u32 %p, %t, 4; @!%p add.u32 %r1, %r0, 1;",
	"phi as branch": "setp.lt.u32 %p, %t, 9; loop: @!%p bra done; add.u32 %r1, %r1, 1;" + countDown + "bra loop;",
}

func TestSSAKeepsMeaningInHardCases(t *testing.T) {
	for name, body := range hardCases {
		t.Run(name, func(t *testing.T) { mustSurviveSSA(t, body) })
	}
}

func TestSSAKeepsMeaningInRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	reg := func() string { return fmt.Sprint("%r", random.IntN(4)) }
	for range 150 {
		var body strings.Builder
		blocks := 2 + random.IntN(7)
		for b := range blocks {
			fmt.Fprintf(&body, "b%d: %s@!%%p bra done;\nsetp.lt.u32 %%p, %s, %s;\n", b, countDown, reg(), reg())
			for range random.IntN(5) {
				guard := []string{"", "", "@%p", "@!%p"}[random.IntN(4)]
				if random.IntN(2) == 0 {
					fmt.Fprintf(&body, "%s mov.u32 %s, %s;\n", guard, reg(), reg())
				} else {
					fmt.Fprintf(&body, "%s mad.lo.u32 %s, %s, 1664525, %s;\n", guard, reg(), reg(), reg())
				}
			}
			fmt.Fprintf(&body, "@%%p bra b%d;\n", random.IntN(blocks))
		}
		mustSurviveSSA(t, body.String())
	}
}

func TestCheckRejectsBrokenFunctions(t *testing.T) {
	for name, c := range map[string]struct {
		want   string
		damage func(f *Func, entry, loop, exit *Block)
	}{
		"second definition":    {"defined twice", func(f *Func, _, loop, exit *Block) { f.At(exit).Move(loop.Phis[0].Dst, ptx.Int(0)) }},
		"no definition":        {"does not reach", func(f *Func, _, _, exit *Block) { f.At(exit).Copy(32, ptx.R(f.NewReg(32))) }},
		"use in earlier block": {"does not reach", func(f *Func, entry, loop, _ *Block) { f.At(entry).Copy(32, ptx.R(loop.Phis[0].Dst)) }},
		"use comes first":      {"does not reach", func(_ *Func, _, _, exit *Block) { slices.Reverse(exit.Instrs) }},
		"phi's value is late":  {"does not reach", func(_ *Func, _, loop, _ *Block) { loop.Phis[0].Args[0].Reg = loop.Phis[0].Args[1].Reg }},
		"phi lacks an edge":    {"predecessors", func(_ *Func, _, loop, _ *Block) { loop.Phis[0].Args = loop.Phis[0].Args[:1] }},
		"branch on an integer": {"not a predicate", func(_ *Func, _, loop, _ *Block) { loop.Cond = loop.Phis[0].Dst }},
	} {
		k := parse(t, around(hardCases["lost copy"]))
		f := Build(k.Module(), k.Entry())
		c.damage(f, f.Blocks[0], f.Blocks[1], f.Exit())
		if err := f.Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
