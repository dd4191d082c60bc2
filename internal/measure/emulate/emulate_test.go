package emulate_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/measure/emulate"
	"github.com/coarsen/coarsen/kernels"
)

var schedules = []emulate.Schedule{emulate.Forward, emulate.Reverse}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func dim(x uint32) kernels.Dim3 { return kernels.Dim3{x, 1, 1} }

func word(v uint64) []byte { return binary.LittleEndian.AppendUint64(nil, v) }

func parse(tb testing.TB, source string) *ptx.Kernel {
	tb.Helper()
	module, err := ptx.Parse("test.ptx", []byte(source))
	must(tb, err)
	return ptx.NewKernel(module, module.Entries()[0])
}

// snippet is a kernel's body. It finds its thread's id in tid, its global id in
// id and a zeroed word for each thread at base, and r ends up in its own word.
type snippet struct {
	declarations, attributes, body string
	// grid is 1 and block is 64 unless they are set.
	grid, block, shared uint32
	cooperative         bool
}

// bodyLine is the line that a snippet's body starts on, if its declarations take one.
const bodyLine = 6

func (s snippet) job(tb testing.TB) (*emulate.Job, []byte) {
	tb.Helper()
	job := &emulate.Job{StepLimit: 1 << 20, Kernel: parse(tb, fmt.Sprintf(`.version 8.3 .target sm_90 .address_size 64
%s
.entry k(.param .u64 buffer) %s { .reg .b32 tid, id, r, t, u, v; .reg .b64 base, own, x, y; .reg .pred p, q;
mov.u32 tid, %%tid.x; mov.u32 t, %%ctaid.x; mov.u32 u, %%ntid.x; mad.lo.u32 id, t, u, tid;
ld.param.u64 base, [buffer]; mad.wide.u32 own, id, 4, base; mov.u32 r, 0;
%s
st.global.u32 [own], r; ret; }`, s.declarations, s.attributes, s.body))}
	if s.block == 0 {
		s.block = 64
	}
	job.Launch = kernels.Launch{Grid: dim(max(s.grid, 1)), Block: dim(s.block), SharedBytes: s.shared, Cooperative: s.cooperative}
	data := make([]byte, 4*max(s.grid, 1)*s.block)
	job.Params = [][]byte{word(job.Map("buffer", data, 0))}
	return job, data
}

func (s snippet) run(t *testing.T, schedule emulate.Schedule) []uint32 {
	t.Helper()
	job, data := s.job(t)
	job.Schedule = schedule
	_, err := job.Run(t.Context())
	must(t, err)
	words := make([]uint32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, words)
	must(t, err)
	return words
}

