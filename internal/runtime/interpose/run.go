// Package interpose runs a CUDA or OpenCL program with variants of its kernels.
//
// Three processes take part. Run starts the program and ends as it does. A library, whose C is in the folder c, is
// preloaded into the program, and tells a helper of each site: the launches of one kernel in one class on one GPU.
//
//	helper.go, server.go, peer.go    the helper, its socket, and each process that connects (wire.go has the messages)
//	subject.go, cuda.go, opencl.go   a site's kernel and launch, and its variants, by package choice
//	site.go, racing.go, decide.go    its orders, by package race or else by one decision
//	workshop.go, store.go            the jobs that build variants, and what is kept for later runs
//	ledger.go, summary.go            what is said at the end
package interpose

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/fault"
)

// Options are the settings of Run and of its helper.
type Options struct {
	// GPU is a name such as "h100" or "sm_86". The default is the device of each launch.
	GPU string
	choice.Policy
	// ModelName is how the user named the model, which tells the kinds of one file apart.
	ModelName string
	// NoMeasure runs the model's choice. Check runs each variant beside its original once. Profile asks for the outcome's.
	NoMeasure, Check, Profile bool
	// NoEarly keeps the trials from starting a kernel while the one before it drains.
	NoEarly bool
	// Warn is told of whatever went wrong, once each.
	Warn func(string)
}

func (o Options) overrules() bool { return len(o.Record) > 0 || len(o.Tuned) > 0 }

// Run runs a program to its end, and returns what program.Run would. helper must call Help, with the same options.
// If the interposer cannot be set up, Run warns and runs the program without. The context only limits that set-up.
// The outcome is nil if the helper gave none.
func Run(ctx context.Context, program, helper *exec.Cmd, options Options) (*Outcome, error) {
	if errors.Is(program.Err, exec.ErrDot) {
		program.Err = nil // the user's PATH names the current folder, and a shell would obey it
	}
	if program.Err != nil {
		return nil, fault.Input(program.Err)
	}
	settle(program, "COARSEN_LOG", false, options.Warn)
	settle(program, "COARSEN_GRAPHS", false, options.Warn)
	if settle(program, "COARSEN_DISABLE", true, options.Warn) {
		return &Outcome{Summary: summarise(nil)}, supervise(program)
	}
	h, err := attach(ctx, program, helper, options)
	if ctx.Err() != nil {
		if err == nil {
			h.conclude(false)
		}
		return nil, ctx.Err()
	}
	if err != nil {
		options.Warn(fmt.Sprintf("the program runs unchanged: %v", err))
		return nil, supervise(program)
	}
	err = supervise(program)
	return h.conclude(program.ProcessState != nil && program.ProcessState.Exited()), err
}
