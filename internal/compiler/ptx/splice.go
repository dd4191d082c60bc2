package ptx

import (
	"maps"
	"slices"
	"strings"
)

// Spliced returns the module's source with other text in place of some of its functions.
func (m *Module) Spliced(instead map[*Function]string) string {
	var parts []string
	copied := 0
	for _, f := range slices.SortedFunc(maps.Keys(instead), func(a, b *Function) int { return a.start - b.start }) {
		parts, copied = append(parts, m.source[copied:f.start], instead[f]), f.end
	}
	return strings.Join(append(parts, m.source[copied:]), "")
}

// Sparing leaves out of a text that was made from the module's source each entry that is not wanted, and that no code
// or variable names. That spares an assembler most of a large module. Lines keep their numbers.
func (m *Module) Sparing(text string, wanted []string) string {
	entries, kept := m.Entries(), map[string]bool{}
	// An entry that is declared ahead of its definition must stay, and is not told from the others.
	if len(entries) < 2 || strings.Count(m.source, ".entry") != len(entries) {
		return text
	}
	variables := slices.Clone(m.Variables)
	for _, f := range m.Functions {
		variables = append(variables, f.Variables...)
		for in := range f.Instructions() {
			in.Inputs(func(o *Operand) {
				if o.Kind == SymbolOperand && m.functions[o.Name] != nil {
					kept[o.Name] = true
				}
			})
		}
	}
	for _, v := range variables {
		wanted = slices.Concat(wanted, v.Init.Symbols())
	}
	slices.SortFunc(entries, func(a, b *Function) int { return a.start - b.start })
	var spared strings.Builder
	for _, f := range entries {
		if kept[f.Name] || slices.Contains(wanted, f.Name) {
			continue
		}
		if before, after, found := strings.Cut(text, m.Text(f)); found {
			spared.WriteString(before + strings.Repeat("\n", strings.Count(m.Text(f), "\n")))
			text = after
		}
	}
	return spared.String() + text
}
