package train

import (
	"maps"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// engine is what today's engine makes of one kernel at one block shape.
type engine struct {
	plan   *transform.Plan
	hashes map[string]string // of the variants written so far, by config
}

func newEngine(k *kernels.Kernel, launch kernels.Launch) (*engine, error) {
	plan, err := transform.Analyse(k, launch)
	return &engine{plan, map[string]string{}}, err
}

// inOrder lists the candidates as the engine does, so that ties break as in a prediction, and then the other configs.
// It also counts the candidates among them.
func inOrder(candidates []transform.Config, records byConfig) (ids []string, offered int) {
	others := maps.Clone(records)
	for _, c := range candidates {
		if id := c.ID(); others[id] != nil {
			ids = append(ids, id)
			delete(others, id)
		}
	}
	return append(ids, slices.Sorted(maps.Keys(others))...), len(ids)
}

// freshest gives a config's records of the variant that the engine writes today. If there are none it gives
// the stale ones, which are still the best evidence there is. It also counts the stale ones that it finds.
// Records of the pinned variant, which is what users run, displace those without pinning.
func (e *engine) freshest(config transform.Config, records []datasets.Measurement) (kept []datasets.Measurement, stale int) {
	if !slices.ContainsFunc(records, func(m datasets.Measurement) bool { return m.Variant != records[0].Variant }) {
		return records, 0 // there is no choice, and writing every variant again would take longer than training
	}
	hash, ok := e.hashes[config.ID()]
	if !ok {
		if variant, err := e.plan.Apply(config); err == nil {
			hash = variant.Hash()
		}
		e.hashes[config.ID()] = hash
	}
	fresh := slices.DeleteFunc(slices.Clone(records), func(m datasets.Measurement) bool { return m.WrittenHash() != hash })
	if len(fresh) == 0 {
		return records, len(records)
	}
	stale = len(records) - len(fresh)
	if slices.ContainsFunc(fresh, datasets.Measurement.Pinned) {
		fresh = slices.DeleteFunc(fresh, func(m datasets.Measurement) bool { return !m.Pinned() })
	}
	return fresh, stale
}
