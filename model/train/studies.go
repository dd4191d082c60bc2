package train

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// Study is the score of DefaultStatic when it is trained on a part of the data, with the same families held out.
type Study struct {
	// TrainedOn says on which part, in words.
	TrainedOn string `json:"trained_on"`
	// Measurements is the mean number that a fold's model learned from.
	Measurements int `json:"measurements"`
	Score
}

// study is a Study in the making. Its slices are indexed by fold.
type study struct {
	trainedOn string
	// gpu is the one that is scored; All makes it a point of the learning curve.
	gpu string
	// unseen is set if the training data have nothing of that GPU.
	unseen       bool
	trees        [FoldCount]stage.Stage
	measurements [FoldCount]int
}

// planStudies gives the workers the forests of every study to grow.
func planStudies(work *workers, fit fitter, problems []*problem, folds []int) (studies []*study) {
	grow := func(ctx context.Context, s *study, fold int, training []*problem) (err error) {
		if s.measurements[fold] = survey(training).Measurements; len(training) > 0 {
			s.trees[fold], err = fit(ctx, rowsOf(training, false))
		}
		return err
	}
	trainingOf := func(fold int, keep func(*problem) bool) []*problem {
		return slices.DeleteFunc(slices.Clone(problems), func(p *problem) bool { return p.fold == fold || !keep(p) })
	}
	gpus := survey(problems).GPUs
	for i, gpu := range gpus {
		others := strings.Join(slices.Delete(slices.Clone(gpus), i, i+1), ", ")
		if others == "" {
			break
		}
		without, sampled := &study{trainedOn: others, gpu: gpu, unseen: true}, &study{trainedOn: others + " and a sample of " + gpu, gpu: gpu}
		// The recipe for a new GPU is tried with the last one.
		recipe := i == len(gpus)-1
		if studies = append(studies, without); recipe {
			studies = append(studies, sampled)
		}
		for _, fold := range folds {
			work.add(func(ctx context.Context) error {
				training := trainingOf(fold, func(p *problem) bool { return p.gpu != gpu })
				if err := grow(ctx, without, fold, training); err != nil || !recipe {
					return err
				}
				sample := informativeSample(without.trees[fold], trainingOf(fold, func(p *problem) bool { return p.gpu == gpu && p.complete }))
				return grow(ctx, sampled, fold, slices.Concat(training, sample))
			})
		}
	}
	for _, part := range []uint8{16, 8, 4, 2} {
		s := &study{trainedOn: fmt.Sprintf("1/%d of the kernels", part), gpu: All}
		studies = append(studies, s)
		for _, fold := range folds {
			work.add(func(ctx context.Context) error {
				return grow(ctx, s, fold, trainingOf(fold, func(p *problem) bool { return sha256.Sum256([]byte(p.workload.Name))[0]%part == 0 }))
			})
		}
	}
	return studies
}

// informativeSample keeps of each problem what "collect --informative" would have measured.
func informativeSample(trees stage.Stage, problems []*problem) []*problem {
	var sample []*problem
	for _, p := range problems {
		part := *p
		part.choices, part.complete = nil, false
		for _, i := range model.Rank(nil, trees.Forecast(p.vectors())).Informative(p.workload.Name) {
			part.choices = append(part.choices, p.choices[i])
		}
		if part.offered = len(part.choices); part.offered > 0 {
			sample = append(sample, &part)
		}
	}
	return sample
}

// addStudy scores a study with each fold's own rule, beside the results of the models that had all the data.
func (e *Evaluation) addStudy(s *study, learned []foldModels, defaults []result) {
	defaults = among(defaults, func(p *problem) bool { return s.gpu == All || p.gpu == s.gpu })
	if len(defaults) == 0 {
		return
	}
	results := make([]result, len(defaults))
	for i, d := range defaults {
		rule := learned[d.fold].rule
		if s.unseen {
			rule = rule.ForUnseenGPU()
		}
		results[i] = decide(rule, unassembled(s.trees[d.fold], d.problem))
	}
	row := Study{TrainedOn: s.trainedOn, Score: score(results, defaults)}
	row.Method, row.GPU, row.Size = DefaultStatic, s.gpu, All
	for _, count := range s.measurements {
		row.Measurements += count / e.Folds
	}
	if s.gpu == All {
		e.LearningCurve = append(e.LearningCurve, row)
	} else {
		e.OtherGPU = append(e.OtherGPU, row)
	}
}
