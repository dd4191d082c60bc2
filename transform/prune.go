package transform

import (
	"cmp"
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
)

const (
	maxCandidates = 150
	// minCandidates configs with several copies are kept even if all are expected to spill, since the estimate may be
	// wrong. They have at most fewCopies, or two if they are bulky: ptxas can take many minutes over more.
	minCandidates, fewCopies = 4, 4
	// hopeless is the handicap from which a config is left out even if there are fewer than maxCandidates.
	hopeless = 10
	// maxBulk is the bulk past which a config is hopeless. ptxas takes seconds over
	// such a variant, and its code has outgrown the instruction cache.
	maxBulk = 5000
)

// Candidates returns the configs that are worth predicting or measuring, Original
// aside: the part of the Sweep that is most likely to hold the fastest.
func (p *Plan) Candidates() []Config { return p.candidates(anyGrid) }

// CandidatesAt is Candidates for one launch. It spends none of them on a dimension y or z in which that is flat.
func (p *Plan) CandidatesAt(launch kernels.Launch) []Config {
	return p.candidates(kernels.Dim3{anyGrid[0], launch.Grid[1], launch.Grid[2]})
}

func (p *Plan) candidates(grid kernels.Dim3) []Config {
	if len(p.kernel().Refusals()) > 0 {
		return nil
	}
	if p.Launches() {
		return p.launchConfigs()
	}
	var configs []Config
	handicaps, loads, code, crosswise := map[Config]float64{}, p.loads(), p.code(), p.crosswise()
	for c, geometry := range p.shapes(grid) {
		handicap := p.handicap(c, geometry, loads, crosswise)
		if c.Copies() > 2 && code.bulk(c) > maxBulk {
			handicap += 2*hopeless + float64(c.Copies())
		}
		configs, handicaps[c] = append(configs, c), handicap
		// Interleaving a data-driven region multiplies its cost where lanes disagree.
		if c.Copies() <= 4 && slices.Contains(p.otherLowerings(c), Agree) {
			c.Lowering = Agree
			configs, handicaps[c] = append(configs, c), handicap+0.5
		}
	}
	ranked := slices.Clone(configs)
	slices.SortStableFunc(ranked, func(a, b Config) int { return cmp.Compare(handicaps[a], handicaps[b]) })
	kept, coarsened := map[Config]bool{}, 0
	for _, c := range ranked[:min(len(ranked), maxCandidates)] {
		few := c.Copies() <= 2 || c.Copies() <= fewCopies && code.bulk(c) <= maxBulk
		if kept[c] = handicaps[c] < hopeless || coarsened < minCandidates && few; c.Copies() > 1 {
			coarsened++
		}
	}
	return slices.DeleteFunc(configs, func(c Config) bool { return !kept[c] })
}

func coarsening(c Config) estimates.Coarsening {
	return estimates.Coarsening{Regrouped: c.regroups(), Factor: c.Factor, Blocks: c.Blocks}
}

// loadCount says how often a thread loads through addresses of one dependence.
type loadCount struct {
	depends facts.Depends
	count   float64
}

func (p *Plan) loads() (loads []loadCount) {
	profile := estimates.Of(p.kernel())
	for _, a := range profile.Accesses {
		if a.Instr.Class() != ptx.Load {
			continue
		}
		i := slices.IndexFunc(loads, func(l loadCount) bool { return l.depends == a.Depends })
		if i < 0 {
			i, loads = len(loads), append(loads, loadCount{depends: a.Depends})
		}
		loads[i].count += profile.Trips[a.Block.ID]
	}
	return loads
}

// crosswise reports whether some access is closer together along y than along x,
// as in a transpose. Narrow workgroups then have a use.
func (p *Plan) crosswise() bool {
	return slices.ContainsFunc(estimates.Of(p.kernel()).Accesses, func(a estimates.Access) bool {
		x, y := max(a.ThreadStride[0], -a.ThreadStride[0]), max(a.ThreadStride[1], -a.ThreadStride[1])
		return y > 0 && y < x
	})
}

// handicap ranks configs by how far they lie from those that usually win: blocks
// of 128 to 256 threads with 4 to 8 copies each, and more copies only as far as
// they share loads. Its unit is about one doubling in the wrong direction.
func (p *Plan) handicap(c Config, geometry Geometry, loads []loadCount, crosswise bool) float64 {
	threads, copies := float64(geometry.Block.Count()), float64(c.Copies())
	if copies == 1 {
		return math.Inf(-1)
	}
	outside := func(x, lo, hi float64) float64 { return math.Log2(max(lo/x, x/hi, 1)) }
	before, after := 1.0, 1.0
	for _, l := range loads {
		before += l.count * copies
		after += l.count * float64(coarsening(c).Copies(l.depends))
	}
	handicap := 0.5*outside(threads, 128, 256) + 0.3*outside(copies, 4, 8) - 1.2*math.Log2(before/after)
	if c.Stride[0] == 1 && c.Factor[0] > 4 {
		handicap += 0.5 // wider than a vector of words
	}
	if c.regroups() {
		// The factor matters more than the workgroup does, so large workgroups make way for more factors.
		handicap += 0.4 * outside(threads, 1, 128)
		if !crosswise {
			handicap += 0.3 * outside(float64(c.Workgroup[0]), 16, gpu.MaxThreadsPerBlock)
		}
	}
	if c.Stride[1] > 1 || c.Stride[2] > 1 {
		handicap += 0.5
	}
	if c.Factor != ones && (c.Blocks != ones || c.Pack > 1) {
		handicap += 0.3
	}
	if !p.fits(c, geometry.Block) {
		handicap += 2*hopeless + copies
	}
	return handicap
}
