package transform

import (
	"errors"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
)

// Datasets and build files hold IDs, so these spellings must never change.
func TestConfigSpellings(t *testing.T) {
	type dims = kernels.Dim3
	var none dims
	for _, c := range []struct {
		id     string
		config Config
		copies int
		words  string
	}{
		{"original", Config{}, 1, "the kernel as its author launches it"},
		{"w1", Config{ones, ones, ones, ones, 1, Auto, 0, 0, Launches{}, false}, 1, "workgroups of 1"},
		{"w128", Config{dims{128, 1, 1}, ones, ones, ones, 1, Auto, 0, 0, Launches{}, false}, 1, "workgroups of 128"},
		{"w32x8-f4x2", Config{dims{32, 8, 1}, dims{4, 2, 1}, ones, ones, 1, Auto, 0, 0, Launches{}, false}, 8,
			"workgroups of 32x8, each thread does the work of 4x2 neighbours"},
		{"w8x1x11-f1x1x2", Config{dims{8, 1, 11}, dims{1, 1, 2}, ones, ones, 1, Auto, 0, 0, Launches{}, false}, 2,
			"workgroups of 8x1x11, each thread does the work of 1x1x2 neighbours"},
		{"w128-f4-s128-agree", Config{dims{128, 1, 1}, dims{4, 1, 1}, dims{128, 1, 1}, ones, 1, Agree, 0, 0, Launches{}, false}, 4,
			"workgroups of 128, each thread does the work of 4, 128 apart, interleaved wherever they branch alike"},
		{"t1x8-s1x2", Config{none, dims{1, 8, 1}, dims{1, 2, 1}, ones, 1, Auto, 0, 0, Launches{}, false}, 8, "each thread does the work of 1x8, 1x2 apart"},
		{"b4x4x4-serial", Config{none, ones, ones, dims{4, 4, 4}, 1, Serial, 0, 0, Launches{}, false}, 64, "4x4x4 blocks merged into one, one by one after a branch"},
		{"b2-t4", Config{none, dims{4, 1, 1}, ones, dims{2, 1, 1}, 1, Auto, 0, 0, Launches{}, false}, 8,
			"2 blocks merged into one, each thread does the work of 4 neighbours"},
		{"p4", Config{none, ones, ones, ones, 4, Auto, 0, 0, Launches{}, false}, 1, "4 blocks side by side in one"},
		{"p2-t8-s32", Config{none, dims{8, 1, 1}, dims{32, 1, 1}, ones, 2, Auto, 0, 0, Launches{}, false}, 8,
			"2 blocks side by side in one, each thread does the work of 8, 32 apart"},
		{"t1", neutral, 1, "the author's launch, with fewer waits for memory"},
		{"t1-u4", Config{none, ones, ones, ones, 1, Auto, 4, 0, Launches{}, false}, 1, "the author's launch, with fewer waits for memory, 4 trips of a loop together"},
		{"w64-u2-r64", Config{dims{64, 1, 1}, ones, ones, ones, 1, Auto, 2, 64, Launches{}, false}, 1, "workgroups of 64, 2 trips of a loop together, up to 64 registers"},
		{"early", Config{Early: true}, 1, "the kernel as its author launches it, started while the kernel before it drains"},
		{"t1-early", neutral.WithEarly(true), 1, "the author's launch, with fewer waits for memory, started while the kernel before it drains"},
		{"loop", nestedConfig(Launches{Loop: true}), 1, "tail launches of one block as the trips of a loop"},
		{"warp", nestedConfig(Launches{PerWarp, 0, 0, false}), 1, "one child grid for the launches of a warp"},
		{"i64", nestedConfig(Launches{Unmerged, 64, 0, false}), 1, "children of up to 64 threads run in their parent"},
		{"block-c2", nestedConfig(Launches{PerBlock, 0, 2, false}), 1, "one child grid for the launches of a block, each child thread does the work of 2"},
		{"grid-i128-c4", nestedConfig(Launches{PerGrid, 128, 4, false}), 1,
			"one child grid for the launches of a grid, children of up to 128 threads run in their parent, each child thread does the work of 4"},
	} {
		if got := c.config; got.ID() != c.id || got.Copies() != c.copies || got.Describe() != c.words {
			t.Errorf("%s is spelt %s, has %d copies, and reads %q", c.id, got.ID(), got.Copies(), got.Describe())
		}
		for _, text := range []string{c.id, " " + strings.ToUpper(c.id) + "\n"} {
			if got := config(t, text); got != c.config {
				t.Errorf("%q is read as %#v, want %#v", text, got, c.config)
			}
		}
	}
}