func TestErrors(t *testing.T) {
	const arrays = ".shared .align 16 .b8 a[256]; .shared .align 16 .b8 b[256]; .extern .shared .align 16 .b8 dynamic[]; .const .b32 c;"
	const mma = "mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {r, t, u, v}, {id, id}, {id}, {r, t, u, v};"
	for name, test := range map[string]struct {
		snippet
		kind emulate.Kind
		text string
	}{
		"past a buffer":     {snippet{body: "ld.global.u32 r, [own+4];"}, emulate.OutOfBounds, "offset 256 of buffer, which has 256 bytes (ld.global.u32 in block 0,0,0, thread 63,0,0)"},
		"before a buffer":   {snippet{body: "st.u8 [own+-1], r;"}, emulate.OutOfBounds, "1-byte write at offset -1 of buffer"},
		"null":              {snippet{body: "mov.u64 x, 0; ld.u32 r, [x];"}, emulate.OutOfBounds, "in no buffer"},
		"into a neighbour":  {snippet{body: "mov.u32 v, a; mad.lo.u32 v, tid, 4, v; st.shared.u32 [v+4], r; st.shared.u32 [b], r;"}, emulate.OutOfBounds, "offset 256 of a,"},
		"generic neighbour": {snippet{body: "st.shared.u32 [a], r; mov.u64 x, b; cvta.shared.u64 x, x; ld.u32 r, [x+-4];"}, emulate.OutOfBounds, "offset -4 of b,"},
		"dynamic shared":    {snippet{shared: 8, body: "ld.shared.u32 r, [dynamic+8];"}, emulate.OutOfBounds, "dynamic shared memory, which has 8 bytes"},
		"shared window":     {snippet{body: "ld.shared.u32 r, [tid+0];", block: 1}, emulate.OutOfBounds, "shared memory, which has 0 bytes"},
		"local":             {snippet{body: ".local .b32 l[2]; .local .b32 m[2]; mov.u64 x, l; st.local.u32 [x+8], r;"}, emulate.OutOfBounds, "offset 8 of l"},
		"parameter":         {snippet{body: "ld.param.u32 r, [buffer+8];"}, emulate.OutOfBounds, "offset 8"},
		"constant written":  {snippet{body: "cvta.const.u64 x, c; st.u32 [x], r;"}, emulate.OutOfBounds, "read-only"},
		"misaligned":        {snippet{body: "ld.global.u32 r, [base+2];"}, emulate.Misaligned, "multiple of 4"},
		"misaligned vector": {snippet{body: "ld.global.v2.u32 {r, t}, [own];"}, emulate.Misaligned, "thread 1,0,0"},
		"own mask":          {snippet{body: "bar.warp.sync 0xFFFF;"}, emulate.Undefined, "lane 16 is not in its own member mask"},
		"mma of few lanes":  {snippet{body: "setp.eq.u32 p, tid, 5; @!p " + mma + "\nexit;"}, emulate.Undefined, "lacks lane 5"},
		"two mmas":          {snippet{body: "setp.lt.u32 p, tid, 5; @p " + mma + "\n@!p " + mma}, emulate.Deadlock, "waits at line 7"},
		"two barriers":      {snippet{body: "setp.lt.u32 p, tid, 32; @p bar.sync 0;\n@!p bar.sync 1;"}, emulate.Deadlock, "thread 32,0,0 waits at line 7"},
		"warp and barrier":  {snippet{body: "setp.lt.u32 p, tid, 3; @p bar.warp.sync -1;\nbar.sync 0;"}, emulate.Deadlock, "waits at line 7"},
		"masks differ":      {snippet{block: 3, body: "setp.eq.u32 p, tid, 0; selp.b32 t, 3, 7, p; bar.warp.sync t;"}, emulate.Deadlock, "member masks"},
		"mixed barrier":     {snippet{body: "setp.lt.u32 p, tid, 32; @p bar.sync 0; @!p bar.red.popc.u32 r, 0, p;"}, emulate.Undefined, "reduction"},
		"endless loop":      {snippet{body: "L: bra L;"}, emulate.StepLimit, "hangs"},
		"endless spin":      {snippet{body: "L: ld.volatile.u32 t, [own]; setp.eq.u32 p, t, 0; @p bra L;"}, emulate.StepLimit, "hangs"},
		"jump table":        {snippet{body: "T: .branchtargets A; brx.idx tid, T; A:"}, emulate.Undefined, "index 1"},
		"trap":              {snippet{body: "trap;"}, emulate.Trapped, "trap in block"},
		"opcode":            {snippet{body: "movmatrix.sync.aligned.m8n8.trans.b16 r, r;"}, emulate.NotEmulated, "movmatrix"},
		"mma shape":         {snippet{body: "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {r, t, u, v}, {r, r}, {r}, {r, t, u, v};"}, emulate.NotEmulated, "m16n8k4"},
		"mma fragment":      {snippet{body: strings.Replace(mma, "k16", "k32", 1)}, emulate.NotEmulated, "fragment"},
		"modifier":          {snippet{body: "min.xorsign.abs.f32 r, r, r;"}, emulate.NotEmulated, ".xorsign"},
		"operand count":     {snippet{body: "min.f32 r, r, r, r;"}, emulate.NotEmulated, "4 operands"},
		"special register":  {snippet{body: "mov.u32 r, %clusterid.x;"}, emulate.NotEmulated, "%clusterid.x"},
	} {
		t.Run(name, func(t *testing.T) {
			test.declarations = arrays
			job, _ := test.job(t)
			_, err := job.Run(t.Context())
			var failure *emulate.Error
			if !errors.As(err, &failure) || !errors.Is(err, test.kind) || failure.Line != bodyLine || !strings.Contains(err.Error(), test.text) {
				t.Errorf("got %v, want %q at line %d with %q", err, test.kind, bodyLine, test.text)
			}
		})
	}
}

