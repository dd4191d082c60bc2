package transform

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/kernels"
)

// form is one way to write something in PTX. Each file of the archives in testdata/forms has one: statements that compute
// y from x, the thread's input, and i, its index in the grid. Lines such as "== means" start further parts:
//
//	means       plain statements that compute the same y
//	refused     words of the reason for which the engine refuses the kernel
//	emulated    "no" if the emulator cannot run it, so that only a GPU compares results
//	invalid     why ptxas does not take it, though the parser must
//	no GPU      why a GPU cannot run even its original
//	header      in place of the usual .version, .target and .address_size
//	before      what stands before the kernel, and after, what follows it
//	parameter   the declaration of the last parameter, n, and attributes, what follows the parameters
//
// A form in which a callee has the word INLINE is tried twice: with a callee that must be inlined, and with one that stays.
type form struct {
	name  string
	parts map[string]string
}

const formWorkload = `version: 1
source: kernel.ptx
kernel: k
grid: 5
block: 64
arguments:
  - {name: out, type: uint32, count: 320, value: 7, output: true}
  - {name: in, type: uint32, count: 320, random: [0, 100000]}
  - {name: n, type: int, value: 301}
`

// formKernel takes the name, the last parameter's declaration and its name, the attributes and the statements.
const formKernel = `.visible .entry %s(.param .u64 out, .param .u64 in, %s) %s {
	.reg .b32 i, x, y, r, s, t; .reg .b64 a, d, e, own; .reg .b16 h, h2; .reg .f32 f, g; .reg .pred p, odd;
	mov.u32 r, %%ctaid.x; mov.u32 s, %%ntid.x; mov.u32 t, %%tid.x; mad.lo.u32 i, r, s, t;
	ld.param.u32 r, [%s]; setp.ge.u32 p, i, r; @p ret;
	ld.param.u64 a, [in]; mad.wide.u32 a, i, 4, a; ld.global.u32 x, [a];
	ld.param.u64 own, [out]; mad.wide.u32 own, i, 4, own;
	and.b32 r, x, 1; setp.eq.u32 odd, r, 1; mov.u32 y, 0;
	%s
	st.global.u32 [own], y;
}
`

func readForms(t *testing.T) (forms []form) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/forms/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			name, text := strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, string(file.Data)
			if !strings.Contains(text, "INLINE") {
				forms = append(forms, newForm(name, text))
				continue
			}
			forms = append(forms, newForm(name+" called", strings.ReplaceAll(text, "INLINE", "")),
				newForm(name+" inlined", strings.ReplaceAll(text, "INLINE", "{ .reg .u32 id; mov.u32 id, %tid.x; }")))
		}
	}
	if len(forms) == 0 {
		t.Fatal("no forms")
	}
	return forms
}

func newForm(name, text string) form {
	f := form{name, map[string]string{}}
	for part := range strings.SplitSeq("body\n"+text, "\n== ") {
		key, value, _ := strings.Cut(part, "\n")
		f.parts[key] = strings.TrimSpace(value)
	}
	return f
}

// subject returns the form's kernel. Its module also has the kernel "plain", which must not suffer from it.
func (f form) subject(t *testing.T) subject {
	t.Helper()
	parameter := cmp.Or(f.parts["parameter"], ".param .u32 n")
	name, _, _ := strings.Cut(parameter[strings.LastIndex(parameter, " ")+1:], "[")
	text := strings.Join([]string{
		cmp.Or(f.parts["header"], ".version 8.3\n.target sm_90\n.address_size 64"), f.parts["before"],
		fmt.Sprintf(formKernel, "k", parameter, f.parts["attributes"], name, f.parts["body"]),
		fmt.Sprintf(formKernel, "plain", ".param .u32 n", "", "n", f.parts["means"]), f.parts["after"], "",
	}, "\n")
	files := []txtar.File{{Name: "kernel.ptx", Data: []byte(text)}, {Name: "workload.yaml", Data: []byte(formWorkload)}}
	return example{Archive: &txtar.Archive{Files: files}}.subject(t, "")
}

