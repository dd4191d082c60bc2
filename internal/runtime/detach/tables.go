package detach

import (
	"regexp"
	"slices"
	"sync"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// tableNames matches what compilers call their strings, the tables of their maths library, and the initial values of
// local arrays. No program can name these, so the host does not write them.
var tableNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((_\$_|\$)str\b|(_\$_|\$)str_|__cudart_|__const_\$_|__unnamed_\d+$)`)
})

// isTable reports whether a variable is a compiler's own, and holds no address.
func isTable(v *ptx.Variable) bool {
	return v.Linkage == "" && tableNames().MatchString(v.Name) && v.Init.Symbols() == nil
}

// toBorrow returns the global and constant variables of which a variant cannot have a copy. A copy serves for a table
// that the whole module only reads. Constant memory moves as a whole or not at all, as one load may serve any of it.
func toBorrow(r reach) []*ptx.Variable {
	copied := slices.DeleteFunc(slices.Clone(r.variables), func(v *ptx.Variable) bool { return !isTable(v) })
	drop := func(such func(*ptx.Variable) bool) { copied = slices.DeleteFunc(copied, such) }
	for _, other := range r.module.Variables {
		for _, name := range other.Init.Symbols() {
			drop(func(v *ptx.Variable) bool { return v.Name == name })
		}
	}
	for _, f := range r.module.Functions {
		if len(copied) == 0 {
			break
		}
		named := scopeOf(r.module, f).named()
		if isNamed := func(v *ptx.Variable) bool { return slices.Contains(named, v) }; slices.ContainsFunc(copied, isNamed) {
			drop(func(v *ptx.Variable) bool { return isNamed(v) && !onlyReads(r.module, f, v) })
		}
	}
	if slices.ContainsFunc(r.variables, func(v *ptx.Variable) bool { return isConstant(v) && !slices.Contains(copied, v) }) {
		drop(isConstant)
	}
	return slices.DeleteFunc(slices.Clone(r.variables), func(v *ptx.Variable) bool { return v.Space == ptx.Shared || slices.Contains(copied, v) })
}

// onlyReads reports whether a function does nothing with a variable's address but load from it, or have the driver print it.
func onlyReads(module *ptx.Module, f *ptx.Function, v *ptx.Variable) bool {
	r, printed := reach{module: module, functions: []*ptx.Function{f}}, map[string]bool{}
	for in := range f.Instructions() {
		if in.Op == ptx.Call {
			_, arguments := in.Passed()
			for _, argument := range arguments {
				only, seen := printed[argument.Name]
				printed[argument.Name] = (only || !seen) && (in.Callee().Name == printFunction || in.Callee().Name == assertFunction)
			}
		}
	}
	flow, returned := follow(r, v), origins(0)
	for _, result := range f.Returns {
		flow.pass(f, result, func(place *origins) { returned |= *place })
	}
	for s, in := range r.instructions() {
		if flow.leaks(s, in, watched) && (in.Op != ptx.St || in.Space() != ptx.Param || flow.cell(s, in.Address()) == nil || !printed[in.Address().Elems[0].Name]) {
			return false
		}
	}
	return returned&watched == 0
}
