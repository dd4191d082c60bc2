package transform

// tier says what one version of a variant may assume about its launch. PTX
// promises neither that indices do not wrap nor that pointers are aligned, so a
// variant tests its launch and runs the first version whose assumptions hold.
// The tests read only arguments and the grid, so all threads choose alike.
type tier struct {
	name                                         string
	assumesAlignment, assumesRange, assumesDense bool
	// oneByOne runs the whole kernel copy by copy: the least code.
	oneByOne bool
}

// maxVersionedInstructions is the kernel's size times its copies up to which
// several versions are worth the time that ptxas takes over them.
const maxVersionedInstructions = 12_000

// tiers returns the versions to try, best first. The last assumes nothing.
func (p *Plan) tiers(c Config) []tier {
	needs := p.kernel().Needs()
	plain := tier{name: "any launch"}
	switch {
	case !p.affordsVersions(c):
		return []tier{plain}
	case needs.Blocks || needs.Warps || c.Copies() == 1:
		return []tier{{name: "aligned arguments", assumesAlignment: true}, plain}
	}
	plain.oneByOne = true
	return []tier{
		{name: "aligned arguments and small indices", assumesAlignment: true, assumesRange: true},
		{name: "small indices", assumesRange: true},
		plain,
	}
}

func (p *Plan) affordsVersions(c Config) bool {
	return c.Copies()*p.kernel().Graph().Size() <= maxVersionedInstructions
}

// hostTiers returns those of a variant that the host launches. That is told the original grid, which the test of a dense
// launch needs.
func (p *Plan) hostTiers(c Config) []tier {
	usual := p.tiers(c)
	if c.Copies() == 1 || !p.affordsVersions(c) || denseForms.Of(p.kernel()) == nil {
		return usual
	}
	// With strides that it does not know, each copy keeps its own pointers. All versions get the registers of the greediest.
	if last := usual[len(usual)-1]; last.oneByOne && c.Copies() > fewCopies && p.VectorFactor() > 0 {
		usual = []tier{last}
	}
	return append([]tier{{name: "a dense launch", assumesAlignment: true, assumesRange: true, assumesDense: true}}, usual...)
}

// body takes a config that maps threads through the passes up to perEntry. It returns the best version, with the
// others as its fallbacks.
func (p *Plan) body(c Config, tiers []tier, geometry Geometry, entry string, after observer) *unit {
	c, rounds := p.inRounds(c)
	var built []*unit
	for _, t := range tiers {
		if len(built) > 0 {
			last := built[len(built)-1]
			if !last.tier.assumesDense && !last.algebra.Assumes() {
				break
			}
			if !t.assumesAlignment && t.assumesRange && !last.algebra.AssumesAlignment() {
				continue
			}
			if !t.assumesAlignment {
				c = p.coalesced(c, geometry)
			}
		}
		u := p.newUnit(t.name, after)
		u.config, u.geometry, u.entry, u.tier = c, geometry, entry, t
		u.run(beforeMappings)
		for _, u.mapping = range mappingsOf(c, p.block(), entry) {
			u.run(perMapping)
		}
		u.run(afterMappings)
		built = append(built, u)
	}
	best := built[0]
	best.name, best.fallbacks, best.rounds = entry, built[1:], rounds
	return best
}

// coalesced returns c with its copies a block apart in x. Neighbouring copies
// pay only with vector accesses; without them each warp would scatter its loads.
func (p *Plan) coalesced(c Config, geometry Geometry) Config {
	apart := c
	if c.Factor[0] > 1 && c.Stride[0] == 1 {
		apart.Stride[0] = geometry.Block[0]
	}
	if _, err := p.Geometry(apart); err != nil {
		return c
	}
	return apart
}
