package emulate_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// placement lays a matrix out in a warp's registers. Element i of lane 0 is at rows[i], columns[i]. The others lie
// further down by lane/4 and further right by step*(lane%4). B is given transposed.
type placement struct {
	step          int
	rows, columns []int
}

var (
	accumulators = placement{2, []int{0, 0, 8, 8}, []int{0, 1, 0, 1}}

	// factorLayouts has A's and B's by depth and by the bits of an element.
	factorLayouts = map[[2]int][2]placement{
		{8, 32}: {{1, []int{0, 8, 0, 8}, []int{0, 0, 4, 4}}, {1, make([]int, 2), []int{0, 4}}},
		{8, 16}: {{2, []int{0, 0, 8, 8}, []int{0, 1, 0, 1}}, {2, make([]int, 2), []int{0, 1}}},
		{16, 16}: {
			{2, []int{0, 0, 8, 8, 0, 0, 8, 8}, []int{0, 1, 0, 1, 8, 9, 8, 9}},
			{2, make([]int, 4), []int{0, 1, 8, 9}},
		},
		{16, 8}: {
			{4, []int{0, 0, 0, 0, 8, 8, 8, 8}, []int{0, 1, 2, 3, 0, 1, 2, 3}},
			{4, make([]int, 4), []int{0, 1, 2, 3}},
		},
		{32, 8}: {
			{4, []int{0, 0, 0, 0, 8, 8, 8, 8, 0, 0, 0, 0, 8, 8, 8, 8}, []int{0, 1, 2, 3, 0, 1, 2, 3, 16, 17, 18, 19, 16, 17, 18, 19}},
			{4, make([]int, 8), []int{0, 1, 2, 3, 16, 17, 18, 19}},
		},
	}
)

// matrix has room for any operand.
type matrix [16][32]int64

// randomMatrix keeps floats so small that every sum is exact, and half of the s32s so large that sums overflow.
func randomMatrix(random *rand.Rand, t ptx.Type) (m matrix) {
	for i := range m {
		for j := range m[i] {
			switch t {
			case ptx.U8:
				m[i][j] = random.Int64N(256)
			case ptx.S8:
				m[i][j] = random.Int64N(256) - 128
			case ptx.S32:
				m[i][j] = []int64{math.MinInt32, -1000, 1000, math.MaxInt32 - 99}[random.IntN(4)] + random.Int64N(100)
			default:
				m[i][j] = random.Int64N(21) - 10
			}
		}
	}
	return m
}

// appendElement appends a whole number that the type can hold, or for s32 its low bits.
func appendElement(data []byte, t ptx.Type, v int64) []byte {
	f := math.Float32bits(float32(v))
	bits := uint32(v)
	switch t {
	case ptx.F32:
		bits = f
	case ptx.TF32:
		bits = f | 0x1FFF // These bits must not count.
	case ptx.BF16:
		bits = f >> 16
	case ptx.F16:
		bits = either(v == 0, 0, f>>31<<15|(f<<1>>14-(127-15)<<10))
	}
	return append(data, binary.LittleEndian.AppendUint32(nil, bits)[:t.Bits()/8]...)
}

// spread returns the bytes of the lanes' registers, one lane after another.
func (l placement) spread(m matrix, t ptx.Type) (data []byte) {
	for lane := range 32 {
		for i := range l.rows {
			data = appendElement(data, t, m[l.rows[i]+lane/4][l.columns[i]+l.step*(lane%4)])
		}
	}
	return data
}

// runProduct runs an mma on one warp, with C's registers as the result, and returns those.
func runProduct(t *testing.T, mnemonic string, a, b, c []byte) []byte {
	t.Helper()
	var (
		body, store string
		operands    []string
	)
	for n, data := range [][]byte{a, b, c} {
		size := len(data) / 32
		body += fmt.Sprintf("ld.param.u64 x, [buffer]; add.u64 x, x, %d; mad.wide.u32 x, tid, %d, x;\n", 512*(n+1), size)
		var registers []string
		store = ""
		for i := range size / 4 {
			name := fmt.Sprintf("%c%d", 'a'+n, i)
			registers = append(registers, name)
			body += fmt.Sprintf(".reg .b32 %s; ld.global.b32 %[1]s, [x+%d];\n", name, 4*i)
			store += fmt.Sprintf("st.global.b32 [x+%d], %s;\n", 4*i, name)
		}
		operands = append(operands, "{"+strings.Join(registers, ", ")+"}")
	}
	job, _ := snippet{block: 32, body: fmt.Sprintf("%s%s %s, %s;\n%s", body, mnemonic, operands[2], strings.Join(operands, ", "), store)}.job(t)
	data := make([]byte, 4*512)
	copy(data[512:], a)
	copy(data[2*512:], b)
	copy(data[3*512:], c)
	job.Params[0] = word(job.Map("matrices", data, 0))
	_, err := job.Run(t.Context())
	must(t, err)
	return data[3*512:][:len(c)]
}

func TestMatrixProducts(t *testing.T) {
	for _, test := range []struct {
		depth    int
		a, b, c  ptx.Type
		saturate string
	}{
		{8, ptx.F16, ptx.F16, ptx.F32, ""},
		{8, ptx.F16, ptx.F16, ptx.F16, ""},
		{8, ptx.BF16, ptx.BF16, ptx.F32, ""},
		{8, ptx.TF32, ptx.TF32, ptx.F32, ""},
		{16, ptx.F16, ptx.F16, ptx.F32, ""},
		{16, ptx.F16, ptx.F16, ptx.F16, ""},
		{16, ptx.BF16, ptx.BF16, ptx.F32, ""},
		{16, ptx.S8, ptx.S8, ptx.S32, ""},
		{16, ptx.U8, ptx.S8, ptx.S32, ".satfinite"},
		{32, ptx.U8, ptx.U8, ptx.S32, ""},
		{32, ptx.S8, ptx.U8, ptx.S32, ".satfinite"},
	} {
		mnemonic := fmt.Sprintf("mma.sync.aligned.m16n8k%d.row.col%s.%s.%s.%s.%[3]s", test.depth, test.saturate, test.c, test.a, test.b)
		t.Run(mnemonic, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			a, b, c := randomMatrix(random, test.a), randomMatrix(random, test.b), randomMatrix(random, test.c)
			d := c
			for i := range 16 {
				for j := range 8 {
					for k := range test.depth {
						d[i][j] += a[i][k] * b[j][k]
					}
					if test.saturate != "" {
						d[i][j] = min(max(d[i][j], math.MinInt32), math.MaxInt32)
					}
				}
			}
			layouts := factorLayouts[[2]int{test.depth, test.a.Bits()}]
			got := runProduct(t, mnemonic, layouts[0].spread(a, test.a), layouts[1].spread(b, test.b), accumulators.spread(c, test.c))
			if want := accumulators.spread(d, test.c); string(got) != string(want) {
				t.Errorf("got\n%x, want\n%x", got, want)
			}
		})
	}
}
