package interpose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/coarsen/coarsen/internal/runtime/race"
	"github.com/coarsen/coarsen/transform"
)

// A roster is made this long at once, whatever has been earned. With --check, checkedAtOnce are built before the first launch.
const rosterLength, checkedAtOnce = maxArms - 1, 6

// enterRace takes up what earlier runs have left.
func (s *site) enterRace() {
	kept, listed := s.loadRace(), load[roster](s.rosterKey())
	if kept.Begin(); s.server.options.NoEarly {
		kept.ForgetChain()
	}
	var built []*variant
	if s.server.options.Check {
		listed, built = s.buildToCheck(listed)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.race, s.roster = kept, listed
	for i, v := range built {
		s.variants[listed.Shortlist[i]] = v
		s.armOf(listed.Shortlist[i])
	}
	s.advance(true)
}

func (s *site) buildToCheck(listed *roster) (*roster, []*variant) {
	ctx, cancel := context.WithTimeout(s.server.ctx, patience)
	defer cancel()
	if listed == nil {
		listed = s.list(ctx, roster{}, transform.Original)
	}
	built := make([]*variant, min(len(listed.Shortlist), checkedAtOnce))
	var jobs sync.WaitGroup
	for i := range built {
		jobs.Go(func() { built[i] = s.variantOf(ctx, listed.Shortlist[i]) })
	}
	jobs.Wait()
	return listed, built
}

// advance enters the variants that the site has earned and starts the jobs for those that are missing. It sends an order
// if one is due, or if there is more to try and the last is only pausing. The mutex is held.
func (s *site) advance(due bool) {
	entered := s.enterEarned()
	entered = s.enterChain() || entered
	if s.closed {
		return
	}
	next := s.race.Next()
	for _, config := range append([]transform.Config{next.Rest}, next.Steps...) {
		if config == transform.Original {
			continue
		}
		// One that an earlier run entered may have left the cache, or have failed a check.
		if v := s.fetch(config, 0); v != nil && v.Failure != "" {
			s.race.Withdraw(config)
			s.advance(due)
			return
		}
	}
	if due || (entered || next.Rest != s.arms[s.order.Rest]) && (s.order.Pause > 0 || s.order.StepCount == 0) {
		if next.Pause == 0 && !slices.ContainsFunc(next.Steps, s.canRun) {
			next.Pause = idlePause
		}
		s.send(next, s.reason())
	}
}

// idlePause keeps a site with nothing that it can time from reporting at every launch.
const idlePause = 1000

func (s *site) canRun(config transform.Config) bool {
	return config == transform.Original || s.variants[config] != nil
}

func (s *site) reason() string {
	if s.roster != nil && s.roster.Reason != "" {
		return s.roster.Reason
	}
	return s.race.Standing().Reason
}

// enterEarned enters variants in the order of their promise, so one that is missing holds up those after it.
func (s *site) enterEarned() (entered bool) {
	complete := true
	for place, config := range s.earned(s.race.Want()) {
		if s.race.Knows(config) {
			continue
		}
		switch v := s.fetch(config, place); {
		case v == nil:
			complete = false
		case v.Failure != "":
			s.race.Withdraw(config)
		case complete:
			s.race.Enter(config)
			entered = true
		}
	}
	return entered
}

// enterChain enters the variants that start early, once they are due and all are built.
func (s *site) enterChain() (entered bool) {
	due, withFavourite := s.race.WantsChain()
	if !due || s.API == openCLAPI || s.server.options.NoEarly {
		return false
	}
	configs := []transform.Config{s.race.Leader.WithEarly(true)}
	if withFavourite && s.roster == nil {
		s.startListing(roster{}, transform.Original)
		return false
	} else if withFavourite && len(s.roster.Shortlist) > 0 && s.roster.Shortlist[0] != s.race.Leader {
		configs = append(configs, s.roster.Shortlist[0].WithEarly(true))
	}
	complete := true
	configs = slices.DeleteFunc(configs, func(c transform.Config) bool {
		v := s.fetch(c, 0)
		complete = complete && v != nil
		return v == nil || v.Failure != ""
	})
	if complete {
		s.race.EnterChain(configs)
	}
	return complete && len(configs) > 0
}

// earned returns the configs that are wanted, as far as the roster has them, and has the rest listed.
func (s *site) earned(want race.Want) []transform.Config {
	if s.roster == nil {
		if want.Shortlist > 0 {
			s.startListing(roster{}, transform.Original)
		}
		return nil
	}
	near, listed := s.roster.Neighbours[want.Around]
	if want.Neighbours > 0 && want.Around != transform.Original && !listed {
		s.startListing(*s.roster, want.Around)
	}
	return slices.Concat(s.roster.Shortlist[:min(want.Shortlist, len(s.roster.Shortlist))], near[:min(want.Neighbours, len(near))])
}

func (s *site) startListing(before roster, around transform.Config) {
	if s.listing {
		return
	}
	s.listing = true
	s.server.workshop.add(job{s.race.Spent(), func() {
		listed := s.list(s.server.ctx, before, around)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.roster, s.listing = listed, false
		// The reason is news.
		s.advance(listed.Reason != "" && s.order.Pause > 0)
	}})
}

// fetch returns a variant, or else nil and has it built. The further down its place, the less urgent that is.
func (s *site) fetch(config transform.Config, place int) *variant {
	if s.variants[config] != nil || s.building[config] {
		return s.variants[config]
	}
	if s.variants[config] = load[variant](s.variantKey(config)); s.variants[config] != nil {
		return s.variants[config]
	}
	s.building[config] = true
	s.server.workshop.add(job{s.race.Spent() / time.Duration(place+2), func() {
		v := s.variantOf(s.server.ctx, config)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.variants[config], s.building[config] = v, false
		s.advance(false)
	}})
	return nil
}

// list returns a roster with the neighbours of a config added, or for the original, with its shortlist.
func (s *subject) list(ctx context.Context, listed roster, around transform.Config) *roster {
	listed.Neighbours = maps.Clone(listed.Neighbours)
	if listed.Neighbours == nil {
		listed.Neighbours = map[transform.Config][]transform.Config{}
	}
	configs, err := attempt(func() ([]transform.Config, error) { return s.configsAround(ctx, around) })
	if around == transform.Original {
		listed.Shortlist = configs
	} else {
		listed.Neighbours[around] = configs
	}
	failed := ctx.Err() != nil
	if err != nil && !failed {
		listed.Reason, failed = s.reasonOf(err)
	}
	if !failed {
		store(s.server, s.rosterKey(), &listed)
	}
	return &listed
}

func (s *subject) configsAround(ctx context.Context, around transform.Config) (configs []transform.Config, err error) {
	p, err := s.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if around != transform.Original {
		return p.chooser.Neighbours(p.request, around, rosterLength)
	}
	shortlist, err := p.chooser.Shortlist(ctx, p.request, rosterLength)
	for _, candidate := range shortlist.Candidates {
		configs = append(configs, candidate.Config)
	}
	if err == nil && len(configs) == 0 {
		err = leftAloneError(cmp.Or(shortlist.Reason, "no config suits its launch"))
	}
	return configs, err
}

// maxVariantsInMemory lets the sites of one shape share a build, also where the cache takes nothing.
const maxVariantsInMemory = 64

// variantOf never fails, but may return a Failure. Those are not stored, as the next run may have more time or disk.
func (s *subject) variantOf(ctx context.Context, config transform.Config) *variant {
	key := s.variantKey(config)
	v, err := s.server.variants.Get(ctx, key, maxVariantsInMemory, func() (*variant, error) {
		if kept := load[variant](key); kept != nil {
			return kept, nil
		}
		return attempt(func() (*variant, error) {
			p, err := s.prepare(ctx)
			if err != nil {
				return nil, err
			}
			v, err := p.build(ctx, config)
			if err == nil {
				store(s.server, key, v)
			}
			return v, err
		})
	})
	if err == nil {
		return v
	}
	if ctx.Err() == nil && !errors.As(err, new(leftAloneError)) {
		s.server.warn(fmt.Sprintf("%s runs without its variant %v: %v", nameOf(s.entry), config, err))
	}
	return &variant{Failure: err.Error()}
}
