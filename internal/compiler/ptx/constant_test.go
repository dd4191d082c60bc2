package ptx_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// constants has declarations of x that take 8 bytes, and those bytes. A shift by 60 shows whether a value is signed.
var constants = map[string]int64{
	".u64 x = -7 / 2":                             -3,
	".u64 x = -7 / 2U":                            math.MaxInt64 - 3,
	".u64 x = -7 % 3":                             0,
	".u64 x = 7 % 3 - 5 < 0":                      0,
	".u64 x = ~0 >> 60":                           15,
	".u64 x = (-1 & -1 | 0 ^ 0) >> 60":            -1,
	".u64 x = (-1 & -1U) >> 60":                   15,
	".u64 x = -1 << 1U >> 60U":                    -1,
	".u64 x = 1 << 65":                            2,
	".u64 x = -256 >> 65":                         -128,
	".u64 x = (.u64)-1 >> 60":                     15,
	".u64 x = (.s64)0xffffffffffffffff >> 60":     -1,
	".u64 x = -9223372036854775808 >> 60":         8,
	".u64 x = 0x10000000000000005":                5,
	".u64 x = (1 ? -1 : 0U) >> 60":                -1,
	".u64 x = 0 ? 2 : 0 ? 3 : 4":                  4,
	".u64 x = !0U - 2 >> 60":                      -1,
	".u64 x = (-1 < 0U) + 2 * (-1 <= 0)":          2,
	".u64 x = (1U == 2U) - 2 >> 60":               -1,
	".u64 x = 2 != 2 || 3 > 2 && 2 >= 2":          1,
	".u64 x = 6 & 2 == 2 | 8 ^ 1 + 1 * 2":         11,
	".u64 x = 010 + 0b101U + 0X1f + WARP_SZ":      76,
	".u64 x = (1.5 < 2.5) + (1.5 != 1.5)":         1,
	".f64 x = 1.0 / 3.0":                          0x3fd5555555555555,
	".f64 x = 5. * .5e1 - 1e1 + -.5":              0x402d000000000000,
	".f64 x = 0d3ff0000000000000 * 3.0":           0x4008000000000000,
	".f64 x = 0f3f800000":                         0x3f800000,
	".b64 x = 0.1":                                0x3fb999999999999a,
	".b32 x[2] = {0.1, (0f3f800000)}":             0x3f8000003dcccccd,
	".f32 x[2] = {-(0f3f800000), 1.0}":            0x3f80000080000000,
	".u16 x[2][2] = {{1}, {3, 4}}":                0x400030001,
	".u16 x[][2] = {{1}, {3}}":                    0x30001,
	".v2 .u16 x[] = {{1, 2}, {WARP_SZ, 0x1000a}}": 0xa002000020001,
}

func moduleWith(declaration string) string {
	return fmt.Sprintf(".version 8.0\n.target sm_90\n.address_size 64\n.visible .global %s;\n"+
		".entry k() { .reg .b32 r; ld.global.u8 r, [x]; st.global.u8 [x+1], r; }", declaration)
}

func TestConstants(t *testing.T) {
	for declaration, want := range constants {
		m, err := ptx.Parse("test.ptx", []byte(moduleWith(declaration)))
		if err != nil {
			t.Errorf("%s: %v", declaration, err)
			continue
		}
		x, got := m.Variable("x"), uint64(0)
		for i, element := range x.Init.All() {
			got |= element.Bits & (1<<x.Type.Bits() - 1) << (i * x.Type.Bits())
		}
		if int64(got) != want || x.Size() != 8 {
			t.Errorf("%s is %#x in %d bytes, want %#x", declaration, got, x.Size(), uint64(want))
		}
	}
}

func TestConstantsAreThoseOfPtxas(t *testing.T) {
	testenv.Ptxas(t)
	for declaration, want := range constants {
		cubin, err := toolchain.Assemble(t.Context(), moduleWith(declaration), "k", 90)
		if err != nil {
			t.Fatalf("%s: %v", declaration, err)
		}
		file, err := elf.NewFile(bytes.NewReader(cubin.Image))
		if err != nil {
			t.Fatal(err)
		}
		var got int64
		if data := file.Section(".nv.global.init"); data != nil {
			err = binary.Read(data.Open(), binary.LittleEndian, &got)
		}
		if err != nil || got != want {
			t.Errorf("ptxas makes %s %#x (%v), want %#x", declaration, got, err, want)
		}
	}
}
