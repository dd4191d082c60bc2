package formula

import "testing"

func TestBounds(t *testing.T) {
	names := func(string) Bounds { return func() Interval { return Interval{-2, 3} } }
	for text, want := range map[string]Interval{
		"x + y * 2": {-6, 9}, "x - y": {-5, 5}, "x * y": {-6, 9}, "x / y": Anything(), "x / y * 0": Anything(), "abs(x)": Anything(),
		"x + y == 7": {0, 0}, "x + y == 6": {0, 1}, "x < 0 - 2": {0, 0}, "x <= 0 - 2": {0, 1}, "x > 3": {0, 0}, "x >= 3": {0, 1},
		"x > 3 and y > 0": {0, 0}, "x > 3 or y > 0": Anything(), "not (x > 3)": Anything(),
	} {
		if got := CompileBounds(text, names)(); got != want {
			t.Errorf("%s lies in %v, want %v", text, got, want)
		}
	}
}
