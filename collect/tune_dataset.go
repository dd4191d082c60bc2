package collect

import (
	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/worker"
	"github.com/coarsen/coarsen/transform"
)

// addMeasurements gives the journal what a model can learn from: the variants of each setting whose original has run.
func (t *tuner) addMeasurements() error {
	trials, keys := firstTrials(t.Run), map[*setting]datasets.Key{}
	for _, trial := range t.Run.Trials {
		original := trials[datasets.Trial{Setting: trial.Setting, Config: transform.Original.ID()}.Key()]
		s := t.compiled(trial.Setting)
		if trial.Config == original.Config || !original.Status.Matched() || s == nil || s.hash != trial.Kernel {
			continue
		}
		key, described := keys[s]
		if !described {
			w := s.workload.For(s.kernel)
			key = datasets.Key{Kernel: s.hash, Workload: w.Hash(), Device: t.device.ID()}
			g := &group{Subject: worker.Subject{Kernel: s.kernel}, sizes: []*size{{Workload: w, key: key}}}
			if err := describe(t.journal, t.device, []*group{g}); err != nil {
				return err
			}
			keys[s] = key
		}
		for _, one := range []datasets.Trial{original, trial} {
			key.Config, key.Variant, key.Round = one.Config, one.Variant, one.Round
			if _, found := t.journal.Lookup(key); found {
				continue
			}
			m := datasets.Measurement{
				Key: key, Engine: transform.EngineVersion, Status: one.Status, Detail: one.Detail,
				Time: one.Time, Spread: one.Spread, Repeats: one.Repeats, Registers: one.Registers, SpillBytes: one.SpillBytes,
			}
			if m.Time > 0 {
				m.OriginalTime = original.Time
			}
			if err := t.journal.Add(m); err != nil {
				return err
			}
		}
	}
	return nil
}
