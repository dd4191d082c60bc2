package ptx

import (
	"strings"
	"testing"
)

func TestSparingLeavesWhatIsWantedOrNamed(t *testing.T) {
	const head = ".version 8.0\n.target sm_90\n.address_size 64\n"
	const entries = ".entry idle() {\nret;\n}\n.entry child() {\nret;\n}\n.entry listed() {\nret;\n}\n.global .u64 list = listed;\n" +
		".entry k() {\n.reg .b64 %r;\nmov.u64 %r, child;\nret;\n}\n"
	for source, spared := range map[string]bool{head + entries: true, head + ".entry idle();\n" + entries: false} {
		m, err := Parse("k.ptx", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		want := source
		if spared {
			want = strings.Replace(source, ".entry idle() {\nret;\n}", "\n\n", 1)
		}
		if got := m.Sparing(source, []string{"k"}); got != want {
			t.Errorf("got\n%s", got)
		}
	}
}
