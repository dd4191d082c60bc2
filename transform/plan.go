// Package transform is the engine: it says which configs are legal for a kernel,
// and writes the variant for one.
//
// A config maps each (block, thread, copy) of the variant onto one (block,
// thread) of the original, so that every original thread runs exactly once, for
// any grid. What cannot be shown safe is refused. passes.go lists the passes.
package transform

import (
	"fmt"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/kernels"
)

// EngineVersion changes whenever the engine may write another variant for the
// same kernel and config.
const EngineVersion = 3

// Plan is a kernel analysed for one block shape. It is safe for concurrent use.
type Plan analysis.Kernel

// Analyse prepares a kernel for the block and shared memory of a launch. The
// plan serves any grid. A kernel that cannot be transformed is no error: its
// plan has refusals and no candidates.
func Analyse(k *kernels.Kernel, launch kernels.Launch) (_ *Plan, err error) {
	defer contain(&err)
	if err := k.CheckLaunch(launch); err != nil {
		return nil, err
	}
	shape := analysis.Shape{Block: launch.Block, SharedBytes: launch.SharedBytes, Cooperative: launch.Cooperative, IndependentLaunches: launch.IndependentLaunches}
	return analyse((*ptx.Kernel)(k), shape, nil), nil
}

// contain turns a panic into an error. PTX that parses may still be nonsense that
// ptxas would reject, and one such kernel must not end a build or a long run.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the engine failed on this kernel (%v); if ptxas accepts the file, please report it", cause)
	}
}

func (p *Plan) kernel() *analysis.Kernel { return (*analysis.Kernel)(p) }

func (p *Plan) block() kernels.Dim3 { return p.kernel().Shape().Block }
