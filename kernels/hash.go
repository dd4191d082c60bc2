package kernels

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Hash identifies the kernel's code: its target, its instructions, and the
// functions and variables that it reaches. Comments, layout, line information,
// the names of kernel, registers, labels and variables, and the rest of the
// module make no difference.
func (k *Kernel) Hash() string { return digest(k.walk().sum) }

// Reaches lists the module's functions and variables that the kernel can come to use, its entry among them.
func (k *Kernel) Reaches() []string { return k.walk().reached }

// walk hashes all that the kernel reaches.
func (k *Kernel) walk() *codeHasher { return k.walkThrough(func(*ptx.Function) bool { return true }) }

// walkThrough goes into only the functions that enters accepts.
func (k *Kernel) walkThrough(enters func(*ptx.Function) bool) *codeHasher {
	h := &codeHasher{sum: sha256.New(), module: k.module(), numbers: map[scopedName]int{}}
	h.write("kernel 1", h.module.Target.Name, h.module.Target.Options, h.module.AddressSize)
	h.symbol(scope{}, k.Entry())
	for i := 0; i < len(h.reached); i++ {
		if f := h.module.Function(h.reached[i]); f == nil {
			h.variable(scope{}, h.module.Variable(h.reached[i]))
		} else if enters(f) {
			h.function(f)
		}
	}
	return h
}

// digest returns the first 128 bits of a hash, in hexadecimal.
func digest(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)[:16]) }

// codeHasher writes code in a canonical form, with every name replaced by the
// order in which it first appears.
type codeHasher struct {
	sum     hash.Hash
	module  *ptx.Module
	numbers map[scopedName]int
	// reached lists the module's functions and variables that have been referred to.
	reached []string
}

// scope is a function with the names that it declares; the zero scope is the module.
type scope struct {
	function *ptx.Function
	declares map[string]bool
}

type scopedName struct {
	function *ptx.Function
	name     string
	register ptx.Reg
}

func (h *codeHasher) write(values ...any) {
	_, _ = fmt.Fprintln(h.sum, values...) // a hash never fails
}

// number writes a name's number, and reports whether the name is new.
func (h *codeHasher) number(name scopedName) bool {
	n, seen := h.numbers[name]
	if !seen {
		n = len(h.numbers)
		h.numbers[name] = n
	}
	h.write(n)
	return !seen
}

func (h *codeHasher) symbol(s scope, name string) {
	switch {
	case s.declares[name]:
		h.number(scopedName{function: s.function, name: name})
	case h.module.Function(name) == nil && h.module.Variable(name) == nil:
		h.write(name)
	case h.number(scopedName{name: name}):
		h.reached = append(h.reached, name)
	}
}

func (h *codeHasher) register(s scope, r ptx.Reg) {
	if h.number(scopedName{function: s.function, register: r}) {
		h.write(s.function.Registers[r].Type)
	}
}

func (h *codeHasher) variable(s scope, v *ptx.Variable) {
	h.symbol(s, v.Name)
	h.write(v.Space, v.Type, v.Align, v.Vector, v.Dims, v.Pointer)
	if v.Space == ptx.RegSpace && s.function != nil {
		h.register(s, v.Reg)
	}
	for _, initial := range v.Init.All() {
		h.write(initial.Bits, initial.Generic, initial.Mask)
		h.symbol(s, initial.Symbol)
	}
}

func (h *codeHasher) function(f *ptx.Function) {
	s := scope{f, map[string]bool{}}
	groups := [][]*ptx.Variable{f.Params, f.Returns, f.Variables}
	for _, group := range groups {
		for _, v := range group {
			s.declares[v.Name] = true
		}
	}
	for _, statement := range f.Body {
		switch st := statement.(type) {
		case *ptx.Label:
			s.declares[st.Name] = true
		case *ptx.Directive:
			s.declares[st.Label] = true
		}
	}
	delete(s.declares, "")

	h.write("function", f.IsEntry, len(f.Params), len(f.Returns))
	if !f.Defined {
		h.write(f.Name)
	}
	for _, a := range f.Attributes {
		h.write(a.Name, a.Values)
	}
	for _, group := range groups {
		for _, v := range group {
			h.variable(s, v)
		}
	}
	for _, statement := range f.Body {
		h.statement(s, statement)
	}
}

func (h *codeHasher) statement(s scope, statement ptx.Statement) {
	switch st := statement.(type) {
	case *ptx.Label:
		h.write("label")
		h.symbol(s, st.Name)
	case *ptx.Directive:
		h.write(st.Name)
		h.symbol(s, st.Label)
		for _, target := range st.Targets {
			h.symbol(s, target)
		}
		if len(st.Targets) == 0 {
			h.write(st.Text)
		}
	case *ptx.Instruction:
		h.write(st.Op, st.Mods, len(st.Args))
		h.operand(s, st.Guard)
		for _, arg := range st.Args {
			h.operand(s, arg)
		}
	}
}

func (h *codeHasher) operand(s scope, o ptx.Operand) {
	h.write(o.Kind, o.Negated, o.Value, len(o.Elems))
	if o.Kind == ptx.SymbolOperand {
		h.symbol(s, o.Name)
	} else {
		h.write(o.Name)
	}
	if o.IsReg() {
		h.register(s, o.Reg)
	}
	for _, elem := range o.Elems {
		h.operand(s, elem)
	}
}