func TestInvalidLaunches(t *testing.T) {
	for text, s := range map[string]snippet{
		".reqntid":      {attributes: ".reqntid 32, 2"},
		".maxntid":      {attributes: ".maxntid 63"},
		"static shared": {body: ".shared .b8 big[49153]; st.shared.u8 [big], r;"},
		"1024":          {block: 1025},
	} {
		job, _ := s.job(t)
		if _, err := job.Run(t.Context()); !errors.Is(err, emulate.InvalidLaunch) || !strings.Contains(strings.ReplaceAll(err.Error(), ",", ""), text) {
			t.Errorf("got %v, want an invalid launch that mentions %s", err, text)
		}
	}
}

func TestEndlessRecursion(t *testing.T) {
	job, _ := snippet{declarations: ".func f() { call f, (); ret; }", body: "call f, ();"}.job(t)
	if _, err := job.Run(t.Context()); !errors.Is(err, emulate.OutOfBounds) {
		t.Errorf("got %v, want a stack overflow", err)
	}
}

func TestCancel(t *testing.T) {
	job, _ := snippet{body: "L: bra L;"}.job(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := job.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func TestSchedulesExposeFaults(t *testing.T) {
	const exchange = ".shared .b32 s[64]; mov.u32 t, s; mad.lo.u32 u, tid, 4, t; st.shared.u32 [u], tid; xor.b32 u, tid, 32; mad.lo.u32 u, u, 4, t; "
	for name, body := range map[string]string{
		"missing barrier":        exchange + "ld.shared.u32 r, [u];",
		"uninitialised register": "mov.u32 r, v;",
		"uninitialised shared":   ".shared .b32 s; ld.shared.u32 r, [s];",
		"uninitialised local":    ".local .b32 l; ld.local.u32 r, [l];",
		"exited source lane":     "setp.eq.u32 p, tid, 5; @p exit; shfl.sync.idx.b32 r, tid, 5, 31, -1;",
		"missing wait":           ".shared .b32 s; cp.async.ca.shared.global [s], [own], 4; cp.async.commit_group; cp.async.wait_group 1; ld.shared.u32 r, [s];",
		"racing stores":          ".shared .b32 s; st.shared.u32 [s], tid; bar.sync 0; ld.shared.u32 r, [s];",
	} {
		if s := (snippet{body: body}); slices.Equal(s.run(t, emulate.Forward), s.run(t, emulate.Reverse)) {
			t.Errorf("%s: the schedules agree", name)
		}
	}
}

func BenchmarkThreadInstructions(b *testing.B) {
	job, _ := snippet{grid: 16, block: 256, body: `mov.u32 t, 0; mov.f32 r, 0f3F800000;
L: ld.global.f32 u, [own]; fma.rn.f32 r, r, 0f3F000000, u; mad.lo.u32 v, t, 3, id; xor.b32 v, v, t;
add.u32 t, t, 1; setp.lt.u32 p, t, 100; @p bra L;`}.job(b)
	var steps uint64
	for b.Loop() {
		report, err := job.Run(b.Context())
		must(b, err)
		steps += report.Steps
	}
	b.ReportMetric(float64(steps)*gpu.WarpSize/1e6/b.Elapsed().Seconds(), "M/s")
}
