// Package choice decides what runs for a launch. Every front end asks it, and only gets PTX in and launches out.
//
// A decision takes these steps. Those that need no tool make a draft (draft.go), and ptxas runs only if that wants a variant.
//
//	rank.go       the model ranks the configs that the front end can launch (limits.go)
//	overrule.go   a launch record or a tuned result takes the place of the model's favourite
//	objection.go  no variant runs of a kernel that does nothing, may rely on lockstep, or might round differently
//	variant.go    the variant is written from the kernel with its rounding pinned
//	examine.go    it is assembled, and the model revises its forecast by the machine code
//	contest.go    the next best is tried, until one is left that clears the model's rule
//
// A build asks for all the launches of a module at once (question.go), and may bound the work (effort.go).
package choice

import (
	"context"
	"fmt"
	"os"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/choice/memo"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/internal/native/rounding"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Policy is what the user has said about choosing. It means the same in every front end.
type Policy struct {
	// Model is the embedded one if nil.
	Model *model.Model
	// The configs in Record overrule Tuned, and both overrule the model.
	Record launches.Record
	Tuned  tuned.Results
	// Inexact allows variants of a kernel whose rounding cannot be pinned.
	Inexact bool
}

func (p Policy) model() (*model.Model, error) {
	if p.Model == nil {
		return model.Default()
	}
	return p.Model, nil
}

// FrontEnd says how variants will be assembled and launched.
type FrontEnd struct {
	// Assemblers has one for each way in which the code will be assembled. It may be empty.
	Assemblers []toolchain.Assembler
	// OneModule is set if all variants go into the kernels' own module. Each then gets a name of its own.
	OneModule bool
	// Doubt, if not nil, says why the assemblers' code for the original may not give the bits of the code that runs.
	Doubt error
}

// For returns the front end that gives a kernel's variants to a GPU of some architecture, each as a module.
// The machine's ptxas, or else its driver's assembler, stands for whatever assembles them there.
func For(k *kernels.Kernel, arch int) FrontEnd {
	// Code that is too new for the GPU can only be meant for another.
	ptxas, err := toolchain.AssemblerFor(k.PTX(), max(arch, k.Target()))
	if err != nil {
		return FrontEnd{}
	}
	return FrontEnd{Assemblers: []toolchain.Assembler{ptxas}}
}

// Request is a launch to decide for.
type Request struct {
	Launch kernels.Launch
	GPU    target.Target
	// Scalars are the arguments that are known.
	Scalars kernels.Scalars
	// Line, if not nil, is the line of the launch record that this launch comes from. Otherwise the nearest counts.
	Line *launches.Seen
	// MostDimensions, if not 0, is how many dimensions a variant's block may extend in.
	MostDimensions int
	// AnyBlock asks for a variant that serves every block, which needs Chooser.TakesAnyBlock. The model still judges it at
	// Launch. Its geometry and its last arguments are for blocks of one thread, so the grid that they take counts threads.
	AnyBlock bool
	// Guessed is set if nobody has seen or named the launch. A variant must then promise more.
	Guessed bool
}

// served returns the launch that the variant is written for.
func (r Request) served() kernels.Launch {
	launch := r.Launch
	for d := 0; r.AnyBlock && d < 3; d++ {
		launch.Grid[d], launch.Block[d] = launch.Grid[d]*launch.Block[d], 1
	}
	return launch
}

// Chooser decides for the launches of one kernel, and does once what they share. It is safe for concurrent use.
type Chooser struct {
	kernel   *kernels.Kernel
	policy   Policy
	frontEnd FrontEnd
	// tuned holds the policy's results that are of this kernel.
	tuned tuned.Results

	plans    memo.Memo[planKey, *transform.Plan]
	findings memo.Memo[variantKey, *finding]
	pinned   memo.Memo[struct{}, rounding.Pinned]
	own      memo.Memo[struct{}, features.Machine]
}

// What a chooser keeps. A block shape has up to two plans: of the kernel as it was written, and as it is pinned.
const maxPlans, maxVariants = 16, 32

// New returns a kernel's chooser.
func New(k *kernels.Kernel, policy Policy, frontEnd FrontEnd) *Chooser {
	return &Chooser{kernel: k, policy: policy, frontEnd: frontEnd, tuned: policy.Tuned.Of(k)}
}

// Fingerprint changes with whatever may change a decision, other than the kernel, the request and the model.
// A front end that stores decisions puts it into their key.
func (c *Chooser) Fingerprint(r Request) string {
	given, _ := c.overruling(r)
	text := fmt.Sprintln(c.policy.Inexact, given, c.frontEnd)
	for _, ptxas := range c.frontEnd.Assemblers {
		if file, err := os.Stat(ptxas.Path); err == nil {
			text += fmt.Sprintln(file.Size(), file.ModTime().UnixNano())
		}
	}
	return digest(text)
}

// shapeOf leaves out of a launch what no plan or variant depends on.
func shapeOf(launch kernels.Launch) kernels.Launch {
	launch.Grid, launch.NoShared = kernels.Dim3{}, false
	return launch
}

type planKey struct {
	kernel *kernels.Kernel
	shape  kernels.Launch
}

// Plan returns the analysis of the kernel as it was written. It fails for a launch that the kernel does not allow.
func (c *Chooser) Plan(launch kernels.Launch) (*transform.Plan, error) {
	return c.planOf(c.kernel, launch)
}

func (c *Chooser) planOf(k *kernels.Kernel, launch kernels.Launch) (*transform.Plan, error) {
	if err := k.CheckLaunch(launch); err != nil {
		return nil, err
	}
	return c.plans.Get(context.Background(), planKey{k, shapeOf(launch)}, maxPlans, func() (*transform.Plan, error) {
		return transform.Analyse(k, launch)
	})
}
