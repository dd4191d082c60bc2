package choice

import (
	"errors"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// asGood is the worth that a launch gives up for a variant that another launch has.
const asGood = 0.03

// contest picks a variant for each of some drafts, by what is known of the variants so far.
type contest struct {
	found map[wishKey]*finding
	// picked has the variants that earlier drafts have picked in this round.
	picked map[wishKey]bool
	// promised is the least that those which have not been built will take from each purse.
	promised map[*purse]Effort
	// outOfTime is set once ptxas has run past its limit. Nothing more is built then.
	outOfTime bool
}

type wishKey struct {
	chooser *Chooser
	variantKey
}

func (d *draft) keyOf(config transform.Config) wishKey {
	return wishKey{d.chooser, d.chooser.keyOf(d.request.served(), config)}
}

// round returns each draft's pick, and the picks that have not been built.
func (c *contest) round(drafts []*draft) (picks []Candidate, wishes []wish, keys []wishKey) {
	c.picked, c.promised = map[wishKey]bool{}, map[*purse]Effort{}
	for _, d := range drafts {
		pick := c.pick(d)
		picks = append(picks, pick)
		if pick.Config == transform.Original {
			continue
		}
		key := d.keyOf(pick.Config)
		if c.found[key] == nil && !c.picked[key] {
			wishes, keys = append(wishes, wish{d.chooser, d.request.served(), pick.Config, d.purse, pick.worth()}), append(keys, key)
			if d.purse != nil {
				c.promised[d.purse] += assembleEffort(leastSize(d.purse.size, pick.Config))
			}
		}
		c.picked[key] = true
	}
	return picks, wishes, keys
}

// pick returns the best config that is not known to fall short, or else the original. What the user gave is not
// weighed by its spill.
func (c *contest) pick(d *draft) Candidate {
	if d.given != nil {
		f := c.found[d.keyOf(d.given.Config)]
		if f == nil || f.failure == nil {
			return d.given.Candidate
		}
		d.dropGiven(f.failure)
	}
	if !d.contending {
		return original
	}
	standing := c.affordable(d, c.standing(d))
	if len(standing) == 0 {
		return original
	}
	pick := standing[0]
	if at := slices.IndexFunc(standing, func(i int) bool {
		return d.forecast(i).Worth() >= d.forecast(pick).Worth()-asGood && c.picked[d.keyOf(d.ranking.Configs[i])]
	}); at >= 0 {
		pick = standing[at]
	} else if d.purse != nil && c.found[d.keyOf(d.ranking.Configs[pick])] == nil {
		pick = d.cheapest(standing)
	}
	return d.ranking.candidate(pick, d.forecast(pick))
}

// affordable leaves out the candidates that are not built or picked, and that the draft's purse could not pay for.
func (c *contest) affordable(d *draft, standing []int) []int {
	if d.purse == nil {
		return standing
	}
	rest := purse{d.purse.left - c.promised[d.purse], d.purse.size}
	return slices.DeleteFunc(standing, func(i int) bool {
		config := d.ranking.Configs[i]
		if key := d.keyOf(config); c.found[key] != nil || c.picked[key] || rest.affords(leastSize(rest.size, config), d.forecast(i).Worth()) {
			return false
		}
		d.short = true
		return true
	})
}

// cheapest returns the first with the fewest copies, among the standing candidates that are nearly as good as the first.
func (d *draft) cheapest(standing []int) int {
	pick := standing[0]
	for _, i := range standing {
		if d.forecast(i).Worth() >= d.forecast(standing[0]).Worth()-asCheap && d.ranking.Configs[i].Copies() < d.ranking.Configs[pick].Copies() {
			pick = i
		}
	}
	return pick
}

// forecast is the latest of a candidate.
func (d *draft) forecast(i int) model.Forecast {
	if f, ok := d.revised[i]; ok {
		return f
	}
	return d.ranking.Forecasts[i]
}

// standing revises the forecasts by what has been found, and returns the candidates that may still be picked, best first.
func (c *contest) standing(d *draft) []int {
	for i, config := range d.ranking.Configs {
		_, done := d.revised[i]
		if f := c.found[d.keyOf(config)]; f != nil && !done && d.forecast(i).Worth() >= d.ranking.LeastWorth {
			var fromMachine bool
			if d.revised[i], fromMachine = d.ranking.revise(i, f); fromMachine {
				d.Stage = FromMachineCode
			}
		}
	}
	return slices.DeleteFunc(d.ranking.Standing(d.revised), func(i int) bool {
		_, built := d.revised[i]
		return c.outOfTime && !built
	})
}

// conclude writes a pick that has been built, and what was found on the way to it, into the decision.
func (c *contest) conclude(d *draft, pick Candidate) error {
	if !d.open() {
		return nil
	}
	if d.given != nil {
		d.obey(*d.given)
	} else {
		c.reviseCandidates(d, pick)
		if pick.Config == transform.Original {
			d.leaveAlone(model.RuledOut, model.RuledOut.String())
			if d.short {
				d.leaveAlone(model.TooMuchWork, model.TooMuchWork.String())
			} else if len(d.PassedOver) > 0 {
				d.Reason = fmt.Sprintf("%v is ruled out: %s", d.PassedOver[0].Config, oneLine(d.PassedOver[0].Reason))
			}
			return nil
		}
		d.Chosen, d.Reason = pick, fmt.Sprintf("predicted %.2fx", pick.Speedup)
	}
	result, err := Launching(c.found[d.keyOf(pick.Config)].variant, d.request.served())
	if err != nil {
		return err
	}
	result.Warnings = d.Warnings
	d.Result = *result
	return nil
}

// reviseCandidates gives the candidates that were examined their new forecasts, and drops those that failed.
func (c *contest) reviseCandidates(d *draft, pick Candidate) {
	r, picked := &d.ranking, slices.Index(d.ranking.Configs, pick.Config)
	d.Candidates = []Candidate{original}
	for _, i := range r.Ranking {
		config, f := r.Configs[i], c.found[d.keyOf(r.Configs[i])]
		revised, examined := d.revised[i]
		if before := r.Forecasts[i].Worth(); examined && i != picked && revised.Worth() < before &&
			(picked < 0 || before >= r.Forecasts[picked].Worth() && revised.Worth() < d.forecast(picked).Worth()) {
			d.PassedOver = append(d.PassedOver, PassedOver{config, f.fault(revised)})
		}
		switch {
		case f != nil && errors.Is(f.failure, errTooLarge):
			d.short = true
		case f != nil && f.failure != nil:
			d.fail(fmt.Errorf("%s cannot run as %v: %w", d.chooser.kernel.Name(), config, f.failure))
		default:
			d.Candidates = append(d.Candidates, r.candidate(i, d.forecast(i)))
		}
	}
	sortBestFirst(d.Candidates)
}
