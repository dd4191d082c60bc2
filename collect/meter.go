package collect

import "sync"

// meter counts the trials of the campaigns that share it.
type meter struct {
	report func(Progress)

	mutex sync.Mutex
	now   Progress
}

// trials counts a group's records.
func (g *group) trials() int {
	count := len(g.sizes)
	for _, j := range g.jobs {
		count += len(j.sizes)
	}
	return count
}

func (m *meter) expect(groups []*group) {
	m.update(func(p *Progress) {
		for _, g := range groups {
			p.Total += g.trials()
		}
	})
}

func (m *meter) advance(s *size) {
	m.update(func(p *Progress) { p.Done, p.Workload = p.Done+1, s.Name })
}

func (m *meter) update(change func(*Progress)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if change(&m.now); m.report != nil {
		m.report(m.now)
	}
}
