package choice

import (
	"fmt"
	"math"

	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

const (
	// asGood is the share of the best speedup at which a variant that another launch has serves this one too.
	asGood = 0.97
	// patience is how many variants may disappoint a launch. After that only those with fewer copies are built.
	patience = 3
)

// contest picks a variant for each of some drafts, by what is known of the variants so far.
type contest struct {
	found map[wishKey]*finding
	// picked has the variants that earlier drafts have picked in this round.
	picked map[wishKey]bool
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
	c.picked = map[wishKey]bool{}
	for _, d := range drafts {
		pick := c.pick(d)
		picks = append(picks, pick)
		if pick.Config == transform.Original {
			continue
		}
		key := d.keyOf(pick.Config)
		if c.found[key] == nil && !c.picked[key] {
			wishes, keys = append(wishes, wish{d.chooser, d.request.served(), pick.Config}), append(keys, key)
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
	standing := c.standing(d)
	if len(standing) == 0 {
		return original
	}
	for _, other := range standing {
		if other.Speedup >= asGood*standing[0].Speedup && c.picked[d.keyOf(other.Config)] {
			return other
		}
	}
	return standing[0]
}

// standing returns the contenders that may still be picked, best first, with their speedups net of their spills.
func (c *contest) standing(d *draft) (standing []Candidate) {
	disappointing, fewestCopies := 0, math.MaxInt
	for _, contender := range d.contenders {
		if f := c.found[d.keyOf(contender.Config)]; f != nil && f.disappoints() {
			disappointing, fewestCopies = disappointing+1, min(fewestCopies, contender.Config.Copies())
		}
	}
	for _, contender := range d.contenders {
		f := c.found[d.keyOf(contender.Config)]
		if f != nil {
			contender.Speedup /= f.cost
		}
		worthBuilding := !c.outOfTime && (disappointing < patience || contender.Config.Copies() < fewestCopies)
		if f == nil && worthBuilding || f != nil && f.failure == nil && contender.Speedup >= d.least {
			standing = append(standing, contender)
		}
	}
	sortBestFirst(standing)
	return standing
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
			if len(d.PassedOver) > 0 {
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

func (c *contest) reviseCandidates(d *draft, pick Candidate) {
	revised := d.Candidates[:0]
	for _, candidate := range d.Candidates {
		f := c.found[d.keyOf(candidate.Config)]
		if f != nil && f.disappoints() && candidate.Config != pick.Config && (pick == original || candidate.Speedup >= pick.Speedup) {
			d.PassedOver = append(d.PassedOver, PassedOver{candidate.Config, f.String()})
		}
		switch {
		case f == nil:
			revised = append(revised, candidate)
		case f.failure == nil:
			revised = append(revised, Candidate{candidate.Config, candidate.Speedup / f.cost})
		default:
			d.fail(fmt.Errorf("%s cannot run as %v: %w", d.chooser.kernel.Name(), candidate.Config, f.failure))
		}
	}
	d.Candidates = revised
	sortBestFirst(d.Candidates)
}
