package ptx

import (
	"slices"
	"strings"
)

// Variable is a parameter or a named piece of memory.
type Variable struct {
	Name    string
	Line    int
	Linkage Linkage
	Space   Space
	Type    Type
	// Align is the declared alignment in bytes, or 0.
	Align int
	// Vector is the element count of a .v2 or .v4 type, or 0.
	Vector int
	// Dims are the array sizes; 0 stands for "[]".
	Dims []int
	// Pointer is the .ptr attribute of a kernel parameter, or nil.
	Pointer *Pointer
	// Handle is the type after .ptr, such as texref, if the parameter stands for an image or a sampler.
	Handle Type
	// Indexed is set if an operand such as "array[r]" indexes the variable by a register.
	Indexed bool
	Init    Initialiser
	// Reg holds a parameter that is declared in the register space. The elements of a vector follow each other from there.
	Reg Reg
}

// Pointer says what a kernel parameter points to.
type Pointer struct {
	Space Space
	Align int
}

// LocalSuffix ends the name of a parameter that holds an address in shared memory. It stands in for
// ".ptr .shared", with which the CUDA driver does not load a module.
const LocalSuffix = "$local"

// PointsToShared reports whether a kernel parameter is a __local argument of OpenCL.
func (v *Variable) PointsToShared() bool {
	return v.Pointer != nil && v.Pointer.Space == Shared || strings.HasSuffix(v.Name, LocalSuffix)
}

// Size is the variable's size in bytes; 0 for an array of unknown length.
func (v *Variable) Size() int {
	size := v.Type.Bytes() * max(v.Vector, 1)
	for _, d := range v.Dims {
		size *= d
	}
	return size
}

// Alignment is the declared alignment, or else the natural one.
func (v *Variable) Alignment() int {
	if v.Align > 0 {
		return v.Align
	}
	return max(v.Type.Bytes()*max(v.Vector, 1), 1)
}

// Pitch returns the distance between two copies of the variable that lie side by side.
func (v *Variable) Pitch() int { return (v.Size() + v.Alignment() - 1) / v.Alignment() * v.Alignment() }

// IsDynamicShared reports whether v names the launch's dynamic shared memory.
func (v *Variable) IsDynamicShared() bool { return v.Space == Shared && v.Size() == 0 }

// VariableNamed returns the one of some variables that has that name, or nil.
func VariableNamed(variables []*Variable, name string) *Variable {
	if i := slices.IndexFunc(variables, func(v *Variable) bool { return v.Name == name }); i >= 0 {
		return variables[i]
	}
	return nil
}

// Offsets lays out a kernel's parameters, and returns the place of each and their whole size.
func Offsets(params []*Variable) (offsets []int, size int) {
	for _, v := range params {
		at := (size + v.Alignment() - 1) / v.Alignment() * v.Alignment()
		offsets, size = append(offsets, at), at+v.Size()
	}
	return offsets, size
}