// formVariants returns a variant of each kind that the kernel has, each under a name of its own.
func (s subject) formVariants(t *testing.T) (variants []*Variant) {
	t.Helper()
	ids := []string{"w32-f4", "w96-f2-s96-serial", "t2-s32", "b2", "p2"}
	if s.plan.regroupable() {
		ids = []string{"w32-f4", "w96-f2-s96-serial", "w96-f2-s96"}
	}
	for _, id := range ids {
		v, err := s.plan.ApplyAs(config(t, id), fmt.Sprintf("k_coarse%d", len(variants)))
		if err == nil {
			variants = append(variants, v)
		} else if !errors.As(err, new(Refusal)) {
			t.Fatalf("%s: %v", id, err)
		}
	}
	if len(variants) < 2 {
		t.Fatalf("%d variants; refusals: %v", len(variants), s.plan.Refusals())
	}
	return variants
}

// assembleModule assembles every kernel of a module, whatever its own target.
func assembleModule(t *testing.T, text string) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module")
	if err := os.WriteFile(path+".ptx", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if log, err := exec.CommandContext(t.Context(), testenv.Ptxas(t), "-arch=sm_90", "-o", path+".cubin", path+".ptx").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, log)
	}
	return nil
}

func TestForms(t *testing.T) {
	t.Parallel()
	for _, f := range readForms(t) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			if s := f.subject(t); f.parts["refused"] != "" {
				f.mustBeRefused(t, s)
			} else {
				f.mustWork(t, s)
			}
		})
	}
}

func (f form) mustBeRefused(t *testing.T, s subject) {
	s.mustStayAsItWas(t)
	if refusals := s.plan.Refusals(); len(refusals) == 0 || !strings.Contains(refusals[0].Reason, f.parts["refused"]) {
		t.Errorf("got %v, want a refusal with %q", refusals, f.parts["refused"])
	}
	// What is wrong with the header is wrong with every kernel.
	if module := (*ptx.Kernel)(s.kernel).Module(); f.parts["body"] != "" {
		subjectOf(t, kernelIn(module, "plain"), s.workload.Launch).formVariants(t)
	}
	if err := assembleModule(t, s.kernel.PTX()); (err != nil) != (f.parts["invalid"] != "") {
		t.Errorf("ptxas gave %v", err)
	}
}

func kernelIn(module *ptx.Module, name string) *kernels.Kernel {
	return (*kernels.Kernel)(ptx.NewKernel(module, module.Function(name)))
}

func (f form) mustWork(t *testing.T, s subject) {
	variants, source := s.formVariants(t), (*ptx.Kernel)(s.kernel)
	if calls := strings.Contains(variants[0].Definition(), "call"); calls && strings.HasSuffix(f.name, " inlined") || !calls && strings.HasSuffix(f.name, " called") {
		t.Errorf("the callee was not treated as its name says:\n%s", variants[0].Definition())
	}
	// The kernel as it is printed counts as one more variant: rounding is pinned on such copies.
	printed := *source.Entry()
	printed.Name = "k_printed"
	added := printed.String()
	for _, v := range variants {
		added += "\n" + v.Definition()
	}
	all := source.Module().With(map[*ptx.Function]string{source.Entry(): added})
	if f.parts["emulated"] != "no" {
		reference := s.reference(t)
		check := func(what string, result equivalence.Result, err error) {
			if err != nil || result.Verdict != equivalence.Exact {
				t.Errorf("%s: %v, %v", what, result, err)
			}
		}
		for _, entry := range []string{"plain", printed.Name} {
			result, err := reference.Check(t.Context(), all, entry, s.workload.Launch, nil)
			check(entry, result, err)
		}
		for _, v := range variants {
			result, err := s.compare(t, reference, v)
			check(v.Config.ID(), result, err)
		}
	}
	if err := assembleModule(t, all); err != nil {
		t.Error(err)
	}
}

