package train

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/coarsen/coarsen/features"
)

const (
	// The configs of one workload say much the same, so a large dataset gives only a few of each.
	enoughRows, leastPerProblem = 80_000, 12
	// One problem in blindEvery is learned as it looks with no argument known, so that the risk allows for guesses.
	blindEvery = 3
	// evenGain is the best gain at which a problem weighs half as much as one with nothing to gain. Otherwise the large
	// errors on a few kernels that gain severalfold take the trees' effort from the many where a tenth is at stake.
	evenGain = 0.3
)

// row is a timed config, as the trees see it.
type row struct {
	vector, machine []float64
	label           float64
	// weight is for the risk, and gainWeight for the gain. The mean of each is 1.
	weight, gainWeight float64
}

func (r row) harms() float32 {
	if r.label < -math.Log(harmBeyond) {
		return 1
	}
	return 0
}

// rowsOf returns what a stage learns from. Each kernel has the same weight, and shares it among its problems.
func rowsOf(problems []*problem, machine bool) (rows []row) {
	type kernel struct{ family, name string }
	sizes := map[kernel]float64{}
	for _, p := range problems {
		sizes[kernel{p.workload.Family, p.workload.Name}]++
	}
	var weights, gainWeights float64
	for _, p := range problems {
		sample, best := p.sample(max(enoughRows/len(problems), leastPerProblem), machine)
		for _, c := range sample {
			r := row{vector: c.informed, machine: c.informedMachine, label: c.label}
			if p.draw("blind")%blindEvery == 0 {
				r.vector, r.machine = c.vector, c.machine
			}
			if !machine {
				r.machine = nil
			}
			r.weight = 1 / sizes[kernel{p.workload.Family, p.workload.Name}] / float64(len(sample))
			r.gainWeight = r.weight / (evenGain + best)
			rows, weights, gainWeights = append(rows, r), weights+r.weight, gainWeights+r.gainWeight
		}
	}
	for i := range rows {
		rows[i].weight *= float64(len(rows)) / weights
		rows[i].gainWeight *= float64(len(rows)) / gainWeights
	}
	return rows
}

// draw is a random number that depends on the problem and a word alone.
func (p *problem) draw(word string) uint32 {
	sum := sha256.Sum256([]byte(word + " " + p.workload.Hash + p.workload.Name + p.workload.Size + p.gpu))
	return binary.LittleEndian.Uint32(sum[:])
}

// sample draws n of the configs that were timed, and also returns the best label of all. Those with one copy are
// few and often win, so each is twice as likely to be drawn.
func (p *problem) sample(n int, machine bool) (sample []*choice, best float64) {
	draws, copies := map[*choice]uint32{}, copiesColumn()
	for i := range p.choices {
		c := &p.choices[i]
		if best = max(best, c.label); c.outcome.failed || machine && c.machine == nil {
			continue
		}
		if sample, draws[c] = append(sample, c), p.draw(c.config); c.vector[copies] == 1 {
			draws[c] /= 2
		}
	}
	slices.SortStableFunc(sample, func(a, b *choice) int { return cmp.Compare(draws[a], draws[b]) })
	return sample[:min(len(sample), n)], best
}

var copiesColumn = sync.OnceValue(func() int { return slices.Index(features.Names(), "copies") })
