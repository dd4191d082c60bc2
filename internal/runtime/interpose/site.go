package interpose

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/coarsen/coarsen/internal/runtime/race"
	"github.com/coarsen/coarsen/transform"
)

// site is the helper's side of one site of a process. Once it has opened, it either races or has a decision.
type site struct {
	*subject
	peer *peer

	// mutex guards the rest. It is not held during a job.
	mutex    sync.Mutex
	decision *decision
	race     *race.Race
	// roster is nil until the site has earned one.
	roster   *roster
	variants map[transform.Config]*variant
	// listing and building are the jobs that are under way.
	listing  bool
	building map[transform.Config]bool

	// arms has the config of each that has been sent, and order is the last.
	arms  []transform.Config
	order order
	// last is the latest report, and samples are those that the race has not had.
	last    report
	samples []race.Sample
	checks  map[transform.Config]check
	closed  bool
}

func newSite(s *subject, p *peer) *site {
	return &site{
		subject: s, peer: p, arms: []transform.Config{transform.Original},
		variants: map[transform.Config]*variant{}, building: map[transform.Config]bool{}, checks: map[transform.Config]check{},
	}
}

// open sends the first order.
func (s *site) open() {
	if d := s.decide(); d != nil {
		s.server.warn(d.Warnings...)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.decision, s.variants[d.Config] = d, d.Variant
		s.send(race.Order{Rest: d.Config}, d.Reason)
		return
	}
	s.enterRace()
}

// send gives an order, after the arms that it needs.
func (s *site) send(next race.Order, reason string) {
	s.order = order{Site: s.Site, Serial: s.order.Serial + 1, Pause: next.Pause, Rest: s.armOf(next.Rest), Span: uint32(next.Span)}
	for _, config := range next.Steps {
		if arm := s.armOf(config); arm != 0 || config == transform.Original {
			s.order.Steps[s.order.StepCount] = uint8(arm)
			s.order.StepCount++
		}
	}
	s.peer.send(frame(orderMessage, encode(s.order, reason)))
}

// armOf sends a config's variant if that has not been done. It returns 0 if there is none.
func (s *site) armOf(config transform.Config) uint32 {
	at := slices.Index(s.arms, config)
	if v := s.variants[config]; at < 0 && v != nil && v.Failure == "" && len(s.arms) < maxArms {
		at, s.arms = len(s.arms), append(s.arms, config)
		s.peer.send(armFrame(s.Site, at, config, v))
	}
	return uint32(max(at, 0))
}

func (s *site) takeReport(r report) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.last = r
	for _, timed := range r.samples {
		if timed.Arm < uint64(len(s.arms)) {
			s.samples = append(s.samples, race.Sample{Config: s.arms[timed.Arm], Launch: timed.Launch, Blocks: timed.Blocks, Time: time.Duration(timed.Nanoseconds), Span: timed.Span})
		}
	}
	if s.race == nil {
		return
	}
	isOver := r.Finished == s.order.Serial
	for arm, config := range s.arms {
		if r.Retired>>arm&1 != 0 {
			isOver = isOver || arm == int(s.order.Rest)
			s.race.Withdraw(config)
		}
	}
	if isOver {
		s.record()
		s.advance(true)
	}
}

// record gives the race what has been reported.
func (s *site) record() {
	slices.SortFunc(s.samples, func(a, b race.Sample) int { return cmp.Compare(a.Launch, b.Launch) })
	s.race.Record(s.last.Launches, s.samples)
	s.samples = nil
	s.storeRace(s.race)
}

// close ends the site's part in this run. What it has earned is still built, for the next.
func (s *site) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed = true; s.race != nil {
		s.record()
		s.advance(false)
	}
}
