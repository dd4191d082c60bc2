package transform

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/measure/emulate"
	"github.com/coarsen/coarsen/internal/measure/equivalence"
	"github.com/coarsen/coarsen/transform/internal/algebra"
)

var (
	errMalformed = errors.New("the function is malformed")
	errMismatch  = errors.New("other results than the original's")
)

// sabotage is a bug that a pass might have.
type sabotage struct {
	name                  string
	example, size, config string
	// damage runs after each run of the pass.
	pass   string
	damage func(*unit)
	// caught is how the checks must fail.
	caught error
}

var sabotages = []sabotage{
	{"a barrier is dropped", "sabotage", "aligned", "t2", "lower", drop(ptx.Bar), errMismatch},
	{"the tail guard is dropped", "sabotage", "aligned", "b2", "lower", dropTailGuard, emulate.OutOfBounds},
	{"finished copies are not masked", "passes/lower", "", "b2", "lower", dropGuards, emulate.OutOfBounds},
	{"shared memory is not cloned", "sabotage", "aligned", "b2", "lower", keepVariables, emulate.OutOfBounds},
	{"a copy loads at the wrong offset", "passes/simplify", "", "t2-s32", "simplify", halveLoadOffsets, errMismatch},
	{"a predicated store loses its guard", "passes/predicate", "", "t2", "predicate", dropGuards, errMismatch},
	{"merged pointers lose their distance", "passes/inductions", "", "t2", "inductions", dropLoadOffsets, errMismatch},
	{"a load is reused across a store", "passes/reuse", "", "t2", "reuse", reuseAcrossStores, errMismatch},
	{"a vector is stored backwards", "passes/vectorise", "", "t4", "vectorise", reverseVectors, errMismatch},
	{"alignment is assumed but not tested", "sabotage", "shifted", "t4", "divide", forgetAssumptions, emulate.Misaligned},
	{"overlap is not tested for", "passes/spare_memory", "", "t1", "spare_memory", passEveryTest, errMismatch},
	{"a loop is taken to run once", "passes/assume_dense", "longer", "t4", "divide", forgetDensity, errMismatch},
	{"a stride is taken to be an element's size", "passes/assume_dense", "strided", "t4", "divide", forgetDensity, errMismatch},
	{"a reciprocal is too small", "passes/divide", "", "p2", "divide", shrinkReciprocals, errMismatch},
	{"a loop never ends", "passes/unroll", "", "t2", "unroll", loopForEver, emulate.StepLimit},
	{"copies share a register", "passes/vectorise", "", "t4", "lower", shareLoadResults, errMalformed},
	{"a load goes but its uses stay", "passes/reuse", "", "t2", "reuse", drop(ptx.Ld), errMalformed},
	{"a phi loses an edge", "passes/inductions", "", "t2", "inductions", dropBackEdges, errMalformed},
	{"the block's size is wrong", "passes/specialise", "", "b2", "specialise", shrinkConstants, errMismatch},
	{"a saved carry is not restored", "passes/split_carries", "", "b2", "split_carries", shrinkAddends, errMismatch},
	{"a version's test is turned round", "sabotage", "shifted", "t4", "join_versions", swapFirstBranch, emulate.Misaligned},
	{"an edge changes and nothing tidies up", "passes/remove_phis", "", "p2", "remove_phis", skipFirstBranch, errMalformed},
	{"the moves of a phi are lost", "passes/remove_phis", "", "p2", "remove_phis", drop(ptx.Mov), errMalformed},
}

// verdict makes the checks that the other tests make, with damage done after a pass.
func (s subject) verdict(t *testing.T, c Config, pass string, damage func(*unit)) error {
	t.Helper()
	var malformed error
	variant, err := s.plan.apply(c, "", func(name string, u *unit, _ bool) {
		if name == pass {
			damage(u)
		}
		if malformed = u.check(); malformed != nil {
			panic(malformed) // which ends apply, since later passes might never end on such a function
		}
	})
	if malformed != nil {
		return fmt.Errorf("%w: %w", errMalformed, malformed)
	}
	if err != nil {
		return err
	}
	result, err := s.compare(t, s.reference(t), variant)
	if err == nil && result.Verdict != equivalence.Exact {
		return fmt.Errorf("%w: %v", errMismatch, result)
	}
	return err
}