// What a clock or a changing surface reads cannot be compared, so this counts the reads.
func TestFormsThatChangeAreReadEachTime(t *testing.T) {
	t.Parallel()
	for read, word := range map[string]string{
		"cvt.u64.u32 d, %clock; cvt.u32.u64 r, d;":                   "%clock;",
		"cvt.u32.u64 r, %globaltimer;":                               "%globaltimer;",
		"mov.b64 d, {%clock, %clock_hi}; cvt.u32.u64 r, d;":          "%clock;",
		"mov.u64 d, %pm3_64; cvt.u32.u64 r, d;":                      "%pm3_64;",
		"add.u32 r, %pm3+1, 0;":                                      "%pm3;",
		"ld.param.u64 d, [in]; suld.b.1d.cv.b32.trap {r}, [d, {0}];": "suld",
	} {
		s := newForm(read, strings.Repeat(read+" mad.lo.u32 y, y, x, r;", 2)).subject(t)
		v := s.checked(t, config(t, "t2-s32"))
		if count := strings.Count(v.Definition(), word); count < 4 {
			t.Errorf("%s: two copies of two reads came to %d", read, count)
		}
		if err := assembleModule(t, v.PTX); err != nil {
			t.Errorf("%s: %v", read, err)
		}
	}
}

// A warp of a variant may hold threads of several blocks, so a promise about the original's warps does not hold for it.
func TestFormsPromiseNoUniformity(t *testing.T) {
	t.Parallel()
	const prefix = "mov.u32 r, %ctaid.x; setp.eq.u32 p, r, 1; cvt.u64.u32 d, r;"
	for _, text := range []string{
		"@p call.uni nothing;\n== before\n.func nothing() {}",
		"mov.u64 e, nothing; prototype: .callprototype _; call.uni e, prototype;\n== before\n.func nothing() {}",
		"call pick, (r, own);\n== before\n.func pick(.reg .b32 b, .reg .b64 to) { .reg .pred q; setp.eq.u32 q, b, 1; @q bra.uni over; st.u32 [to], b; over: }",
		"call (y), fetch, (a);\n== before\n.func (.reg .b32 v) fetch(.reg .b64 from) { ldu.global.u32 v, [from]; }",
	} {
		v := newForm(text, prefix+text).subject(t).checked(t, config(t, "w96"))
		if slices.ContainsFunc([]string{".uni", "ldu", "pick", "fetch"}, func(word string) bool { return strings.Contains(v.Definition(), word) }) {
			t.Errorf("%s gave:\n%s", text, v.Definition())
		}
	}
}

func TestFormsSharedMemoryThatOnlyACalleeShows(t *testing.T) {
	t.Parallel()
	s := newForm("", "call (y), fetch, (1024);\n== before\n.func (.reg .b32 v) fetch(.reg .b32 at) { ld.shared.u32 v, [at]; }").subject(t)
	s.checked(t, config(t, "t2"))
	for _, id := range []string{"w32", "b2"} {
		if _, err := s.plan.Apply(config(t, id)); !errors.As(err, new(Refusal)) {
			t.Errorf("%s: got %v, want a refusal", id, err)
		}
	}
}

func TestFormsKeepWhatOnlyTheDriverReads(t *testing.T) {
	t.Parallel()
	const text = `.version 8.3 .target sm_90 .address_size 64
		.entry k(.param .u64 .ptr .texref image, .param .u64 to) { .reg .b32 r; .reg .b64 a; ld.param.u64 a, [to]; ld.global.u32 r, [a+4].unified; st.global.u32 [a], r; }`
	k, err := kernels.Parse("k.ptx", []byte(text), "k")
	if err != nil {
		t.Fatal(err)
	}
	v := subjectOf(t, k, kernels.Launch{Grid: ones, Block: kernels.Dim3{64, 1, 1}}).checked(t, config(t, "w32"))
	if !strings.Contains(v.Definition(), ".ptr .texref image") || !strings.Contains(v.Definition(), "+4].unified") {
		t.Error(v.Definition())
	}
	if err := assembleModule(t, v.PTX); err != nil {
		t.Error(err)
	}
}
