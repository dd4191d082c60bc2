package transform

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/estimates"
	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
)

// Sweep returns the legal configs of a wide search, Original aside. It includes
// the Candidates, and serves to measure what those leave out.
func (p *Plan) Sweep() []Config {
	if p.Launches() {
		return p.launchConfigs()
	}
	var configs []Config
	for c := range p.shapes(anyGrid) {
		configs = append(configs, c)
		if c.Stride == ones && c.Copies() <= 2 {
			configs = append(configs, p.Refinements(c)...)
		}
		for _, c.Lowering = range p.otherLowerings(c) {
			configs = append(configs, c)
		}
	}
	return configs
}

// anyGrid extends in every dimension.
var anyGrid = kernels.Dim3{2, 2, 2}

// shapes yields the legal configs of the search for a grid, with the lowering Auto.
func (p *Plan) shapes(grid kernels.Dim3) iter.Seq2[Config, Geometry] {
	return func(yield func(Config, Geometry) bool) {
		if len(p.kernel().Refusals()) > 0 {
			return
		}
		all := p.blockwise
		if p.regroupable() {
			all = p.regroupings
		}
		size, seen := p.kernel().Graph().Size(), map[Config]bool{}
		for _, c := range append(all(p.dimensions(grid)), neutral) {
			tooLarge := c.Copies() > 2 && c.Copies()*size > maxSweptInstructions
			if seen[c] || tooLarge || c.Copies() == 1 && c.Workgroup == p.block() || c == neutral && len(sparing.Of(p.kernel())) == 0 {
				continue
			}
			seen[c] = true
			if geometry, err := p.Geometry(c); err == nil && !yield(c, geometry) {
				return
			}
		}
	}
}

// maxSweptInstructions bounds the kernel's size times its copies, beyond factor
// 2. Code of that size has long outgrown the instruction cache.
const maxSweptInstructions = 24_000

// varying returns the ids that differ between the copies of a config.
func (p *Plan) varying(c Config) (ids facts.Depends) {
	for _, m := range mappingsOf(c, p.block(), "") {
		ids |= m.varying()
	}
	return ids
}

// otherLowerings returns the lowerings that give other code than Auto.
func (p *Plan) otherLowerings(c Config) (lowerings []Lowering) {
	g, varying := p.kernel().Graph(), p.varying(c)
	varies := func(br *facts.Branch) bool { return br != nil && br.Syncs() == 0 && g.Condition(br).On(varying) }
	if slices.ContainsFunc(g.Branches, varies) {
		lowerings = append(lowerings, Serial)
	}
	if slices.ContainsFunc(g.Branches, func(br *facts.Branch) bool {
		return varies(br) && g.Condition(br).On(facts.Irregular) && (br.Loops || br.Size[0]+br.Size[1] > maxPredicatedCost)
	}) {
		lowerings = append(lowerings, Agree)
	}
	return lowerings
}

// dimensions returns those in which a launch extends, and which the kernel can tell apart.
func (p *Plan) dimensions(grid kernels.Dim3) (used []int) {
	reads := estimates.Of(p.kernel()).Reads
	for d, size := range p.block() {
		if size > 1 || grid[d] > 1 && reads.On(facts.BlockX<<d) {
			used = append(used, d)
		}
	}
	if len(used) == 0 {
		return []int{0}
	}
	return used
}

// spread puts the leading elements of d into the given dimensions.
func spread(d kernels.Dim3, dimensions []int) kernels.Dim3 {
	out := ones
	for i, dimension := range dimensions {
		out[dimension] = d[i]
	}
	return out
}

// product returns every triple that takes each element from its list.
func product(lists [3][]uint32) (all []kernels.Dim3) {
	for _, z := range lists[2] {
		for _, y := range lists[1] {
			for _, x := range lists[0] {
				all = append(all, kernels.Dim3{x, y, z})
			}
		}
	}
	return all
}