func TestSabotageIsCaught(t *testing.T) {
	for _, bug := range sabotages {
		t.Run(bug.name, func(t *testing.T) {
			s, c := readExample(t, bug.example).subject(t, bug.size), config(t, bug.config)
			if err := s.verdict(t, c, bug.pass, func(*unit) {}); err != nil {
				t.Fatalf("without the bug: %v", err)
			}
			err := s.verdict(t, c, bug.pass, bug.damage)
			if !errors.Is(err, bug.caught) {
				t.Fatalf("got %v, want %v", err, bug.caught)
			}
			t.Log(err)
		})
	}
}

// globalAccesses returns the loads or the stores of global memory.
func globalAccesses(f *ir.Func, op ptx.Opcode) []*ptx.Instruction {
	return slices.DeleteFunc(instructions(f, op), func(in *ptx.Instruction) bool { return in.Space() != ptx.Global })
}

func drop(op ptx.Opcode) func(*unit) {
	return func(u *unit) {
		for _, b := range u.f.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, func(in *ptx.Instruction) bool { return in.Op == op })
		}
	}
}

// dropTailGuard takes every block to lie wholly in the original grid.
func dropTailGuard(u *unit) {
	skipFirstBranch(u)
	u.f.Tidy()
}

func skipFirstBranch(u *unit) { u.f.Blocks[0].Jump(u.f.Blocks[0].Succs[0]) }

func swapFirstBranch(u *unit) { slices.Reverse(u.f.Blocks[0].Succs) }

func shrinkConstants(u *unit) {
	for _, in := range instructions(u.f, ptx.Mov) {
		in.Args[1].Value /= 2
	}
}

// shrinkAddends turns each add.cc of -1, which sets the carry from a register, into one of 0.
func shrinkAddends(u *unit) {
	for _, in := range instructions(u.f, ptx.Add) {
		if in.Has(mod.CC) {
			in.Args[2].Value /= 2
		}
	}
}

func dropGuards(u *unit) {
	for _, in := range globalAccesses(u.f, ptx.St) {
		in.Guard = ptx.Operand{}
	}
}

func keepVariables(u *unit) { u.f.Variables = u.plan.kernel().Graph().Variables }

func halveLoadOffsets(u *unit) {
	for _, in := range globalAccesses(u.f, ptx.Ld) {
		in.Address().Value /= 2
	}
}

func dropLoadOffsets(u *unit) {
	for _, in := range globalAccesses(u.f, ptx.Ld) {
		in.Address().Value = 0
	}
}

// reuseAcrossStores runs the real pass while the stores seem to be to other memory.
func reuseAcrossStores(u *unit) {
	for _, in := range globalAccesses(u.f, ptx.St) {
		defer func(mods ir.Mods) { in.Mods = mods }(in.Mods)
		in.Mods = ir.Mods{mod.Local, mod.U32}
	}
	reuseLoads(u)
}

func reverseVectors(u *unit) {
	for _, in := range globalAccesses(u.f, ptx.St) {
		slices.Reverse(in.Args[1].Elems)
	}
}

func forgetAssumptions(u *unit) { u.algebra = algebra.New(u.f, algebra.Options{}) }

func forgetDensity(u *unit) { u.tier.assumesDense = false }

func passEveryTest(u *unit) {
	for _, in := range instructions(u.f, ptx.Setp) {
		if in.Has(mod.U64) {
			in.Mods, in.Args[2] = ir.Mods{mod.Eq, mod.U64}, in.Args[1]
		}
	}
}

func shrinkReciprocals(u *unit) {
	for _, in := range instructions(u.f, ptx.Mul) {
		if in.Has(mod.Hi) {
			in.Args[2].Value -= 2
		}
	}
}

func loopForEver(u *unit) {
	for _, in := range instructions(u.f, ptx.Setp) {
		in.Mods, in.Args[2] = ir.Mods{mod.Ge, mod.U32}, ptx.Int(0)
	}
}

func shareLoadResults(u *unit) {
	loads := globalAccesses(u.f, ptx.Ld)
	first, second := loads[0].Args[0].Reg, loads[1].Args[0].Reg
	loads[1].Args[0].Reg = first
	u.f.Replace(func(r ptx.Reg) ptx.Reg {
		if r == second {
			return first
		}
		return r
	})
}

func dropBackEdges(u *unit) {
	for _, b := range u.f.Blocks {
		for i := range b.Phis {
			b.Phis[i].Args = b.Phis[i].Args[:1]
		}
	}
}
