package ptx

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

const header = ".version 8.0\n.target sm_90\n.address_size 64\n"

func mustParse(t testing.TB, text string) *Module {
	t.Helper()
	m, err := Parse("test.ptx", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func samples(t testing.TB) []string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.ptx")
	var texts []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, strings.TrimRight(string(text), "\x00"))
	}
	if len(texts) == 0 {
		t.Fatal("no samples")
	}
	return texts
}

func instructions(f *Function) []string {
	var texts []string
	for _, s := range f.Body {
		if in, ok := s.(*Instruction); ok {
			texts = append(texts, in.Format(f.Registers))
		}
	}
	return texts
}

func TestPrintedFunctionsReadBackTheSame(t *testing.T) {
	for _, text := range samples(t) {
		m := mustParse(t, text)
		if m.Source() != text {
			t.Error("the module's text changed")
		}
		for _, f := range m.Entries() {
			printed := f.String()
			again := mustParse(t, header+printed).Function(f.Name)
			if !slices.Equal(instructions(again), instructions(f)) || again.String() != printed {
				t.Errorf("%s changed on the way through the printer:\n%s", f.Name, again)
			}
		}
	}
}

func TestAddingAFunctionKeepsEveryOtherByte(t *testing.T) {
	for _, text := range samples(t) {
		m := mustParse(t, text)
		original := m.Entries()[0]
		added := *original
		added.Name = "added"
		out := m.With(map[*Function]string{original: added.String()})
		if strings.Replace(out, "\n\n"+added.String(), "", 1) != text || mustParse(t, out).Function("added") == nil {
			t.Errorf("adding beside %s disturbed the module", original.Name)
		}
	}
}

