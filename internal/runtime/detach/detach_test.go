package detach

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/measure/emulate"
	"github.com/coarsen/coarsen/internal/native/testenv"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

var launch = kernels.Launch{Grid: kernels.Dim3{4, 1, 1}, Block: kernels.Dim3{64, 1, 1}, SharedBytes: 256}

const bufferBytes = 4 * 4 * 64

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{seed}).Read(data))
	return data
}

func address(value uint64) []byte { return binary.LittleEndian.AppendUint64(nil, value) }

func variantOf(k *kernels.Kernel, id string) *transform.Variant {
	return must(must(transform.Analyse(k, launch)).Apply(must(transform.ParseConfig(id))))
}

// outcome is what a run leaves.
type outcome struct {
	out       []byte
	printed   []string
	variables map[string][]byte
}

// newJob gives a kernel an output and an input.
func newJob(k *kernels.Kernel, l kernels.Launch) (*emulate.Job, outcome) {
	job, o := &emulate.Job{Kernel: (*ptx.Kernel)(k), Launch: l}, outcome{out: make([]byte, bufferBytes), variables: map[string][]byte{}}
	job.Params = [][]byte{address(job.Map("out", o.out, 0)), address(job.Map("in", noise(0, bufferBytes), 0))}
	return job, o
}

// state returns what the host has put into a variable. It leaves a compiler's strings alone.
func state(k *kernels.Kernel, name string) []byte {
	module := (*ptx.Kernel)(k).Module()
	v := module.Variable(name)
	data := noise(byte(1+slices.Index(module.Variables, v)), v.Size())
	if strings.HasPrefix(name, "$str") {
		clear(data)
		for i, element := range v.Init.All() {
			data[i] = byte(element.Bits)
		}
	}
	return data
}

func runOriginal(t *testing.T, k *kernels.Kernel, variables []string) outcome {
	job, o := newJob(k, launch)
	job.Variables = map[string][]byte{}
	for _, name := range variables {
		job.Variables[name] = state(k, name)
	}
	o.printed = must(job.Run(t.Context())).Printed
	return o
}

// runDetached lays out the variables as a driver does: the constant ones side by side, away from any round address.
func runDetached(t *testing.T, k *kernels.Kernel, v *transform.Variant, m Module) outcome {
	job, o := newJob(must(kernels.Parse("variant.ptx", []byte(m.PTX), m.Entry)), must(v.Geometry.Launch(launch)))
	for _, size := range v.ExtraArgs(launch) {
		job.Params = append(job.Params, address(uint64(size))[:4])
	}
	const slot = 256
	bank := make([]byte, slot*(len(m.Variables)+1))
	start := job.Map("bank", bank, 16)
	for i, name := range m.Variables {
		o.variables[name] = state(k, name)
		at := slot * (len(m.Variables) - i)
		if isConstant((*ptx.Kernel)(k).Module().Variable(name)) {
			copy(bank[at:], o.variables[name])
			job.Params = append(job.Params, address(start+uint64(at)))
		} else {
			job.Params = append(job.Params, address(job.Map(name, o.variables[name], 0)))
		}
	}
	o.printed = must(job.Run(t.Context())).Printed
	return o
}

// detached returns a variant's module, which must take those variables and assemble.
func detached(t *testing.T, k *kernels.Kernel, v *transform.Variant, variables string) Module {
	t.Helper()
	testenv.Ptxas(t)
	if reason := Screen(k); reason != "" {
		t.Fatal(reason)
	}
	m := must(Variant(v))
	var names []string
	for _, name := range m.Variables {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "$"), "$") // strings are numbered
		names = append(names, name)
	}
	if slices.Sort(names); !slices.Equal(names, strings.Fields(variables)) {
		t.Errorf("%v takes %v, want %s", v.Config, m.Variables, variables)
	}
	if _, err := toolchain.Assemble(t.Context(), m.PTX, m.Entry, 90); err != nil {
		t.Fatalf("%v\n%s", err, m.PTX)
	}
	return m
}

func agree(t *testing.T, k *kernels.Kernel, variables string) {
	t.Helper()
	agreeWith(t, k, k, variables)
}

