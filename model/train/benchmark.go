package train

import (
	"cmp"
	"context"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/transform"
)

// Benchmark is a dataset's timings, digested into the choices that a method has to make.
type Benchmark struct {
	// Tasks are in the order of their IDs and GPUs. They are only for reading.
	Tasks []Task
	// problems are in the order that training takes them in.
	problems []*problem
}

// Task is one choice to make: a workload on a GPU.
type Task struct {
	// ID is the workload's, as datasets.WorkloadIDs gives it.
	ID       string
	Workload datasets.Workload
	GPU      string // as --gpu names it
	Fold     int
	// Scored is set for the tasks that count in an evaluation. The others are only trained on.
	Scored bool
	// Fills is the launch's threads over those that the GPU holds at once.
	Fills float64
	// Choices are the configs that were measured, the original first. Best is the place of the oracle's.
	Choices []Choice
	Best    int

	problem *problem
}

// Choice is what running one config comes to. Gains are natural logarithms of speedups, and 0 in a tie.
type Choice struct {
	Config string
	// Candidate is set if the engine offers the config to a model.
	Candidate bool
	// FirstGain is that of the first timing, by which a method that measures picks. It is -Inf after a failure.
	FirstGain float64
	// Gain is what a pick is scored on: the later timings, or the first if it is the only one.
	Gain          float64
	Harms, Failed bool
	// Features are in the order of features.Names, with no argument known.
	Features []float64
}

// NewBenchmark digests a dataset. It needs no LightGBM. The error wraps ErrTooLittleData if no variant was timed.
func NewBenchmark(ctx context.Context, d *datasets.Dataset) (*Benchmark, error) {
	problems, err := load(ctx, d)
	if err != nil {
		return nil, err
	}
	b, ids := &Benchmark{problems: problems}, d.WorkloadIDs()
	for _, p := range problems {
		t := Task{
			ID: ids.Of(p.workload.Kernel, p.workload.Hash), Workload: p.workload, GPU: p.gpu, Fold: p.fold, Scored: p.written, Fills: p.fills,
			Choices: []Choice{{Config: transform.Original.ID(), Candidate: true, Features: p.author}}, Best: oracle(p).place(), problem: p,
		}
		for i, c := range p.choices {
			t.Choices = append(t.Choices, Choice{c.config, i < p.offered, c.seen, c.outcome.gain, c.outcome.harms, c.outcome.failed, c.vector})
		}
		b.Tasks = append(b.Tasks, t)
	}
	slices.SortFunc(b.Tasks, func(a, b Task) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.GPU, b.GPU)) })
	return b, nil
}

// place is where a pick stands among its task's choices.
func (r result) place() int { return r.picked + 1 }

// pickAt is the pick of a task's choice.
func (t *Task) pickAt(place int) result { return result{t.problem, place - 1} }

// Baselines scores the methods that need no training, with the original in the default's part.
func (b *Benchmark) Baselines() (*Evaluation, error) {
	if len(written(b.problems)) == 0 {
		return nil, errNothingScored
	}
	return b.compare(written(b.problems), nil), nil
}

var errNothingScored = fault.Inputf("%w: only written kernels are scored, and it has no timings of any", ErrTooLittleData)

// compare scores the picks on some problems, if there are any, beside the methods that need no trees.
func (b *Benchmark) compare(problems []*problem, picks map[*problem]result) *Evaluation {
	var constants [FoldCount]map[string]string
	for fold := range constants {
		training, _ := only(fold).split(written(b.problems))
		constants[fold] = bestConstants(training)
	}
	results, subject := map[Method][]result{}, Original
	for _, p := range problems {
		for method, r := range pickUntrained(p, constants[p.fold]) {
			results[method] = append(results[method], r)
		}
		if picks != nil {
			results[Predictions], subject = append(results[Predictions], picks[p]), Predictions
		}
	}
	return report(survey(b.problems), len(foldsOf(problems)), results, subject)
}
