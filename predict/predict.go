// Package predict is the front door of coarsen: it chooses a config for a kernel and its launch, and applies it.
//
// It needs no GPU, and everything in it is safe for concurrent use. Where a variant is chosen it runs ptxas, if that is
// installed, to pin the kernel's rounding and to revise the forecast by the machine code. Without ptxas, a kernel whose rounding
// needs pinning is left alone.
package predict

import (
	"context"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// Options are the settings of Choose. The zero value suits most callers.
type Options struct {
	// GPU is a name such as "h100" or "sm_86". The default is the machine's GPU, or
	// without one, a GPU of the architecture that the kernel targets.
	GPU string
	// Device, if it has an Arch, takes the place of GPU.
	Device Device
	// Model is the embedded one if nil.
	Model *model.Model
	// The configs in Launches overrule Tuned, and both overrule the model, at the launches that they are for.
	Launches Launches
	Tuned    Tuned
	// Inexact allows variants of a kernel whose rounding cannot be pinned. Their floats may differ in the last bits.
	Inexact bool
	// Scalars are the arguments that are known. They sharpen the estimates of loops and memory.
	Scalars kernels.Scalars
}

// Device is a GPU as its driver describes it. Of its Figures, the SMs matter most.
type Device = gpu.Device

// Tuned holds results of tuning, and the winners of profiles.
type Tuned = tuned.Results

// LoadTuned reads results of tuning and profiles of coarsen run: a file, a folder of them, or several with ":" between.
func LoadTuned(list string) (Tuned, error) { return tuned.Load(list) }

// Launches is a launch record.
type Launches = launches.Record

// LoadLaunches reads a launch record.
func LoadLaunches(path string) (Launches, error) { return launches.Read(path) }

func (o Options) chooser(k *kernels.Kernel) (_ *choice.Chooser, on target.Target, err error) {
	if o.Device.Arch != 0 {
		on = target.Given(o.Device.Spec())
	} else if on, err = target.Choose(o.GPU, k.Target()); err != nil {
		return nil, on, err
	}
	policy := choice.Policy{Model: o.Model, Record: o.Launches, Tuned: o.Tuned, Inexact: o.Inexact}
	return choice.New(k, policy, choice.For(k, on.Arch)), on, nil
}

// Candidate is a config and its predicted speedup over the author's launch.
type Candidate struct {
	Config  transform.Config
	Speedup float64
	// Risk is the chance that it is slower by over 5% and a microsecond. It is 0 where it is not predicted.
	Risk float64
}

// Stage is what a prediction went by: "features", or also "machine code".
type Stage = choice.Stage

// Prediction is what runs for one kernel at one launch, and why.
type Prediction struct {
	// GPU names the GPU that the prediction is for.
	GPU string
	// Candidates lists the configs that are legal for the launch, best first.
	// The original is always among them, with a speedup of 1.
	Candidates []Candidate
	// Chosen is the candidate whose gain most outweighs its risk, if that is by a margin and it is safe, and otherwise the
	// original. A baseline, a launch record or a tuned result may choose another.
	Chosen Candidate
	// Verdict is the reason for that choice.
	Verdict model.Verdict
	// Stage is the last that had a part in it, or "" if the choice was not the model's.
	Stage Stage
	// Refusals say what in the kernel rules out some configs, or all.
	Refusals []transform.Refusal
	// Warnings are those of the Result.
	Warnings []string

	result  Result
	chooser *choice.Chooser
	request choice.Request
}

// Choose ranks the configs of a kernel for a launch, and chooses one. A kernel
// that cannot be transformed is no error: its prediction chooses the original.
func Choose(k *kernels.Kernel, launch kernels.Launch, options Options) (*Prediction, error) {
	chooser, on, err := options.chooser(k)
	if err != nil {
		return nil, err
	}
	return choose(chooser, choice.Request{Launch: launch, GPU: on, Scalars: options.Scalars})
}

func choose(chooser *choice.Chooser, request choice.Request) (*Prediction, error) {
	d, err := chooser.Decide(context.Background(), request)
	if err != nil {
		return nil, err
	}
	result := Result(d.Result)
	result.Warnings = d.AllWarnings()
	p := &Prediction{
		GPU: request.GPU.Name, Chosen: Candidate(d.Chosen), Verdict: d.Verdict, Stage: d.Stage, Refusals: d.Refusals, Warnings: result.Warnings,
		result: result, chooser: chooser, request: request,
	}
	for _, c := range d.Candidates {
		p.Candidates = append(p.Candidates, Candidate(c))
	}
	return p, nil
}

// Reason is something about a variant that moved its predicted speedup.
type Reason struct {
	// Text is a clause, such as "accesses can be 16 bytes wide".
	Text string
	// Effect multiplies the prediction: above 1 it speaks for the config, and below 1 against.
	Effect float64
}

// Reasons says what the model went by in scoring a candidate, the strongest
// reason first. There are none for the original, which is not scored, nor for a config that a rule ranks.
func (p *Prediction) Reasons(c transform.Config) (reasons []Reason) {
	for _, reason := range p.chooser.Reasons(p.request, c) {
		reasons = append(reasons, Reason(reason))
	}
	return reasons
}
