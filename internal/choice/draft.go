package choice

import (
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/model"
	"github.com/coarsen/coarsen/transform"
)

// draft is a decision as far as it can be made without a tool. Until it is settled, it keeps the original.
type draft struct {
	*Decision
	request Request
	chooser *Chooser
	// given, if not nil, comes before the model's choice.
	given   *overruling
	ranking Ranking
	// contending is set while the model would run some of the ranking's configs.
	contending bool
	// revised has the forecasts of those that have been examined.
	revised map[int]model.Forecast
	// barred, if not nil, is why none of the model's candidates may run, whatever it gains.
	barred *Objection
	// purse, if not nil, is shared by the kernel's drafts. short is set once it has kept this one from a variant.
	purse *purse
	short bool
}

// open reports whether the draft may still end in a variant.
func (d *draft) open() bool { return d.given != nil || d.contending }

func (c *Chooser) draft(r Request) (*draft, error) {
	plan, err := c.Plan(r.Launch)
	if err != nil {
		return nil, err
	}
	kept, err := keep(plan, r.Launch)
	if err != nil {
		return nil, err
	}
	d := &draft{Decision: &Decision{Result: *kept, Candidates: []Candidate{original}}, request: r, chooser: c}
	if err := c.kernel.CheckShared(r.Launch); err != nil {
		d.Refusals, d.Warnings = plan.Refusals(), []string{err.Error()}
		d.object(&Objection{model.SharedLeftOut, err.Error()})
		return d, nil
	}
	if objection := c.idle(); objection != nil && len(plan.Refusals()) == 0 {
		d.object(objection)
		return d, nil
	}
	if err := d.askModel(plan); err != nil {
		return nil, err
	}
	d.askUser(plan)
	if objection := c.lockstep(plan); objection != nil && d.open() {
		d.objectAloud(objection)
	} else if objection != nil {
		d.barred = objection
	}
	return d, nil
}

func (d *draft) askModel(plan *transform.Plan) error {
	ranking, err := d.chooser.rank(plan, d.request)
	if err != nil {
		return err
	}
	d.ranking, d.revised = ranking, map[int]model.Forecast{}
	d.Warnings = loadWarnings(d.chooser.kernel.Target(), d.request.GPU)
	if m, err := d.chooser.policy.model(); err == nil && !plan.Launches() {
		d.Warnings = append(d.Warnings, modelWarnings(d.request.GPU, m.Info())...)
	}
	d.Candidates, d.Refusals = append(d.Candidates, ranking.candidates()...), ranking.Refusals
	sortBestFirst(d.Candidates)
	d.leaveAlone(ranking.Verdict, ranking.Verdict.String())
	switch objection := unmeasured(plan); {
	case len(ranking.Configs) == 0 && len(d.Refusals) > 0:
		d.Reason = d.Refusals[0].Error()
	case len(ranking.Configs) > 0 && objection != nil:
		d.barred = objection
		d.leaveAlone(objection.Verdict, objection.Reason)
	default:
		d.contending = ranking.Chosen != model.KeepOriginal
		if len(ranking.Vectors) > 0 {
			d.Stage = FromFeatures
		}
	}
	return nil
}

// askUser lets a launch record or a tuned result overrule the model.
func (d *draft) askUser(plan *transform.Plan) {
	given, ok := d.chooser.overruling(d.request)
	switch {
	case !ok:
		d.Untuned = d.chooser.untuned(d.request)
		return
	case given.Config == transform.Original:
		d.contending = false
		d.obey(given)
		return
	}
	d.given = &given
	if err := fits(plan, d.request.Launch, given.Config); err != nil {
		d.dropGiven(err)
	} else if reason := d.chooser.limit(plan, d.request, given.Config); reason != "" {
		d.dropGiven(d.chooser.refusal(reason))
	}
}

// dropGiven gives up a config that cannot run. The model stands in for a tuned result, but not for the user's own word.
func (d *draft) dropGiven(cause error) {
	given := d.given
	if d.given = nil; given.verdict == model.Tuned {
		d.fail(fmt.Errorf("%s: cannot apply %v: %w; the model chooses", given.by, given.Config, cause))
		return
	}
	d.contending = false
	d.leaveAlone(model.RuledOut, fmt.Sprintf("%v is ruled out: %v", given.Config, cause))
	d.fail(fmt.Errorf("%s is left alone at grid %v and block %v: %s names %v: %w",
		d.chooser.kernel.Name(), d.request.Launch.Grid, d.request.Launch.Block, given.by, given.Config, cause))
}

// object closes the draft.
func (d *draft) object(o *Objection) {
	d.given, d.contending, d.barred, d.Stage = nil, false, o, ""
	d.leaveAlone(o.Verdict, o.Reason)
	d.Refusals = slices.Insert(d.Refusals, 0, d.chooser.refusal(o.Reason))
}

// objectAloud is object where a gain is lost that the user can have.
func (d *draft) objectAloud(o *Objection) {
	d.object(o)
	d.Warnings = append(d.Warnings, d.chooser.leftAlone(*o))
}