// The search for a kernel with one, two and three dimensions.
var (
	workgroups = [3][]kernels.Dim3{
		{{32}, {64}, {128}, {256}, {512}, {1024}},
		{{32, 4}, {32, 8}, {16, 8}, {16, 16}, {8, 16}, {8, 32}, {4, 32}, {64, 2}, {64, 4}, {128, 1}, {256, 1}, {32, 16}, {32, 32}},
		{{32, 4, 1}, {32, 2, 2}, {32, 4, 2}, {16, 4, 2}, {8, 8, 4}, {64, 2, 1}, {128, 1, 1}},
	}
	factors = [3][3][]uint32{
		{{1, 2, 3, 4, 8, 16, 32}, {1}, {1}},
		{{1, 2, 4, 8}, {1, 2, 4, 8, 16}, {1}},
		{{1, 2, 4}, {1, 2, 4}, {1, 2, 4}},
	}
	merges = [3][3][]uint32{
		{{1, 2, 4, 8, 16}, {1}, {1}},
		{{1, 2, 4}, {1, 2, 4}, {1}},
		{{1, 2}, {1, 2}, {1, 2}},
	}
	packs = []uint32{2, 4, 8}
)

// withStrides returns c as it is, with its copies next to each other, and also with its copies a block apart along each
// subset of the dimensions in apart.
func withStrides(c Config, block kernels.Dim3, apart ...int) []Config {
	configs := []Config{c}
	for _, d := range apart {
		for _, other := range configs {
			if c.Factor[d] > 1 && block[d] > 1 {
				other.Stride[d] = block[d]
				configs = append(configs, other)
			}
		}
	}
	return configs
}

// regroupings returns the search for a kernel whose threads may leave their blocks.
func (p *Plan) regroupings(used []int) (configs []Config) {
	for _, workgroup := range workgroups[len(used)-1] {
		for _, factor := range product(factors[len(used)-1]) {
			c := neutral
			c.Workgroup, c.Factor = spread(workgroup, used), spread(factor, used)
			configs = append(configs, withStrides(c, c.Workgroup, used[0])...)
		}
	}
	return configs
}

// threadFactors returns the factors that divide the block and leave it a whole warp. A block of less than two warps may
// be halved.
func (p *Plan) threadFactors() []kernels.Dim3 {
	block := p.block()
	var lists [3][]uint32
	for d, size := range block {
		lists[d] = slices.DeleteFunc([]uint32{1, 2, 3, 4, 5, 7, 8, 16, 32}, func(f uint32) bool { return size%f != 0 })
	}
	return slices.DeleteFunc(product(lists), func(f kernels.Dim3) bool {
		return f != ones && block.Count()/f.Count() < min(gpu.WarpSize, block.Count()/2)
	})
}

// blockwise returns the search for a kernel whose threads must stay in their blocks.
func (p *Plan) blockwise(used []int) (configs []Config) {
	for _, factor := range p.threadFactors() {
		c, block := neutral, p.block()
		c.Factor = factor
		for d := range block {
			block[d] /= factor[d]
		}
		for _, c := range withStrides(c, block, 0, 1, 2) {
			for _, blocks := range product(merges[len(used)-1]) {
				c.Blocks = spread(blocks, used)
				configs = append(configs, c)
			}
			c.Blocks = ones
			for _, c.Pack = range packs {
				if block.Count()*uint64(c.Pack) <= 256 {
					configs = append(configs, c)
				}
			}
		}
	}
	return configs
}

// launchConfigs returns the legal configs of the search for a kernel that launches.
func (p *Plan) launchConfigs() (configs []Config) {
	least := uint32(maxThreshold)
	for _, s := range p.sites() {
		if s.NoInline == nil {
			least = min(least, max(s.Child.LeastThreads(), gpu.WarpSize))
		}
	}
	least, configs = 1<<bits.Len32(least-1), []Config{nestedConfig(Launches{Loop: true})}
	for granularity := range PerGrid + 1 {
		for _, threshold := range []uint32{0, least, 2 * least, 4 * least, 16 * least} {
			for _, factor := range []uint32{0, 2, 4, 8} {
				configs = append(configs, nestedConfig(Launches{Granularity: granularity, Threshold: threshold, Factor: factor}))
			}
		}
	}
	return slices.DeleteFunc(configs, func(c Config) bool { _, err := p.Geometry(c); return err != nil })
}
