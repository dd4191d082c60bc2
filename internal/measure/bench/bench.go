package bench

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/kernels"
)

// Bench is one workload in the GPU's memory, with the results of its original.
type Bench struct {
	gpu      *GPU
	workload *kernels.Workload
	// constants holds the workload's, by their names in the PTX.
	constants map[string][]byte
	regions   []*region
	// variables holds what the original leaves in the __device__ variables that it changes.
	variables map[string]string
	// found receives the comparing kernels' answers, two words for each region.
	found       cuda.Pointer
	allocations []cuda.Pointer
	// soiled is set while more than the original's outputs may differ from their initial contents.
	soiled bool
}

// Trial says how to launch a program on a bench.
type Trial struct {
	Launch kernels.Launch
	// Extra arguments follow the workload's.
	Extra []uint32
	// Setting, if not empty, is that of the workload's parameters, on which its scalars may depend.
	Setting []int
	Effort  Effort
	// Original is the original's time, if known. It decides how often a variant is worth timing.
	Original time.Duration
	// Warm leaves in L2 what the launch before left there.
	Warm bool
}

// Arguments returns the workload that gives the trial its arguments.
func (t Trial) Arguments(w *kernels.Workload) (*kernels.Workload, error) {
	if len(t.Setting) == 0 {
		return w, nil
	}
	return w.With(t.Setting)
}

// NewBench allocates and fills a workload's buffers. SetOriginal must
// come before any trial. Unguarded buffers have allocations of exactly their
// size, so that a memory checker sees every access outside them.
func (g *GPU) NewBench(w *kernels.Workload, k *kernels.Kernel, unguarded bool) (*Bench, error) {
	b := &Bench{gpu: g, workload: w, constants: map[string][]byte{}, soiled: true}
	for _, c := range w.Constants {
		symbol, err := c.Symbol(k)
		if err != nil {
			return nil, err
		}
		b.constants[symbol] = c.Data
	}
	guard := uint64(guardBytes)
	if unguarded {
		guard = 0
	}
	if err := b.build(guard); err != nil {
		if cuda.HasCode(err, cuda.CodeOutOfMemory) {
			err = fmt.Errorf("%w: checking keeps two copies of each input and three of each output; use smaller sizes", err)
		}
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Bench) build(guard uint64) (err error) {
	for _, buffer := range b.workload.Buffers {
		r, err := b.newRegion(buffer, guard)
		if err != nil {
			return fmt.Errorf("buffer %s: %w", buffer.Name, err)
		}
		b.regions = append(b.regions, r)
	}
	b.found, err = b.alloc(spanBytes * uint64(len(b.regions)))
	return err
}

func (b *Bench) alloc(bytes uint64) (cuda.Pointer, error) {
	pointer, err := b.gpu.context.Alloc(bytes)
	if err == nil {
		b.allocations = append(b.allocations, pointer)
	}
	return pointer, err
}

// Close frees the bench's memory.
func (b *Bench) Close() error {
	var err error
	for _, pointer := range b.allocations {
		err = cmp.Or(err, b.gpu.context.Free(pointer))
	}
	b.allocations = nil
	return err
}

// SetOriginal launches the original once and keeps what it leaves as the
// results that trials must match. Whatever it changes counts as an output.
// The verdict is Different if the original itself writes outside a buffer.
func (b *Bench) SetOriginal(p *Program) (Verdict, error) {
	if err := b.begin(p); err != nil {
		return Verdict{}, err
	}
	if err := b.launchOnce(p, b.bind(p, b.workload, Trial{Launch: b.workload.Launch})); err != nil {
		return Verdict{}, err
	}
	changes, err := b.differences()
	if err != nil {
		return Verdict{}, err
	}
	for i, r := range b.regions {
		if changes[i].empty() && !r.Output {
			continue
		}
		if where := r.overrun(changes[i]); where != "" {
			return Verdict{Different, where}, nil
		}
		if r.result, err = b.alloc(r.extent); err != nil {
			return Verdict{}, err
		}
		if err := b.gpu.context.Copy(r.result, r.live, r.extent); err != nil {
			return Verdict{}, err
		}
		if r.Expected != nil {
			if err := b.gpu.fill(r.result.Add(r.start), r.Expected); err != nil {
				return Verdict{}, err
			}
		}
		if err := r.fitTolerance(b.gpu.context); err != nil {
			return Verdict{}, err
		}
	}
	b.variables, err = p.changes()
	b.soiled = err != nil
	return Verdict{Match: Identical}, err
}

// Try launches a program, times it, and checks it against the original. The
// check comes last, so it covers a launch that was timed, and any stray write
// of those before it. A program that does not match has no timing.
func (b *Bench) Try(p *Program, t Trial) (Verdict, Timing, error) {
	w, err := t.Arguments(b.workload)
	if err != nil {
		return Verdict{}, Timing{}, err
	}
	launch := b.bind(p, w, t)
	if err := b.begin(p); err != nil {
		return Verdict{}, Timing{}, err
	}
	// In a first launch the driver may wait for the GPU, so it never goes behind the gate.
	if t.Effort == CheckOnly || !p.launched {
		if err := b.launchOnce(p, launch); err != nil {
			return Verdict{}, Timing{}, err
		}
	}
	samples, err := b.sample(p, t, launch)
	if err != nil {
		return Verdict{}, Timing{}, err
	}
	verdict, err := b.check(p)
	if err != nil || verdict.Match == Different {
		return verdict, Timing{}, err
	}
	b.soiled = false
	return verdict, Summarize(samples), nil
}

// begin undoes whatever an earlier program did wrong, and gives this one its constants.
func (b *Bench) begin(p *Program) error {
	if b.soiled {
		for _, r := range b.regions {
			if err := b.gpu.context.Copy(r.live, r.initial, r.extent); err != nil {
				return err
			}
		}
	}
	b.soiled = true
	return p.setConstants(b.constants)
}

// restore queues the resetting of all that the original writes. Every launch
// thus sees the same data, and no earlier output can hide a missing write.
func (b *Bench) restore(p *Program) error {
	for _, r := range b.regions {
		if r.result == 0 {
			continue
		}
		if err := r.restore(b.gpu.context); err != nil {
			return err
		}
	}
	return p.restore()
}

// bind returns a function that queues the trial's launch.
func (b *Bench) bind(p *Program, w *kernels.Workload, t Trial) func() error {
	addresses := make([]uint64, len(b.regions))
	for i, r := range b.regions {
		addresses[i] = uint64(r.live.Add(r.start))
	}
	shared := kernels.SharedWindow{Base: b.gpu.sharedBase, StaticBytes: uint32(p.function.StaticSharedBytes())}
	arguments := w.Parameters(addresses, shared)
	for _, extra := range t.Extra {
		arguments = append(arguments, word32(extra))
	}
	launch := cuda.Launch{Grid: t.Launch.Grid, Block: t.Launch.Block, SharedBytes: t.Launch.SharedBytes, Cooperative: t.Launch.Cooperative}
	return func() error { return p.function.Launch(launch, arguments) }
}

func (b *Bench) launchOnce(p *Program, launch func() error) error {
	if err := b.restore(p); err != nil {
		return err
	}
	if err := launch(); err != nil {
		return err
	}
	p.launched = true
	return b.gpu.context.Synchronize()
}
