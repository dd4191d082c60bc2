// Package model predicts the speedup of a config and its risk, and decides when to keep the original.
// It is pure Go. Training and evaluation are in package train.
package model

import (
	"cmp"
	"slices"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/model/internal/baseline"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// Model is a trained model. It is safe for concurrent use.
// Its methods take vectors as features.Extractor makes them, in the order of features.Names.
type Model struct {
	info Info
	// The stages have their features numbered as in this build.
	static, machine stage.Stage
	file            []byte

	kind     Kind
	readable forest.Forest
	treeRule Rule
	cascade  *baseline.Cascade
}

// Info says what a model was trained on.
type Info struct {
	Features     []string `json:"features"`
	Engine       int      `json:"engine"`      // the engine version that the features were computed with
	GPUs         []string `json:"gpus"`        // as --gpu names them
	DataHash     string   `json:"data_sha256"` // datasets.Dataset.Hash
	Families     int      `json:"families"`
	Measurements int      `json:"measurements"`
	Rule         Rule     `json:"rule"`
}

// Info says what the model was trained on.
func (m *Model) Info() Info {
	info := m.info
	info.Features, info.GPUs = slices.Clone(info.Features), slices.Clone(info.GPUs)
	return info
}

// Score is the predicted natural logarithm of a config's speedup over the author's launch.
func (m *Model) Score(vector []float64) float64 {
	return m.scorer().Forecast([][]float64{vector})[0].Gain
}

// Decide ranks the candidates of one kernel and launch on a GPU, and chooses one of them or the original.
func (m *Model) Decide(gpu string, vectors [][]float64) Decision {
	rule := m.info.Rule
	if m.kind == Tree {
		rule = m.treeRule
	}
	if !slices.Contains(m.info.GPUs, gpu) {
		rule = rule.ForUnseenGPU()
	}
	d := rule.Decide(vectors, m.scorer().Forecast(vectors))
	switch {
	case len(vectors) == 0:
	case m.kind == OccupancyRule:
		d.Chosen, d.Verdict = baseline.Rule(vectors, baseline.Estimated(vectors)), BaselineChose
	case m.kind == Cascade:
		d.Chosen, d.Verdict = m.cascade.Choose(vectors), BaselineChose
	}
	if d.Verdict == BaselineChose && d.Chosen != KeepOriginal {
		d.LeastWorth = d.Forecasts[d.Chosen].Worth() // it has no margin to pay for a spill with
	}
	return d
}

// ReadsMachineCode reports whether Revise does more than take off the cost of a spill.
func (m *Model) ReadsMachineCode() bool { return m.kind == Forest && len(m.machine.Gain) > 0 }

// Revise returns a candidate's forecast once it is assembled. machine is its features.Extractor.MachineVector, or nil,
// and spillCost its SpillCost.
func (m *Model) Revise(d Decision, candidate int, machine []float64, spillCost float64) Forecast {
	if !m.ReadsMachineCode() {
		machine = nil
	}
	return m.machine.Revise(d.Forecasts[candidate], d.vectors[candidate], machine, spillCost)
}

// Contribution is one feature's part in a score.
type Contribution struct {
	Feature    string  `json:"feature"`
	Value      float64 `json:"value"`       // the feature's
	LogSpeedup float64 `json:"log_speedup"` // what it adds to the score of the average config in training
}

// Phrase says in words what the feature's value tells of the variant.
func (c Contribution) Phrase() string {
	feature, _ := features.Lookup(c.Feature)
	return feature.Phrase(c.Value)
}

// Explain lists the features that moved a config's score, from the one that raised it most to the one that
// lowered it most.
func (m *Model) Explain(vector []float64) []Contribution {
	shares := m.scorer().Attribute(vector)
	var contributions []Contribution
	for i, name := range features.Names() {
		if shares[i] != 0 {
			contributions = append(contributions, Contribution{Feature: name, Value: vector[i], LogSpeedup: shares[i]})
		}
	}
	slices.SortStableFunc(contributions, func(a, b Contribution) int { return cmp.Compare(b.LogSpeedup, a.LogSpeedup) })
	return contributions
}
