package ptx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Print writes the module from its typed form, without source locations. No initialiser may hold an address.
func (m *Module) Print() string {
	p := &printer{}
	fmt.Fprintf(&p.Builder, ".version %d.%d\n.target %s\n.address_size %d\n\n", m.Version.Major, m.Version.Minor,
		strings.Join(append([]string{m.Target.Name}, m.Target.Options...), ", "), m.AddressSize)
	for _, v := range m.Variables {
		p.WriteString(p.variable(v) + initialiser(v) + ";\n")
	}
	for _, f := range m.Functions {
		if !f.IsEntry {
			prototype := *f
			prototype.Defined = false
			p.WriteString(prototype.String() + "\n")
		}
	}
	for _, f := range m.Functions {
		if f.Defined {
			p.WriteString("\n" + withoutLocations(f).String() + "\n")
		}
	}
	return p.String()
}

// initialiser nests the elements as deep as the variable's dimensions and vector do.
func initialiser(v *Variable) string {
	if v.Init.Len() == 0 {
		return ""
	}
	parts := make([]string, v.Init.Len())
	for i, element := range v.Init.All() {
		switch v.Type {
		case F32:
			parts[i] = fmt.Sprintf("0f%08X", uint32(element.Bits))
		case F64:
			parts[i] = fmt.Sprintf("0d%016X", element.Bits)
		default:
			parts[i] = strconv.FormatUint(element.Bits, 10)
		}
	}
	lengths := slices.Clone(v.Dims)
	if v.Vector > 0 {
		lengths = append(lengths, v.Vector)
	}
	for _, length := range slices.Backward(lengths) {
		var rows []string
		for row := range slices.Chunk(parts, max(length, 1)) {
			rows = append(rows, "{"+strings.Join(row, ", ")+"}")
		}
		parts = rows
	}
	return " = " + strings.Join(parts, ", ")
}

func withoutLocations(f *Function) *Function {
	bare := *f
	bare.Body = slices.Clone(f.Body)
	for i, statement := range bare.Body {
		if in, ok := statement.(*Instruction); ok && in.Loc != (Location{}) {
			moved := *in
			moved.Loc = Location{}
			bare.Body[i] = &moved
		}
	}
	return &bare
}
