package choice

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

func shortlist(t *testing.T, k *kernels.Kernel, r Request, n int) (configs []transform.Config) {
	t.Helper()
	list := must(New(k, Policy{}, FrontEnd{}).Shortlist(t.Context(), r, n))
	if list.Reason != "" {
		t.Errorf("none, as %s", list.Reason)
	}
	for _, candidate := range list.Candidates {
		configs = append(configs, candidate.Config)
	}
	return configs
}

func TestAShortlistIsVaried(t *testing.T) {
	for _, body := range []string{integers, together} {
		k, r := kernel(body), request(large)
		six, c := shortlist(t, k, r, 6), New(k, Policy{}, FrontEnd{})
		if favourite := must(c.Rank(r)).candidates()[0].Config; len(six) != 6 || six[0] != favourite {
			t.Fatalf("%v are not six, led by %v", six, favourite)
		}
		if three := shortlist(t, k, r, 3); !slices.Equal(three, six[:3]) {
			t.Errorf("%v do not begin with %v", six, three)
		}
		copies := map[int]bool{}
		for i, config := range six {
			copies[config.Copies()] = true
			if result := must(c.Apply(t.Context(), r.Launch, config)); len(result.Warnings) > 0 || slices.Index(six, config) != i {
				t.Errorf("%v is repeated in %v, or draws %q", config, six, result.Warnings)
			}
		}
		if len(copies) < 3 {
			t.Errorf("%v are much alike", six)
		}
	}
}

func TestTheAllRounderIsAmongTheFirstFive(t *testing.T) {
	for blocks, want := range map[uint32]string{large: "w128-f4-s128", 4: "w32"} {
		if five := shortlist(t, kernel(integers), request(blocks), 5); !slices.Contains(five, config(want)) {
			t.Errorf("%d blocks get %v, and not %s", blocks, five, want)
		}
	}
}

// strided strides over the grid as array libraries do, with its size and its stride in a struct.
const strided = `.reg .b64 %i, %n, %step, %stride, %data; .reg .pred %more;
	ld.param.u64 %data, [array]; ld.param.u64 %n, [array+8]; ld.param.u64 %stride, [array+16];
	cvt.u64.u32 %i, %r; mov.u32 %r, %nctaid.x; mul.wide.u32 %step, %r, %size;
	again: setp.lt.s64 %more, %i, %n; @!%more ret;
	mad.lo.s64 %at, %i, %stride, %data; ` + integers + ` add.s64 %i, %i, %step; bra again;`

func TestTheModelReadsStructs(t *testing.T) {
	k, r := parse(kernelText("sm_90", ", .param .align 8 .b8 array[24]", strided)), request(1<<18)
	r.Launch.Block[0] = 128
	with := func(stride uint64) Candidate {
		r.Scalars = kernels.Scalars{1: must(binary.Append(nil, binary.LittleEndian, []uint64{0x7f00_0000_0000, 1 << 25, stride}))}
		return decide(t, k, Policy{}, FrontEnd{}, r).Chosen
	}
	if dense, sparse := with(4), with(256); dense.Config.Copies() < 2 || dense.Speedup < 1.2*sparse.Speedup {
		t.Errorf("chose %v for neighbouring elements, and %v for distant ones", dense, sparse)
	}
}

func TestNothingIsMergedWhereThereIsOne(t *testing.T) {
	const inY = "mov.u32 %r, %ctaid.y; mad.wide.u32 %at, %r, 4096, %at; "
	for _, body := range []string{inY + integers, inY + together} {
		k, r := kernel(body), request(large)
		reachesY := func(c transform.Config) bool { return max(c.Factor[1], c.Blocks[1], c.Workgroup[1]) > 1 }
		if flat := shortlist(t, k, r, 1000); len(flat) == 0 || slices.ContainsFunc(flat, reachesY) {
			t.Errorf("a flat launch gets %v", flat)
		}
		if r.Launch.Grid[1] = 64; !slices.ContainsFunc(shortlist(t, k, r, 1000), reachesY) {
			t.Error("a launch with rows gets no config that merges them")
		}
	}
}

func TestAShortlistIsAsSafeAsADecision(t *testing.T) {
	const waits = `.reg .pred %p; ld.param.u64 %offset, [p]; setp.ne.u32 %p, %lane, 0; @%p bra on;
		spin: ld.volatile.global.u32 %r, [%offset]; setp.eq.u32 %p, %r, 0; @%p bra spin; on: `
	for want, k := range map[string]*kernels.Kernel{
		model.DoesNothing.String():         kernel(""),
		model.MayRelyOnLockstep.String():   parse(kernelText("sm_60", "", together)),
		model.MayRoundDifferently.String(): kernel(loose),
		model.WaitsForOtherBlocks.String(): kernel(waits + together),
		"%smid":                            kernel("mov.u32 %r, %smid; st.global.u32 [%at], %r;"),
	} {
		// The model would keep the original of one block anyway, which must not hide an objection.
		for _, blocks := range []uint32{1, large} {
			c := New(k, Policy{}, FrontEnd{})
			if list := must(c.Shortlist(t.Context(), request(blocks), 4)); len(list.Candidates) > 0 || !strings.Contains(list.Reason, want) {
				t.Errorf("%d blocks get %+v, want none as %s", blocks, list, want)
			}
			if near := must(c.Neighbours(request(blocks), transform.Original, 4)); len(near) > 0 && want != model.MayRoundDifferently.String() {
				t.Errorf("%d blocks get the neighbours %v, want none as %s", blocks, near, want)
			}
		}
	}
}

func TestNeighbours(t *testing.T) {
	for _, c := range []struct{ body, winner, near, far string }{
		{integers, "w128-f4-s128", "w128-f2-s128 w128-f8-s128 w128-f4 w256-f4-s256", "w128-f4-s128 w128-f16-s128 w256-f4 w256-f8-s256 w128"},
		{integers, "w32", "w64 w32-f2 w32-f2-s32", "w32 w64-f2 w32-f4"},
		{integers, "original", "w128 w256-f2", "w128-f2 w256-f4"},
		{together, "b2", "b4 b2-t2 b2-t2-s128", "b8 t2 b4-t2"},
		{together, "t2-s128", "t4-s64 t2 b2-t2-s128", "t4 t8-s32"},
	} {
		chooser := New(kernel(c.body), Policy{}, FrontEnd{})
		all := must(chooser.Neighbours(request(large), config(c.winner), 100))
		for id := range strings.FieldsSeq(c.near + " " + c.far) {
			if slices.Contains(all, config(id)) != slices.Contains(strings.Fields(c.near), id) {
				t.Errorf("%s has the neighbours %v, which is wrong about %s", c.winner, all, id)
			}
		}
		if two := must(chooser.Neighbours(request(large), config(c.winner), 2)); !slices.Equal(two, all[:2]) {
			t.Errorf("%v do not begin with %v", all, two)
		}
	}
}

func TestOverruled(t *testing.T) {
	k, r := kernel(integers), request(large)
	for name, c := range map[string]struct {
		policy Policy
		want   bool
	}{
		"nothing":                 {Policy{}, false},
		"a line without a config": {Policy{Record: record(t, map[uint32]string{large: ""})}, false},
		"a line with one":         {Policy{Record: record(t, map[uint32]string{large: "original"})}, true},
		"a tuned result":          {Policy{Tuned: tunedAs(t, k, r.Launch, "b2")}, true},
	} {
		if got := New(k, c.policy, FrontEnd{}).Overruled(r); got != c.want {
			t.Errorf("%s: overruled is %v", name, got)
		}
	}
}
