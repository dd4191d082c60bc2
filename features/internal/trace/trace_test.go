package trace

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

//go:generate nvcc -ptx -arch=compute_75 testdata/kernels.cu -o testdata/kernels.ptx

func follow(t *testing.T, name string, grid, block [3]uint32, known map[int]uint32) *Trace {
	t.Helper()
	arguments := Arguments{}
	for index, value := range known {
		arguments[index] = binary.LittleEndian.AppendUint32(nil, value)
	}
	return followWith(t, name, grid, block, arguments)
}

func followWith(t *testing.T, name string, grid, block [3]uint32, arguments Arguments) *Trace {
	t.Helper()
	k, err := kernels.Load(t.Context(), "testdata/kernels.ptx", name, kernels.CompileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := transform.Analyse(k, kernels.Launch{Grid: grid, Block: block})
	if err != nil {
		t.Fatal(err)
	}
	return Follow((*analysis.Kernel)(plan), grid, arguments)
}

// count gives the accesses of an opcode that a warp and a thread make.
func (t *Trace) count(op ptx.Opcode, space ptx.Space) (warp, thread float64) {
	for _, a := range t.Accesses {
		if a.Instr.Op == op && a.Instr.Space() == space {
			warp, thread = warp+t.Blocks[a.Block].Warp, thread+t.Blocks[a.Block].Thread
		}
	}
	return warp, thread
}

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*want }

var line = [3]uint32{256, 1, 1}

func TestAccessesAreCounted(t *testing.T) {
	for _, test := range []struct {
		kernel       string
		blocks       uint32
		known        map[int]uint32
		op           ptx.Opcode
		space        ptx.Space
		warp, thread float64
	}{
		{"copy", 1 << 16, nil, ptx.St, ptx.Global, 1, 1},
		{"rows", 1000, map[int]uint32{2: 256 * 37}, ptx.Ld, ptx.Global, 37, 37},
		{"rows", 1000, nil, ptx.Ld, ptx.Global, 4, 4},
		{"strided", 100, map[int]uint32{1: 256 * 100 * 50}, ptx.St, ptx.Global, 50, 50},
		{"strided", 4096, nil, ptx.St, ptx.Global, 16, 16},
		{"strided", 1 << 16, nil, ptx.St, ptx.Global, 1, 1},
		{"tree", 1000, nil, ptx.St, ptx.Global, 1.0 / 8, 1.0 / 256},
		{"window", 1000, map[int]uint32{2: 4096, 3: 10}, ptx.Ld, ptx.Global, 21 * 21, 21 * 21},
		{"window", 1000, nil, ptx.Ld, ptx.Global, 9 * 9, 9 * 9},
		{"square", 12, nil, ptx.Ld, ptx.Global, 12 * 256, 12 * 256},
		{"chase", 1000, nil, ptx.Ld, ptx.Global, dataTrips, dataTrips},
		{"rare", 1000, nil, ptx.St, ptx.Global, 32.0 / certain, 1.0 / certain},
	} {
		warp, thread := follow(t, test.kernel, [3]uint32{test.blocks, 1, 1}, line, test.known).count(test.op, test.space)
		if !near(warp, test.warp, 0.03) || !near(thread, test.thread, 0.03) {
			t.Errorf("%s with %v: %v for a warp and %v for a thread, want %v and %v", test.kernel, test.known, warp, thread, test.warp, test.thread)
		}
	}
}

func TestAHalvingLoopIsFollowedToItsEnd(t *testing.T) {
	// Of 256 threads, 255 add once. Only four warps of the eight are followed.
	if warp, thread := follow(t, "tree", [3]uint32{1000, 1, 1}, line, nil).count(ptx.St, ptx.Shared); !near(warp, 12.0/8, 0.2) || !near(thread, 1, 0.25) {
		t.Errorf("%v stores for a warp and %v for a thread", warp, thread)
	}
}

func TestTheGridTellsTheSizes(t *testing.T) {
	trace := follow(t, "image", [3]uint32{100, 50, 1}, [3]uint32{32, 8, 1}, nil)
	const width, height = 3200, 400
	load, store := trace.Accesses[0], trace.Accesses[1]
	if load.ThreadStride != [3]int64{4, 4 * width, 0} || store.ThreadStride != [3]int64{4 * height, 4, 0} || load.Buffer() == store.Buffer() {
		t.Errorf("the load is %+v and the store %+v", load, store)
	}
	if !near(load.Sectors, 4, 1e-9) || !near(store.Sectors, 32, 1e-9) || !near(trace.Read, 4*width*height, 1e-6) || !near(trace.Written, 4*width*height, 1e-6) {
		t.Errorf("%v and %v sectors; %v bytes read and %v written", load.Sectors, store.Sectors, trace.Read, trace.Written)
	}
}

func TestAStrideThatLeavesGapsIsOneElement(t *testing.T) {
	for _, a := range follow(t, "stepped", [3]uint32{1000, 1, 1}, line, nil).Accesses {
		if a.ThreadStride[0] != 4 {
			t.Errorf("%v moves by %d", a.Instr.Op, a.ThreadStride[0])
		}
	}
	if rows := follow(t, "square", [3]uint32{4, 1, 1}, line, nil).Accesses[0]; rows.ThreadStride[0] != 4*1024 {
		t.Errorf("rows lie %d apart", rows.ThreadStride[0])
	}
}

func TestLoopsSayWhatTheyRestOn(t *testing.T) {
	for _, test := range []struct {
		kernel          string
		known           map[int]uint32
		guessed, onData bool
	}{{"window", nil, true, false}, {"window", map[int]uint32{2: 4096, 3: 2}, false, false}, {"chase", nil, false, true}} {
		trace := follow(t, test.kernel, [3]uint32{1000, 1, 1}, line, test.known)
		load := trace.Accesses[0]
		if runs := trace.Blocks[load.Block]; runs.Guessed != test.guessed || runs.OnData != test.onData {
			t.Errorf("%s with %v: %+v", test.kernel, test.known, runs)
		}
		if test.known != nil && (load.Loops[0].Stride != 4*4096 || load.Loops[1].Stride != 4 || !near(load.Loops[1].Trips, 5, 1e-9)) {
			t.Errorf("the loops are %+v", load.Loops)
		}
	}
}
