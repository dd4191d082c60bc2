package standin

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/text/ctext"
)

// table returns C++ that fills in the structs of runtime/table.h. It is a system header, so it draws no warnings.
// It has a name of its own, which keeps its temporary folder out of debugging information.
func (u *unit) table() []byte {
	structs, _ := runtimeSources.ReadFile("runtime/table.h") // it is embedded
	target := u.module.Target.SM
	text := fmt.Appendf(nil, "#line 1 \"coarsen_table.h\"\n#pragma GCC system_header\n#ifndef COARSEN_SECTION\n%s#endif\nnamespace coarsen_sm_%d {\n", structs, target)
	var rows, names strings.Builder
	for i, k := range u.kernels {
		text = fmt.Appendf(text, "static const coarsen_parameter parameters_%d[] = {%s{}};\n", i, k.parameterRows())
		text = fmt.Appendf(text, "static const coarsen_variant variants_%d[] = {%s{}};\n", i, k.variantRows())
		text = fmt.Appendf(text, "static const coarsen_shape shapes_%d[] = {%s{}};\n", i, k.shapeRows())
		text = fmt.Appendf(text, "static const char *const children_%d[] = {%s0};\n", i, k.childRows())
		leftAlone := "0"
		if reason := k.whyLeftAlone(); reason != "" {
			leftAlone = ctext.String(reason)
		}
		fmt.Fprintf(&rows, "{%s, %s, %s, %s, parameters_%d, variants_%[5]d, shapes_%[5]d, children_%[5]d},\n",
			ctext.String(k.Entry()), ctext.String(k.Name()), ctext.String(k.stem()), leftAlone, i)
		for _, v := range k.Variants {
			names.WriteString(v.Entry + "\x00")
		}
	}
	text = fmt.Appendf(text, "static const coarsen_kernel coarsen_kernels[] = {%s{}};\n", &rows)
	text = fmt.Appendf(text, "static const char coarsen_marks[] __attribute__((used, retain)) = %s;\n", ctext.String(strings.Join(append(u.marks(), u.tallyMark(), ""), "\n")))
	recording := "0, 0, 0"
	if u.EmbedPTX {
		text = fmt.Appendf(text, "static const char *const coarsen_variables[] = {%s0};\n", u.variableRows())
		recording = fmt.Sprintf(`%s, "%s.ptx", coarsen_variables`, ctext.String(u.module.Source()), digest(u.module.Source()))
	}
	text = fmt.Appendf(text, "static const coarsen_module coarsen_table = {%d, coarsen_kernels, %s};\n", target, recording)
	text = fmt.Appendf(text, "static const coarsen_module *coarsen_entry __attribute__((used, retain, section(COARSEN_SECTION))) = &coarsen_table;\n")
	if u.relocatable {
		// nvlink drops a kernel that no host code launches, unless this section names it.
		text = fmt.Appendf(text, "static const char coarsen_kept[] __attribute__((used, aligned(1), section(\".nvHRKE\"))) = %s;\n", ctext.String(names.String()))
	}
	return append(text, "}\n"...)
}

// stem is safe in a file name and in YAML.
func (k *kernel) stem() string {
	return fmt.Sprintf("%.48s-%.6s", ctext.Identifier(k.plainName()), k.Hash())
}

func (k *kernel) variantRows() string {
	var rows strings.Builder
	for _, v := range k.Variants {
		g := v.Geometry
		fmt.Fprintf(&rows, "{%s, %q, {%s}, {%s}, {%s}, %d, %d, %t},\n",
			ctext.String(v.Entry), v.Config, ctext.List(g.Block), ctext.List(g.GridNum), ctext.List(g.GridDen), g.SharedCopies, g.SharedAlign, v.Config.Early)
	}
	return rows.String()
}

func (k *kernel) shapeRows() string {
	var rows strings.Builder
	for i := 0; i < len(k.Answers) && len(k.Variants) > 0; i++ {
		s, a, reason := k.shapes[i], k.Answers[i], "0"
		if a.Variant == noVariant {
			reason = ctext.String(a.Reason)
		}
		fmt.Fprintf(&rows, "{%q, %s, %d, %d, {%s}, {%s}, %d, %d, %s, %t, %t},\n",
			s.gpu.Name, ctext.String(s.gpu.Model), s.gpu.arch, s.gpu.SMs, ctext.List(s.Grid), ctext.List(s.Block), s.SharedBytes, a.Variant, reason, s.anyBlock, s.Cooperative)
	}
	return rows.String()
}

// childRows lists a parent among its children, as it may launch itself.
func (k *kernel) childRows() string {
	if len(k.Variants) == 0 || !analysis.UsesDeviceRuntime((*ptx.Kernel)(k.Kernel)) {
		return ""
	}
	var rows strings.Builder
	for _, child := range analysis.KernelsNamed((*ptx.Kernel)(k.Kernel)) {
		rows.WriteString(ctext.String(child.Name) + ", ")
	}
	return rows.String()
}

func (k *kernel) parameterRows() string {
	var rows strings.Builder
	declared := k.function.DeclaredTypes()
	for i, p := range k.function.Params {
		kind := "integer"
		switch {
		case len(p.Dims) > 0:
			kind = "struct"
		case p.Type == ptx.F32 || p.Type == ptx.F64:
			kind = "float"
		case declared != nil:
			if pointer, ok := declared[i].(*demangle.PointerType); ok {
				kind = pointerKind(pointer)
			}
		}
		fmt.Fprintf(&rows, "{coarsen_%s, %d}, ", kind, p.Size())
	}
	return rows.String()
}

func pointerKind(pointer *demangle.PointerType) string {
	if m := regexp.MustCompile(`^(float|double)[1-4]?( const| volatile)*$`).FindStringSubmatch(demangle.ASTToString(pointer.Base)); m != nil {
		return "to_" + m[1] + "s"
	}
	return "to_bytes"
}

// variableRows leaves out the compiler's own variables, and those that hold addresses.
func (u *unit) variableRows() string {
	var rows strings.Builder
	for _, v := range u.module.Variables {
		if (v.Space == ptx.Const || v.Space == ptx.Global) && v.Linkage != ptx.Extern && !strings.Contains(v.Name, "$") && !strings.HasPrefix(v.Name, "__") &&
			v.Init.Symbols() == nil {
			rows.WriteString(ctext.String(v.Name) + ", ")
		}
	}
	return rows.String()
}