// A config that comes back from its ID shares that with no other.
func TestConfigsComeBackFromTheirIDs(t *testing.T) {
	for _, block := range []kernels.Dim3{{256, 1, 1}, {16, 16, 1}, {8, 4, 4}} {
		for _, body := range []string{branchingBody, barrierBody} {
			sweep := censusPlan(t, body, block).Sweep()
			if len(sweep) < 10 {
				t.Errorf("blocks of %v have only %d configs", block, len(sweep))
			}
			for _, c := range sweep {
				if got := config(t, c.ID()); got != c {
					t.Errorf("%#v comes back from %s as %#v", c, c, got)
				}
			}
		}
	}
}

func TestConfigErrorsSayWhatIsWrong(t *testing.T) {
	for id, want := range map[string]string{
		"":                `"" is not part of an ID such as w128-f4`,
		"w128-":           `"" is not part of an ID`,
		"w128-q4":         `"q4" is not part of an ID`,
		"w128,f4":         `"w128,f4" is not part of an ID`,
		"t0":              `"t0" is not part of an ID`,
		"t04":             `"t04" is not part of an ID`,
		"t2x":             `"t2x" is not part of an ID`,
		"t2x2x2x2":        `"t2x2x2x2" is not part of an ID`,
		"t4294967298":     `"t4294967298" is not part of an ID`,
		"original-t2":     `"original" is not part of an ID`,
		"w1025":           "from 1 to 1024",
		"t2-s1x2":         "a stride in y needs a factor there",
		"b8-t16":          "128 copies in one thread are more than the limit of 64",
		"w64-b2":          "blocks cannot also merge",
		"w64-p2":          "blocks cannot also merge",
		"p2-b2":           "packed or merged, but not both",
		"w64-agree":       "needs a factor",
		"f4":              "did you mean t4?",
		"w128-t4":         "did you mean w128-f4?",
		"t4-b2":           "did you mean b2-t4?",
		"t4x1-s1":         "did you mean t4?",
		"t2-t4":           "did you mean t4?",
		"p2x2":            "did you mean p2?",
		"t2-agree-serial": "did you mean t2-serial?",
		"b1024x1024x1024": "more than the limit of 64",
	} {
		_, err := ParseConfig(id)
		if !fault.IsInput(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `config "`+id+`"`) {
			t.Errorf("%q: got %v, want an input error with the ID and %q", id, err, want)
		}
	}
}

// A caller may fill in a Config without ParseConfig.
func TestConfigsThatAreMalformedAreRefused(t *testing.T) {
	plan := censusPlan(t, "", kernels.Dim3{64, 1, 1})
	two := kernels.Dim3{2, 1, 1}
	for name, c := range map[string]Config{
		"only a factor":    {Factor: two},
		"no pack":          {Factor: two, Stride: ones, Blocks: ones},
		"a flat workgroup": {Workgroup: kernels.Dim3{32, 0, 1}, Factor: two, Stride: ones, Blocks: ones, Pack: 1},
		"no such lowering": {Factor: two, Stride: ones, Blocks: ones, Pack: 1, Lowering: Serial + 1},
	} {
		if _, err := plan.Apply(c); !errors.As(err, new(Refusal)) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}