func TestScopesAreFlattened(t *testing.T) {
	f := mustParse(t, header+`.entry k() { .reg .b32 t; .reg .v2 .f32 v;
		mov.b32 t, (1<<4)|WARP_SZ;
		{ .reg .b32 t; bra L; L: mov.b32 t, -0x10; }
		{ bra L; L: mov.f32 v.y, -1.5e0; }
		ld.global.L1::no_allocate.v2.f32 v, [ t + -8 ];
		frobnicate.x t, <odd>;
	}`).Function("k")
	want := []string{
		"mov.b32 t, 48", "bra L", "mov.b32 t$2, -16", "bra L$2", "mov.f32 v$2, 0dBFF8000000000000",
		"ld.global.L1::no_allocate.v2.f32 {v, v$2}, [t+-8]", "frobnicate.x t, <odd>",
	}
	if got := instructions(f); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestInitialisers(t *testing.T) {
	m := mustParse(t, header+`.global .u32 a[2][2] = {{1, 2}, {3, 4}};
		.const .f32 b[] = {1.5, 0f40000000};
		.global .attribute(.managed) .u8 c[2] = {0xFF(generic(a)+4), 7};`)
	for name, want := range map[string][]Initial{
		"a": {{Bits: 1}, {Bits: 2}, {Bits: 3}, {Bits: 4}},
		"b": {{Bits: 0x3fc00000}, {Bits: 0x40000000}},
		"c": {{Bits: 4, Symbol: "a", Generic: true, Mask: 0xff}, {Bits: 7}},
	} {
		v := m.Variable(name)
		var got []Initial
		for _, element := range v.Init.All() {
			got = append(got, element)
		}
		if !slices.Equal(got, want) || v.Size() != len(want)*v.Type.Bytes() {
			t.Errorf("%s = %v of %d bytes, want %v", name, got, v.Size(), want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range samples(t) {
		want := mustParse(t, text).Entries()[0].String()
		saved := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\x00"
		if mustParse(t, saved).Entries()[0].String() != want {
			t.Error("a byte-order mark, CRLF or a final NUL changed the kernel")
		}
	}
}

func TestErrorsGiveLineAndCause(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"", 1, "not PTX"},
		{"\x7fELF", 1, "ASCII"},
		{header + ".entry k() {\nret;\n", 5, "cut off"},
		{header + ".entry k(.param .u32 n,\n", 4, "cut off"},
		{header + ".entry k() {\nbra nowhere;\n}", 5, "nowhere is not defined"},
		{header + ".entry k() {\n@p ret;\n}", 5, "p is not declared"},
		{header + ".entry k() { .reg .b32 r;\nadd.s32 r, r;\n}", 5, "at least 3 operands"},
		{header + ".entry k() { .reg .b32 r;\nmov.b32 r, 12q;\n}", 5, "not a valid number"},
		{header + ".entry k() { .reg .b32 r;\nmov.b32 r, 1 ? 2 : 1/0;\n}", 5, "division by zero"},
		{header + ".entry k() { .reg .b32 r;\nmov.b32 r, 1 + 1.5;\n}", 5, "an integer is needed"},
		{header + ".entry k() { .reg .b32 r;\nld.global.b32 r, r[1];\n}", 5, "only an array"},
		{header + ".entry k() { .reg .pred p;\nmov.pred p, p+1;\n}", 5, "8 to 64 bits"},
		{header + ".entry k() { .reg .b32 r;\n.reg .b64 r;\n}", 5, "r is declared twice"},
		{header + ".entry k() {\nT: .branchtargets L<1000000000>;\n}", 5, "limit"},
		{header + ".func f() {}\n.alias g, f;", 5, "g is not declared"},
		{header + "# 9 \"a.h\"\n#define N 4\n", 5, "cpp"},
		{header + ".entry k() {}\n.entry k() {}", 5, "already defined on line 4"},
		{header + ".entry k() " + strings.Repeat("{", MaxNesting+1), 4, "nested deeper"},
		{header + ".global .b8 a[1000000000][1000000000];", 4, "larger than any"},
	} {
		_, err := Parse("test.ptx", []byte(c.text))
		var fault *Error
		if !errors.As(err, &fault) || fault.Line != c.line || !strings.Contains(fault.Cause, c.cause) {
			t.Errorf("%.60q: got %v, want line %d: %s", c.text, err, c.line, c.cause)
		}
	}
}

func TestAliasStandsForItsFunction(t *testing.T) {
	m := mustParse(t, header+".func f(); .func g(); .func h(); .alias h, g; .alias g, f; .func f() {} .func g();")
	if f := m.Function("f"); len(m.Functions) != 1 || !f.Defined || m.Function("g") != f || m.Function("h") != f {
		t.Errorf("the functions are %v", m.Functions)
	}
}

func TestAlignmentOfParameters(t *testing.T) {
	params := mustParse(t, header+".entry k(.param .u32 a, .param .u64 .align 16 b, .param .align 16 .align 4 .u32 c, .param .u32 d) {}").Function("k").Params
	if offsets, _ := Offsets(params); !slices.Equal(offsets, []int{0, 8, 16, 20}) {
		t.Errorf("the offsets are %v", offsets)
	}
}

func TestEveryOpcodeHasItsModifiers(t *testing.T) {
	rows := map[Opcode]int{}
	for ops := range modifierTable {
		for op := range strings.FieldsSeq(ops) {
			if rows[OpcodeNamed(op)]++; opcodeTable[OpcodeNamed(op)].class == Unknown {
				t.Errorf("%s has modifiers, but is no opcode", op)
			}
		}
	}
	for op, info := range opcodeTable {
		if info.class != Cooperation && rows[op] != 1 {
			t.Errorf("%s is in %d rows of modifiers", op, rows[op])
		}
	}
}

// Code refers to opcodes and modifiers by variables, so these declarations are the only place for a misspelling.
func TestNamedOpcodesAndModifiersExist(t *testing.T) {
	spelt := func(file string) (names []string) {
		text, err := os.ReadFile(file)
		for _, match := range regexp.MustCompile(`Named\("(.+)"\)`).FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
		if len(names) == 0 {
			t.Fatalf("%s names nothing: %v", file, err)
		}
		return names
	}
	for _, name := range spelt("opcode.go") {
		if opcodeTable[OpcodeNamed(name)].class == Unknown {
			t.Errorf("%s is no opcode", name)
		}
	}
	// These two are of class Cooperation, which modifierTable leaves out.
	known := map[mod.Modifier]bool{mod.Bulk: true, mod.MBarrier: true}
	for pair := range knownModifiers() {
		known[pair.modifier] = true
	}
	for _, name := range spelt("mod/mod.go") {
		if !known[mod.Named(name)] {
			t.Errorf("no opcode takes .%s", name)
		}
	}
}

// FuzzParse checks that Parse never panics, and that what it accepts can be
// described and printed.
func FuzzParse(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Add(header + ".const .u8 a[2] = {1};.func (.reg .b32 r) f(.param .b8 p[4]) { { .reg .pred q<2>; T: .branchtargets L; L: @!q1 call (r), f, (p); } }")
	f.Add(header + ".global .u32 a[2], g<2>;.func h(.reg .v2 .b32 v){}.func i(.reg .v2 .b32 v);.alias i, h;" +
		".entry k() { .reg .v2 .b32 v; .reg .b32 r; T: .branchtargets L<1>; L0: ld.u32 r, a[r+(1<2?.5>1.:~0)]; mov.v4.u32 {r,r,r,_}, %tid; call i, (v); }")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse("fuzz.ptx", []byte(text))
		if err != nil {
			if fault := (*Error)(nil); !errors.As(err, &fault) || fault.Cause == "" {
				t.Fatalf("an error without a cause: %v", err)
			}
			return
		}
		for _, fn := range m.Functions {
			if !strings.Contains(fn.String(), fn.Name) || !strings.Contains(m.Text(fn), fn.Name) {
				t.Fatalf("%s lost its name", fn.Name)
			}
			for _, s := range fn.Body {
				if in, ok := s.(*Instruction); ok {
					in.Defs(func(o *Operand) { _ = fn.Registers[o.Reg] })
					in.Uses(func(o *Operand) { _ = fn.Registers[o.Reg] })
				}
			}
		}
	})
}
