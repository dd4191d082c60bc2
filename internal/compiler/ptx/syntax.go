// Package ptx reads and writes PTX, NVIDIA's virtual instruction set.
//
// A Module keeps its source text, so whatever is not changed is written back
// byte for byte. Function bodies are typed: nested scopes are flattened,
// registers are numbered, and labels and variables have names that are unique
// in their function. Opcodes and directives that the package does not know are
// kept, and are a problem only for whoever must understand their function.
package ptx

import (
	"iter"
	"slices"
)

// Module is one PTX file.
type Module struct {
	File    string
	Version Version
	Target  Target
	// AddressSize is 64 unless the module says otherwise, as it is for ptxas.
	AddressSize int
	Variables   []*Variable
	// Functions holds each function once: the definition where there is one.
	Functions []*Function

	source    string
	functions map[string]*Function
	variables map[string]*Variable
}

// Version is a version of the PTX instruction set.
type Version struct{ Major, Minor int }

// Before reports whether v is older than major.minor.
func (v Version) Before(major, minor int) bool {
	return v.Major < major || v.Major == major && v.Minor < minor
}

// Target is the content of the .target directive.
type Target struct {
	// Name is the architecture as written, such as "sm_90a"; SM is its number.
	Name    string
	SM      int
	Options []string
}

// Function returns the function of that name, or the one that the name is an alias of, or nil.
func (m *Module) Function(name string) *Function { return m.functions[name] }

// Variable returns the module-scope variable of that name, or nil.
func (m *Module) Variable(name string) *Variable { return m.variables[name] }

// IsOpenCL reports whether the module was compiled from OpenCL C, by NVIDIA's driver or by clang.
func (m *Module) IsOpenCL() bool { return slices.Contains(m.Target.Options, "texmode_independent") }

// Entries returns the kernels that the module defines.
func (m *Module) Entries() []*Function {
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *Function) bool { return !f.IsEntry || !f.Defined })
}

// Function is a kernel or a device function.
type Function struct {
	Name    string
	Line    int
	Linkage Linkage
	IsEntry bool
	// Defined is false for a prototype.
	Defined bool
	Params  []*Variable
	Returns []*Variable
	// Attributes are the directives between the parameters and the body.
	Attributes []Attribute
	// Registers is indexed by Reg, and holds only registers that are used.
	Registers []Register
	// Variables are declared in the body: shared and local arrays, and the
	// parameters of calls.
	Variables []*Variable
	Body      []Statement
	// NarrowIndexLine, unless 0, is a line on which an array's index has under 32 bits.
	NarrowIndexLine int

	// start and end are the function's byte offsets in the module's source.
	start, end int
}

// Instructions yields the instructions of the body, in order.
func (f *Function) Instructions() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		for _, statement := range f.Body {
			if in, ok := statement.(*Instruction); ok && !yield(in) {
				return
			}
		}
	}
}

// Find returns the first instruction that matches, or nil.
func (f *Function) Find(matches func(*Instruction) bool) *Instruction {
	for in := range f.Instructions() {
		if matches(in) {
			return in
		}
	}
	return nil
}

// Attribute returns the values of the named attribute, such as "maxntid".
func (f *Function) Attribute(name string) ([]int, bool) {
	for _, a := range f.Attributes {
		if a.Name == name {
			return a.Values, true
		}
	}
	return nil, false
}

// Attribute is a directive such as ".maxntid 256, 1, 1". Name has no dot.
type Attribute struct {
	Name   string
	Values []int
	Line   int
}

// Linkage is "visible", "extern", "weak", "common" or empty.
type Linkage string

// The linkages.
const (
	Visible Linkage = "visible"
	Extern  Linkage = "extern"
	Weak    Linkage = "weak"
	Common  Linkage = "common"
)

// Reg numbers a register within its function.
type Reg int32

// Register describes one scalar register. A vector register is parsed as one
// Register per element.
type Register struct {
	Name string
	Type Type
}

// IsVariadic reports whether the last parameter is an array of no stated size, which a call may leave out.
func (f *Function) IsVariadic() bool {
	return len(f.Params) > 0 && f.Params[len(f.Params)-1].Size() == 0
}

// Statement is an *Instruction, a *Label or a *Directive.
type Statement interface{ statement() }

// Label marks a branch target.
type Label struct {
	Name string
	Line int
}

// Directive is a statement of a body that is neither a declaration nor a .loc.
type Directive struct {
	// Name has no dot: "pragma", "branchtargets", "callprototype", ...
	Name string
	// Label names a .branchtargets, .calltargets or .callprototype.
	Label string
	// Targets are the labels of a .branchtargets.
	Targets []string
	// Text is what follows the name, up to the semicolon.
	Text string
	Line int
}

// Location is a position in the source that the PTX was compiled from, from
// the last .loc. Its zero value means none.
type Location struct{ File, Line, Column int32 }

func (*Instruction) statement() {}
func (*Label) statement()       {}
func (*Directive) statement()   {}
