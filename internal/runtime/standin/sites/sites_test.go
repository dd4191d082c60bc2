package sites

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for source, want := range map[string]string{
		"k<<<4096, 256>>>(a);": "[4096 1 1] [256 1 1] 0",
		"ns::k<float, pair<1, 2>> <<< n,\n# 7 \"a.cu\"\n 0x40u, 0, stream >>> (a);":         "[0 0 0] [64 1 1] 0",
		"const int T = 1 << 4; dim3 g(n), b(T, T / 2); k<<<g, b, b.x * sizeof(float)>>>();": "[0 0 0] [16 8 1] 64",
		"enum { B = 96 }; const dim3 b = {B, 2}; dim3 g{(unsigned)B}; k<<<g, dim3(b)>>>();": "[96 1 1] [96 2 1] 0",
		"int t = 128, u = t + t; f(t == 3, x.u = 1); k<<<(n + u - 1) / u, u, n>>>();":       "[0 0 0] [256 1 1] varies",
		"int b = 64; cudaLaunchCooperativeKernel((void *)k<int, 2>, 8, b, args);":           "[8 1 1] [64 1 1] 0 cooperative",
		"cudaLaunchKernel(reinterpret_cast<void *>(k), dim3(2, 3), 32, args, 16, s);":       "[2 3 1] [32 1 1] 16",
		"k<<<std::min(n, 9), min(n, 96)>>>();":                                              "[0 0 0] [96 1 1] 0",
		"dim3 b; int t; t = 64; b.x = t; b.y = 3; b.y = 2; { k<<<1, b>>>(); }":              "[1 1 1] [64 2 1] 0",
		// None of these has a constant block.
		"int b = 256; if (argc > 1) b = atoi(argv[1]); k<<<1, b>>>();": "[1 1 1] [0 0 0] 0",
		"for (int b = 32; b <= 1024; b *= 2) k<<<1, b>>>();":           "[1 1 1] [0 0 0] 0",
		"int b = 7; void f(int b) { k<<<1, b>>>(); }":                  "[1 1 1] [0 0 0] 0",
		"int b = 1; best(&b); k<<<1, b>>>();":                          "[1 1 1] [0 0 0] 0",
		"dim3 b(8); b.y = n; k<<<1, b>>>();":                           "[1 1 1] [0 0 0] 0",
		"int b = 8; if (n) { b = 16; } k<<<1, b>>>();":                 "[1 1 1] [0 0 0] 0",
		"int b = b; k<<<1, b>>>();":                                    "[1 1 1] [0 0 0] 0",
		"k<<<1 / 0, 2 - 3>>>();":                                       "[0 0 0] [0 0 0] 0",
		"operator<<<T>(a); k<<<1,":                                     "",
	} {
		var got []string
		for _, s := range Find("\n" + source)["k"] {
			text := fmt.Sprint([3]uint32(s.Grid), [3]uint32(s.Block), " ", map[bool]string{false: fmt.Sprint(s.SharedBytes), true: "varies"}[s.SharedVaries])
			got = append(got, text+map[bool]string{true: " cooperative"}[s.Cooperative])
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\ngives %q, not %q", source, got, want)
		}
	}
}

func TestTheWorkOnASiteIsBounded(t *testing.T) {
	source := "\nconst int a0 = 1;"
	for level := 1; level < maxDepth; level++ {
		source += fmt.Sprintf("const int a%d = 0%s;", level, strings.Repeat(fmt.Sprintf(" + a%d", level-1), 40))
	}
	if got := Find(source + "k<<<a5, a1>>>();")["k"]; len(got) != 1 || got[0].Grid[0] != 0 || got[0].Block[0] != 40 {
		t.Errorf("got %v, want an unknown grid and a block of 40", got)
	}
}

func FuzzFindTakesAnyText(f *testing.F) {
	for _, seed := range []string{" int b = ; k<<<b, b>>>", " int b =k<<<b,b>>>", "><<<,>>>", " dim3 b( k<<<b,b.x>>>", "cudaLaunchKernel(,,,,)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for name, found := range Find(source) {
			if len(found) == 0 || !strings.Contains(strings.ReplaceAll(source, "\n", ""), name) {
				t.Errorf("%q has %v", name, found)
			}
		}
	})
}
