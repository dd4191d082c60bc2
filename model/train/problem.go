package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// problem is one choice to make: a workload on a GPU, with the configs that were measured there.
type problem struct {
	workload        datasets.Workload
	gpu             string
	written         bool
	live            bool // it is from a profile
	fold            int
	fills           float64   // the launch's threads over those that the GPU holds at once
	choices         []choice  // the engine's candidates first, in its order
	offered         int       // how many of the choices are candidates
	complete        bool      // every candidate that can be launched was tried
	authorOccupancy float64   // with the registers that ptxas gave it
	author          []float64 // the original's vector
	stale           int       // records of variants that the engine no longer writes
}

// choice is a config other than the original.
type choice struct {
	timings
	config string
	vector []float64
	// machine has the features of its machine code, if a record outlines that.
	machine []float64
	// These are the same when the arguments are known.
	informed, informedMachine []float64

	spillCost float64
	occupancy float64 // with the registers that ptxas gave it
	records   int     // timed ones
}

// familiesOf groups problems by family. Both the families and their problems keep their order.
func familiesOf(problems []*problem) (families [][]*problem) {
	index := map[string]int{}
	for _, p := range problems {
		at, seen := index[p.workload.Family]
		if !seen {
			at, families = len(families), append(families, nil)
			index[p.workload.Family] = at
		}
		families[at] = append(families[at], p)
	}
	return families
}

// site is where a problem's records were made.
type site struct {
	workload string
	gpu      gpu.Spec
}

func compareSites(a, b site) int {
	return cmp.Or(cmp.Compare(a.workload, b.workload), cmp.Compare(a.gpu.Name, b.gpu.Name))
}

