package analysis

import (
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// Calls holds the functions that a kernel may reach.
type Calls struct {
	module  *ptx.Module
	reached []*ptx.Function
	callers map[*ptx.Function][]*ptx.Function
	// indirect is a call through a pointer, or nil, and targets what it may reach.
	indirect *ptx.Instruction
	targets  []*ptx.Function
	// involved marks the functions that must be inlined.
	involved map[*ptx.Function]bool
	// watchful is set if a call through a pointer may reach an atomic.
	watchful bool
	refusals Refusals
}

func findCalls(source *ptx.Kernel) *Calls {
	c := &Calls{
		module: source.Module(), reached: []*ptx.Function{source.Entry()},
		callers: map[*ptx.Function][]*ptx.Function{}, involved: map[*ptx.Function]bool{},
	}
	for i := 0; i < len(c.reached); i++ {
		c.visit(c.reached[i])
	}
	// If the kernel names no shared variable, only a callee's accesses show that it uses shared memory at all, so such
	// a callee must be inlined.
	hidden := !c.hasSharedVariable()
	for _, f := range c.reached[1:] {
		if involvesOtherThreads(c.module, f) || hidden && f.Find(accessesShared) != nil {
			c.involve(f)
		}
	}
	for _, target := range c.targets {
		switch {
		case !c.involved[target]:
		case onlyUsesAtomics(c.module, target):
			c.watchful = true
		default:
			c.refusals.Add(Refuse(c.module, c.indirect, "this call may reach %s, which %s, and cannot be inlined through a pointer", target.Name, Involvement))
		}
	}
	return c
}

// visit screens a function, and adds those that it may call.
func (c *Calls) visit(f *ptx.Function) {
	c.refusals.Add(screenFunction(c.module, f))
	c.refusals.Add(screenNames(c.module, c.reached[0], f))
	for in := range f.Instructions() {
		if in.Op != ptx.Call {
			continue
		}
		if !in.Callee().IsReg() {
			c.reach(f, in, in.Callee().Name)
			continue
		}
		if c.indirect == nil {
			c.indirect, c.targets = in, addressTaken(c.module)
		}
		if len(c.targets) == 0 {
			c.refusals.Add(Refuse(c.module, in, "this module takes no function's address, so this pointer leads to another module, whose code may read ids or synchronise"))
		}
		for _, target := range c.targets {
			c.reach(f, in, target.Name)
		}
	}
}

// reach adds a callee, or refuses a call to a function whose code is not at hand.
func (c *Calls) reach(caller *ptx.Function, call *ptx.Instruction, name string) {
	switch callee := c.module.Function(name); {
	case callee != nil && callee.Defined && !callee.IsEntry:
		if c.callers[callee] == nil {
			c.reached = append(c.reached, callee)
		}
		c.callers[callee] = append(c.callers[callee], caller)
	case slices.Contains(launchExterns, name):
	case strings.HasPrefix(name, deviceRuntime):
		c.refusals.Add(Refuse(c.module, call, "cuda%s is not handled: it may depend on when a child grid runs", strings.TrimPrefix(name, deviceRuntime)))
	case !slices.Contains(harmlessExterns, name):
		c.refusals.Add(Refuse(c.module, call, "%s is defined in another module, so it may read ids or synchronise", name))
	}
}

// involve marks a function, and all that lead to it, as ones that must be inlined.
func (c *Calls) involve(f *ptx.Function) {
	if !c.involved[f] {
		c.involved[f] = true
		for _, caller := range c.callers[f] {
			c.involve(caller)
		}
	}
}

// Module returns the module that holds the kernel.
func (c *Calls) Module() *ptx.Module { return c.module }

// Entry returns the kernel's own function.
func (c *Calls) Entry() *ptx.Function { return c.reached[0] }

// Callees returns the functions that the kernel may reach, without itself.
func (c *Calls) Callees() []*ptx.Function { return c.reached[1:] }

// MustInline reports whether a function, called as it is, would see the variant's thread where it means the original's.
func (c *Calls) MustInline(f *ptx.Function) bool { return c.involved[f] }

// Find returns an instruction that matches, in any function that the kernel may reach, or nil.
func (c *Calls) Find(matches func(*ptx.Instruction) bool) *ptx.Instruction {
	for _, f := range c.reached {
		if in := f.Find(matches); in != nil {
			return in
		}
	}
	return nil
}

// hasSharedVariable reports whether the kernel may come to name a shared variable or a __local argument.
func (c *Calls) hasSharedVariable() bool {
	return slices.ContainsFunc(c.reached, declaresShared) || slices.ContainsFunc(c.reached[0].Params, (*ptx.Variable).PointsToShared) ||
		c.Find(func(in *ptx.Instruction) bool { return namesShared(c.module, in) }) != nil
}

// recurses reports whether a function can call itself.
func (c *Calls) recurses() bool {
	const open, closed = 1, 2
	state := map[*ptx.Function]int{}
	var cyclic func(f *ptx.Function) bool
	cyclic = func(f *ptx.Function) bool {
		if state[f] != 0 {
			return state[f] == open
		}
		state[f] = open
		found := slices.ContainsFunc(c.callers[f], cyclic)
		state[f] = closed
		return found
	}
	return slices.ContainsFunc(c.reached, cyclic)
}

// addressTaken returns the device functions that a pointer may name.
func addressTaken(m *ptx.Module) []*ptx.Function {
	named := map[*ptx.Function]bool{}
	variables := slices.Clone(m.Variables)
	for _, f := range m.Functions {
		variables = append(variables, f.Variables...)
		for in := range f.Instructions() {
			if in.Op != ptx.Call {
				in.Inputs(func(o *ptx.Operand) { named[m.Function(o.Name)] = true })
			}
		}
	}
	for _, v := range variables {
		for _, name := range v.Init.Symbols() {
			named[m.Function(name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *ptx.Function) bool { return f.IsEntry || !named[f] })
}
