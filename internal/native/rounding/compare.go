package rounding

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/internal/native/sass"
)

// otherCodeError says that the code which runs is not known to compute what an assembler's does. It is an ErrUnclear.
type otherCodeError string

func (e otherCodeError) Error() string { return string(e) }
func (otherCodeError) Unwrap() error   { return ErrUnclear }

// freedom is what a kernel, with all that it reaches, leaves to its assembler.
type freedom struct {
	functions []*function
	// fusing is set if it has open sums, and approximating if it has instructions whose bits PTX does not define.
	fusing, approximating bool
}

func freedomOf(k *ptx.Kernel) freedom {
	var free freedom
	free.functions, _ = newSurvey(k.Module()).reach(k.Entry())
	for _, f := range free.functions {
		free.fusing = free.fusing || len(f.open) > 0
		for in := range f.Instructions() {
			free.approximating = free.approximating || in.HasAny(mod.Approx, mod.Full)
		}
	}
	return free
}

// Unseen returns why a kernel may round differently when the driver's code for it cannot be had, or nil if all assemblers give the same bits.
func Unseen(k *ptx.Kernel, cause error) error {
	if free := freedomOf(k); !free.fusing && !free.approximating {
		return nil
	}
	return otherCodeError(fmt.Sprintf("what the driver makes of its PTX cannot be seen: %v", cause))
}

// Reproduces returns nil if a cubin that was made of a kernel gives the bits of the one that runs, and otherwise why it may not.
//
// Code from the same assembler has the same instructions. Another release orders them and allots registers in its own way, so it must
// have as many float instructions of each form. A sum that is fused in only one, or with its other product, changes those counts.
func Reproduces(k *ptx.Kernel, made, running []byte) error {
	free := freedomOf(k)
	if !free.fusing && !free.approximating {
		return nil
	}
	ours, err := free.codeIn(made)
	if err != nil {
		return otherCodeError(fmt.Sprintf("the cubin that was made of it cannot be read: %v", err))
	}
	theirs, err := free.codeIn(running)
	const lacking = "no assembler here makes the machine code that the program runs, and "
	switch {
	case err != nil:
		return otherCodeError(fmt.Sprintf("the cubin that the program runs cannot be read: %v", err))
	case ours.arch != theirs.arch:
		return otherCodeError(fmt.Sprintf("the program runs code for sm_%d, and not for sm_%d", theirs.arch, ours.arch))
	case free.approximating && theirs.linked:
		// A variant is assembled with its callees. ptxas then carries constants across calls, and computes with them exactly.
		return otherCodeError("it has approximate instructions, and was linked with the functions that it calls")
	case bytes.Equal(ours.text, theirs.text):
		return nil
	case ours.arch < sass.FirstWide:
		return otherCodeError(lacking + "code for a GPU before sm_70 cannot be compared")
	case slices.EqualFunc(instructionsOf(ours.text), instructionsOf(theirs.text), sameButForTiming):
		return nil
	case !maps.Equal(arithmeticOf(ours.text), arithmeticOf(theirs.text)):
		return otherCodeError(lacking + "the float arithmetic of that code differs")
	}
	for _, f := range free.functions {
		if at := slices.IndexFunc(f.open, (*sum).symmetric); at >= 0 {
			return otherCodeError(fmt.Sprintf(lacking+"that code does not show which product it fuses on line %d", f.open[at].Line))
		}
	}
	return nil
}

// kernelCode is the machine code of a kernel and all that it reaches.
type kernelCode struct {
	text []byte
	arch int
	// linked is set if callees were assembled apart. Otherwise they are inside their entry's section.
	linked bool
}

func (free freedom) codeIn(image []byte) (kernelCode, error) {
	cubin, err := sass.Open(image)
	if err != nil {
		return kernelCode{}, err
	}
	code := kernelCode{arch: sass.Architecture(cubin, image)}
	for _, f := range free.functions {
		section := cubin.Section(".text." + f.Name)
		if section == nil && f.IsEntry {
			return kernelCode{}, fmt.Errorf("it has no code for %s", f.Name)
		} else if section == nil {
			continue
		}
		text, err := section.Data()
		if err != nil {
			return kernelCode{}, err
		}
		code.text, code.linked = append(code.text, text...), code.linked || !f.IsEntry
	}
	return code, nil
}

// symmetric reports whether a sum may have the same forms in machine code, whichever of two products is fused.
func (s *sum) symmetric() bool {
	first, second := s.products[1], s.products[2]
	if first.Instruction == nil || second.Instruction == nil || first.Instruction == second.Instruction {
		return false
	}
	if s.Type() != ptx.F32 && s.Type() != ptx.F64 {
		return true // the forms of halves have no signs
	}
	sameSign := first.negative() == (second.negative() != (s.Op == ptx.Sub))
	return sameSign && first.literal() == second.literal()
}

// negative reports whether a product has an odd number of negations, those of its factors included.
func (p product) negative() bool { return p.negated != p.factorNegated }

// literal returns the magnitude of the literal that a product of floats multiplies by, or 0.
func (p product) literal() float64 {
	if p.Op != ptx.Mul || p.Type() != ptx.F32 {
		return 0
	}
	return math.Abs(cmp.Or(floatLiteral(p.Args[2]), floatLiteral(p.Args[1])))
}