// load turns the records made on GPUs into problems, in an order that depends on the records alone.
// It leaves out those that GPUWarnings says it does.
func load(ctx context.Context, d *datasets.Dataset) ([]*problem, error) {
	records := groupRecords(d)
	hashes := slices.Sorted(maps.Keys(records))
	byKernel := make([][]*problem, len(hashes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, hash := range hashes {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			byKernel[i], err = loadKernel(d, hash, records[hash])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	problems := slices.Concat(byKernel...)
	if len(problems) == 0 {
		return nil, fault.Inputf("%w: of its %d measurements none is a variant, legal today, that matched and was timed on a known GPU "+
			"(the emulator gives no times); run `coarsen collect` on a GPU", ErrTooLittleData, len(d.Measurements))
	}
	folds := d.Folds(FoldCount)
	anyComplete := slices.ContainsFunc(written(problems), func(p *problem) bool { return p.complete })
	for _, p := range problems {
		// The best of a few configs is no oracle, so a sample is scored only where there is nothing better.
		p.fold, p.written = folds[p.workload.Family], p.written && (p.complete || !anyComplete)
	}
	return problems, nil
}

// byConfig holds one site's records.
type byConfig map[string][]datasets.Measurement

// groupRecords sorts the records that teach something by kernel, site and config.
func groupRecords(d *datasets.Dataset) map[string]map[site]byConfig {
	gpus, _ := usableGPUs(d)
	records := map[string]map[site]byConfig{}
	for _, m := range d.Measurements {
		at, failed := site{workload: m.Workload, gpu: gpus[m.Device]}, !m.Status.Matched() && m.Status != datasets.Refused
		if at.gpu.Name == "" || !m.Timed() && !failed {
			continue
		}
		if records[m.Kernel] == nil {
			records[m.Kernel] = map[site]byConfig{}
		}
		if records[m.Kernel][at] == nil {
			records[m.Kernel][at] = byConfig{}
		}
		records[m.Kernel][at][m.Config] = append(records[m.Kernel][at][m.Config], m)
	}
	return records
}

func loadKernel(d *datasets.Dataset, hash string, records map[site]byConfig) ([]*problem, error) {
	stored, _ := d.Kernel(hash)
	kernel, err := stored.Parse()
	if err != nil {
		return nil, err
	}
	sites := slices.Collect(maps.Keys(records))
	slices.SortFunc(sites, compareSites)
	engines := map[kernels.Launch]*engine{}
	var problems []*problem
	for _, at := range sites {
		w, _ := d.Workload(hash, at.workload)
		shape := w.Launch
		shape.Grid = kernels.Dim3{} // a plan does not depend on it
		if engines[shape] == nil {
			if engines[shape], err = newEngine(kernel, w.Launch); err != nil {
				return nil, fmt.Errorf("workload %s %s: %w", w.Name, w.Size, err)
			}
		}
		if engines[shape].plan.Launches() {
			continue // a rule ranks its configs
		}
		p, err := newProblem(engines[shape], w, at.gpu, records[at])
		if err != nil {
			return nil, fmt.Errorf("workload %s %s: %w", w.Name, w.Size, err)
		}
		if slices.ContainsFunc(p.choices, func(c choice) bool { return !c.outcome.failed }) {
			problems = append(problems, p)
		}
	}
	return problems, nil
}

func newProblem(e *engine, w datasets.Workload, spec gpu.Spec, records byConfig) (*problem, error) {
	blind, err := features.ForDevice(e.plan, w.Launch, spec.Device, nil)
	if err != nil {
		return nil, err
	}
	informed, err := features.ForDevice(e.plan, w.Launch, spec.Device, w.Known())
	if err != nil {
		return nil, err
	}
	p := &problem{
		workload: w, gpu: spec.Name, written: w.Origin == datasets.Written,
		fills: float64(w.Launch.Grid.Count()) * float64(w.Launch.Block.Count()) / float64(spec.SMs*spec.MaxThreadsPerSM()),
	}
	if p.author, _ = blind.Vector(transform.Original); p.author == nil {
		return p, nil // no config has a vector either
	}
	candidates := e.plan.Launchable(e.plan.CandidatesAt(w.Launch), w.Launch)
	ids, offered := inOrder(candidates, records)
	author := machineOf(records[transform.Original.ID()])
	p.offered, p.complete, p.authorOccupancy = offered, offered == len(candidates), occupancyOf(spec, p.author, author.Registers)
	for _, id := range ids {
		config, err := transform.ParseConfig(id)
		c := choice{config: id}
		if err == nil {
			c.vector, err = blind.Vector(config)
		}
		if err != nil {
			p.stale += len(records[id])
		}
		if err != nil || config == transform.Original {
			continue
		}
		kept, stale := e.freshest(config, records[id])
		machine := machineOf(kept)
		c.occupancy, c.spillCost = occupancyOf(spec, c.vector, machine.Registers), model.SpillCost(machine.SpillBytes, author.SpillBytes)
		if c.informed, err = informed.Vector(config); err != nil {
			return nil, err
		}
		if machine.Known() && author.Known() {
			// A config that has a vector has these too.
			c.machine, _ = blind.MachineVector(config, machine, author)
			c.informedMachine, _ = informed.MachineVector(config, machine, author)
		}
		if c.timings = digest(kept); !c.outcome.failed {
			c.records = len(kept)
		}
		p.choices, p.stale = append(p.choices, c), p.stale+stale
	}
	return p, nil
}

// machineOf returns what the assembler made of a variant, from the record that tells most.
func machineOf(records []datasets.Measurement) features.Machine {
	if len(records) == 0 {
		return features.Machine{}
	}
	m := slices.MaxFunc(records, func(a, b datasets.Measurement) int {
		return cmp.Or(cmp.Compare(a.Code.Straight.Instructions, b.Code.Straight.Instructions), cmp.Compare(a.Registers, b.Registers))
	})
	return features.Machine{Registers: m.Registers, SpillBytes: m.SpillBytes, Code: m.Code}
}

var blockColumns = sync.OnceValues(func() (threads, shared int) {
	names := features.Names()
	return slices.Index(names, "workgroup_threads"), slices.Index(names, "shared_bytes")
})

// occupancyOf is what the occupancy baselines go by: they assemble a variant to learn its registers.
func occupancyOf(spec gpu.Spec, vector []float64, registers int) float64 {
	threads, shared := blockColumns()
	return spec.Occupancy(gpu.Block{Threads: int(vector[threads]), Registers: registers, SharedBytes: int(vector[shared])}).Fraction
}

// vectors are those of the candidates, which are all that the model chooses from.
func (p *problem) vectors() [][]float64 {
	vectors := make([][]float64, p.offered)
	for i := range vectors {
		vectors[i] = p.choices[i].vector
	}
	return vectors
}

// withArguments returns the problem as it looks when its arguments are known.
func (p *problem) withArguments() *problem {
	known := *p
	known.choices = slices.Clone(p.choices)
	for i := range known.choices {
		c := &known.choices[i]
		c.vector, c.machine = c.informed, c.informedMachine
	}
	return &known
}