func agreeWith(t *testing.T, k, reference *kernels.Kernel, variables string) {
	t.Helper()
	for _, id := range []string{"t4", "b2"} {
		v := variantOf(k, id)
		m := detached(t, k, v, variables)
		want, got := runOriginal(t, reference, m.Variables), runDetached(t, k, v, m)
		if !bytes.Equal(got.out, want.out) || !slices.Equal(got.printed, want.printed) {
			t.Errorf("%s gives %x and %q, want %x and %q\n%s", id, got.out[:16], got.printed, want.out[:16], want.printed, m.PTX)
		}
		if len(want.printed) == 0 && bytes.Equal(want.out, make([]byte, bufferBytes)) {
			t.Error("the kernel gives nothing to compare")
		}
	}
}

func TestCompiledKernelsSeeTheFirstModule(t *testing.T) {
	for name, variables := range map[string]string{
		"plain": "", "constants": "taps weights", "globals": "offset scale totals", "writes": "totals",
		"callees": "offset taps weights", "maths": "", "prints": "str", "staged": "offset",
	} {
		t.Run(name, func(t *testing.T) { agree(t, compiled(t, name), variables) })
	}
}

const declared = ".const .align 16 .u32 c[8]; .const .align 16 .u32 d[8]; .global .align 16 .u32 g[8];"

func TestFormsOfAddresses(t *testing.T) {
	const (
		tables = `.const .u32 __cudart_c[4] = {5, 6, 7, 8}; .global .f32 __cudart_f[2][2] = {{1.5, 2.5}, {3.5}};
			.global .v2 .s16 __cudart_v[2] = {{1, -2}, {3, 4}}; .global .f64 __cudart_d = 0.1;`
		readsTable = "mov.u64 %a, __cudart_f; mad.wide.u32 %a, %i, 4, %a; ld.global.u32 %x, [%a];"
		readsConst = "mov.u64 %a, __cudart_c; mad.wide.u32 %a, %i, 4, %a; ld.const.u32 %x, [%a];"
	)
	for name, c := range map[string]struct{ declarations, body, variables string }{
		"offsets":     {declared, "ld.const.u32 %x, [c+12]; ld.global.u32 %y, [g+4]; add.u32 %x, %x, %y;", "c g"},
		"indices":     {declared, "ld.const.u32 %x, c[%i]; ld.global.u32 %y, g[%i+1]; add.u32 %x, %x, %y;", "c g"},
		"generic":     {declared, "ld.u32 %x, [g+8]; cvta.global.u64 %a, g+4; ld.u32 %y, [%a]; ld.u32 %z, [c+4]; mad.lo.u32 %x, %x, %y, %z;", "c g"},
		"guarded":     {declared, "setp.eq.u32 %p, %i, 1; @%p ld.const.u32 %x, [c+4]; @!%p ld.const.s8 %x, [d+3];", "c d"},
		"an alias":    {declared + ".func (.reg .b32 r) f() { ld.const.u32 r, [d]; ret; } .func (.reg .b32 r) h(); .alias h, f;", "call (%x), h;", "d"},
		"a hidden":    {declared, "{ .local .u32 g; st.local.u32 [g], %x; ld.local.u32 %x, [g]; }", ""},
		"tables":      {tables, readsTable + "ld.global.u32 %y, [__cudart_v]; ld.global.u32 %z, [__cudart_d]; mad.lo.u32 %x, %x, %y, %z;", ""},
		"a const one": {tables, readsConst, ""},
		"and another": {tables + declared, readsConst + "ld.const.u32 %y, [c]; add.u32 %x, %x, %y;", "__cudart_c c"},
		"written":     {tables + ".entry other() { st.global.u32 [__cudart_f], 1; }", readsTable, "__cudart_f"},
		"returned":    {tables + ".func (.reg .b64 r) f() { mov.u64 r, __cudart_f; ret; }", readsTable, "__cudart_f"},
		"pointed to":  {tables + ".global .u64 p = generic(__cudart_f);", readsTable, "__cudart_f"},
		"visible":     {".visible .global .u32 __cudart_f[4] = {1};", readsTable, "__cudart_f"},
	} {
		t.Run(name, func(t *testing.T) { agree(t, written(c.declarations, c.body), c.variables) })
	}
}

