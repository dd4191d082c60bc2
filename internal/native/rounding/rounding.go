// Package rounding makes a kernel round its floats in one way, however it is transformed.
//
// ptxas is free to fuse a float multiply and add that have no rounding mode, and in a variant it may choose otherwise
// than in the original. Pinning writes the original's choices into the PTX. They are read from its machine code, by a
// line table that tells which PTX instruction each machine instruction came from.
package rounding

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// The reasons why a kernel's rounding is not pinned.
var (
	ErrNoAssembler = errors.New("ptxas is needed to see which multiplies and adds it fuses")
	ErrUnclear     = errors.New("it is not clear which multiplies and adds ptxas fuses")
)

// Pinned is a kernel to write variants of. Its module's source is the original's.
type Pinned struct {
	Kernel *ptx.Kernel
	// Err, if not nil, wraps one of the reasons. Kernel is then the original, and its variants may round differently.
	Err error
}

// Pin pins some kernels of one module, each with the functions that it calls and the kernels that it launches, to
// what all the assemblers make of them. It runs none for a kernel that leaves them no choice.
func Pin(ctx context.Context, assemblers []toolchain.Assembler, kernels ...*ptx.Kernel) ([]Pinned, error) {
	if len(kernels) == 0 {
		return nil, nil
	}
	s := newSurvey(kernels[0].Module())
	reached := make([][]*function, len(kernels))
	for i, k := range kernels {
		_, reached[i] = s.reach(k.Entry())
	}
	if err := s.decide(ctx, assemblers); err != nil {
		return nil, err
	}
	all := make([]Pinned, len(kernels))
	for i, k := range kernels {
		all[i] = pinned(k, reached[i])
	}
	return all, nil
}

// LeavesChoice reports whether Pin must run an assembler for a kernel.
func LeavesChoice(k *ptx.Kernel) bool {
	return freedomOf(k).fusing
}

func pinned(k *ptx.Kernel, reached []*function) Pinned {
	var rewritten []*ptx.Function
	for _, f := range reached {
		if f.failure != nil {
			return Pinned{k, f.failure}
		}
		rewritten = append(rewritten, f.rewrite(f.choices, nil))
	}
	if len(rewritten) == 0 {
		return Pinned{Kernel: k}
	}
	module := k.Module().Replacing(rewritten)
	return Pinned{Kernel: ptx.NewKernel(module, module.Function(k.Entry().Name))}
}

// decide sets the choices of every function that has open sums, or else its failure.
func (s *survey) decide(ctx context.Context, assemblers []toolchain.Assembler) error {
	open := slices.DeleteFunc(slices.Clone(s.functions), func(f *function) bool { return len(f.open) == 0 })
	if len(open) == 0 {
		return nil
	}
	if len(assemblers) == 0 {
		for _, f := range open {
			f.failure = ErrNoAssembler
		}
	}
	for i, ptxas := range assemblers {
		found, err := s.read(ctx, ptxas, open)
		if err != nil {
			return err
		}
		for _, f := range open {
			switch answer := found[f]; {
			case f.failure != nil:
			case answer.doubt != nil:
				f.failure = fmt.Errorf("%w, on line %d", ErrUnclear, answer.doubt.Line)
			case i > 0 && !slices.Equal(answer.choices, f.choices):
				f.failure = fmt.Errorf("%w: it chooses differently for the build's GPUs", ErrUnclear)
			default:
				f.choices = answer.choices
			}
		}
	}
	return nil
}
