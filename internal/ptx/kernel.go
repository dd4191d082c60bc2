package ptx

import (
	"maps"
	"slices"
	"strings"
)

// Kernel is one entry of a module. Its fields are unexported so that a public
// package can define a type from it and reveal nothing.
type Kernel struct {
	module *Module
	entry  *Function
}

// NewKernel pairs a module with one of its entries.
func NewKernel(module *Module, entry *Function) *Kernel { return &Kernel{module, entry} }

// Module returns the module that holds the kernel.
func (k *Kernel) Module() *Module { return k.module }

// Entry returns the kernel's function.
func (k *Kernel) Entry() *Function { return k.entry }

// Source returns the text that the module was parsed from.
func (m *Module) Source() string { return m.source }

// Text returns the source of one of the module's functions.
func (m *Module) Text(f *Function) string { return m.source[f.start:f.end] }

// Replacing returns a module in which other functions stand for those of their names. Its source is the old one.
func (m *Module) Replacing(functions []*Function) *Module {
	other := *m
	other.functions = maps.Clone(m.functions)
	for _, f := range functions {
		other.functions[f.Name] = f
	}
	return &other
}

// With returns the module's source, byte for byte, with each added text right
// after the function next to which it belongs.
func (m *Module) With(added map[*Function]string) string {
	var parts []string
	copied := 0
	for _, f := range slices.SortedFunc(maps.Keys(added), func(a, b *Function) int { return a.end - b.end }) {
		parts, copied = append(parts, m.source[copied:f.end], "\n\n", added[f]), f.end
	}
	return strings.Join(append(parts, m.source[copied:]), "")
}