// The emulator cannot run such an original, so one with the same meaning stands in for it.
func TestConstantAddressesOf32Bits(t *testing.T) {
	for name, c := range map[string]struct{ body, meaning, variables string }{
		"indexed": {
			"mov.u32 %y, c+16; mad.lo.u32 %y, %i, 4, %y; ld.const.u32 %x, [%y+-4];",
			"mov.u64 %a, c; mad.wide.u32 %a, %i, 4, %a; ld.const.u32 %x, [%a+12];", "c",
		},
		"either": {
			"mov.u32 %y, c; mov.u32 %z, d; setp.eq.u32 %p, %i, 0; selp.b32 %y, %y, %z, %p; ld.const.v2.u32 {%x, %n}, [%y+8]; sub.u32 %x, %x, %n;",
			"setp.eq.u32 %p, %i, 0; @%p ld.const.v2.u32 {%x, %n}, [c+8]; @!%p ld.const.v2.u32 {%x, %n}, [d+8]; sub.u32 %x, %x, %n;", "c d",
		},
		"widened": {
			"mov.u32 %y, d; cvt.u64.u32 %a, %y; cvta.const.u64 %b, %a; ld.u32 %x, [%b+4];",
			"ld.const.u32 %x, [d+4];", "d",
		},
		"and back": {
			"cvta.const.u64 %a, d+8; cvta.to.const.u64 %b, %a; cvt.u32.u64 %y, %b; ld.const.u32 %x, [%y+4];",
			"ld.const.u32 %x, [d+12];", "d",
		},
	} {
		t.Run(name, func(t *testing.T) { agreeWith(t, written(declared, c.body), written(declared, c.meaning), c.variables) })
	}
}

func TestAVariantWritesTheFirstModulesVariable(t *testing.T) {
	k := compiled(t, "writes")
	v := variantOf(k, "t2")
	if o := runDetached(t, k, v, must(Variant(v))); !bytes.Equal(o.variables["totals"], o.out) || bytes.Equal(o.out, state(k, "totals")) {
		t.Errorf("totals begins with %x, and the output with %x", o.variables["totals"][:16], o.out[:16])
	}
}

func TestAddressesThatAreData(t *testing.T) {
	for name, variables := range map[string]string{"indirect": "current", "names": "str"} {
		k := compiled(t, name)
		detached(t, k, variantOf(k, "t2"), variables)
	}
}

func TestOnlyWhatTheVariantReachesIsKept(t *testing.T) {
	k := compiled(t, "plain")
	m := must(Variant(variantOf(k, "t2")))
	module := must(ptx.Parse("variant.ptx", []byte(m.PTX)))
	if m.Entry != "plain_coarse" || len(module.Functions) != 1 || len(module.Variables) > 0 || !strings.Contains(k.PTX(), ".loc") || strings.Contains(m.PTX, ".loc") {
		t.Errorf("the module of %s is\n%s", m.Entry, m.PTX)
	}
}

func TestRoundingsStay(t *testing.T) {
	k := written(".const .f32 c;", "ld.const.f32 %y, [c]; mul.rn.f32 %z, %x, %y; add.rn.f32 %z, %z, %y; fma.rn.f32 %x, %x, %y, %z;")
	v := variantOf(k, "t2")
	text := must(Variant(v)).PTX
	for _, mnemonic := range []string{"mul.rn.f32", "add.rn.f32", "fma.rn.f32"} {
		if got, want := strings.Count(text, mnemonic), strings.Count(v.Definition(), mnemonic); got != want || want == 0 {
			t.Errorf("%d of %s, want %d", got, mnemonic, want)
		}
	}
}

func TestVariantRefuses(t *testing.T) {
	if _, err := Variant(variantOf(written("", ""), "original")); err == nil {
		t.Error("the original is detached")
	}
	if _, err := Variant(variantOf(written(".const .u32 c;", "mov.u32 %x, c;"), "t2")); err == nil || !strings.Contains(err.Error(), "constant memory") {
		t.Errorf("a kernel that Screen refuses gives %v", err)
	}
}
