package transform

import (
	"errors"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
)

// maxVariantInstructions bounds the kernel's size times its copies.
const maxVariantInstructions = 2_000_000

// Geometry returns how the variant for a config is launched, without writing it.
// An illegal config gives a Refusal.
func (p *Plan) Geometry(c Config) (Geometry, error) {
	g := p.originalGeometry()
	if c == Original {
		return g, nil
	}
	if refusals := p.kernel().Refusals(); len(refusals) > 0 {
		return Geometry{}, Refusal(refusals[0])
	}
	if err := c.check(); err != nil {
		return Geometry{}, p.refuse("%v", err)
	}
	if c.Early {
		if err := p.checkEarly(); err != nil {
			return Geometry{}, err
		}
		return p.Geometry(c.WithEarly(false))
	}
	if c.Nested() || p.Launches() {
		if err := p.checkLaunches(c); err != nil {
			return Geometry{}, err
		}
	}
	mappings := mappingsOf(c, p.block(), "")
	for _, m := range mappings {
		if err := p.checkMapping(m, len(mappings) > 1); err != nil {
			return Geometry{}, err
		}
		g.Block = m.to
		if m.level != threadLevel {
			g.GridNum, g.GridDen = m.gridRatio()
		}
		if align := p.kernel().Needs().DynamicAlign; align > 0 && m.sharedCopies() > 1 {
			g.SharedCopies, g.SharedAlign = m.sharedCopies(), uint32(align)
		}
	}
	return g, p.checkLimits(c, g)
}

// Refusals returns why the kernel has no variant, or why it lacks those of a whole level, or why some of its
// launches stay as they are.
func (p *Plan) Refusals() []Refusal {
	refusals := published(p.kernel().Refusals())
	if len(refusals) > 0 {
		return refusals
	}
	if p.Launches() {
		return p.launchRefusals()
	}
	for _, c := range p.simplest() {
		var r Refusal
		if _, err := p.Geometry(c); errors.As(err, &r) && !slices.Contains(refusals, r) {
			refusals = append(refusals, r)
		}
	}
	return refusals
}

// Launchable returns those of the configs that are legal, and whose variants can take the grid of a launch.
func (p *Plan) Launchable(configs []Config, launch kernels.Launch) []Config {
	return slices.DeleteFunc(slices.Clone(configs), func(c Config) bool {
		geometry, err := p.Geometry(c)
		if err == nil {
			_, err = geometry.Launch(launch)
		}
		return err != nil
	})
}

// simplest returns the smallest config of each level that the kernel's candidates come from. Where it is refused, so is
// the whole level.
func (p *Plan) simplest() []Config {
	c, block := neutral, p.block()
	if p.regroupable() {
		c.Workgroup, c.Factor[0], c.Stride[0] = kernels.Dim3{gpu.WarpSize, 1, 1}, 2, gpu.WarpSize
		return []Config{c}
	}
	merged := neutral
	merged.Blocks[0] = 2
	for d, size := range slices.Backward(block[:]) {
		if size%2 == 0 {
			c.Factor[d], c.Stride[d] = 2, size/2
			return []Config{c, merged}
		}
	}
	return []Config{merged}
}

// regroupable reports whether threads may leave their blocks.
func (p *Plan) regroupable() bool {
	needs := p.kernel().Needs()
	return !needs.Blocks && (!needs.Warps || p.block()[0]%gpu.WarpSize == 0)
}

// checkMapping refuses a mapping that could change a result. combined says that
// another mapping comes before or after it.
func (p *Plan) checkMapping(m *mapping, combined bool) error {
	needs := p.kernel().Needs()
	if m.to.Count() > gpu.MaxThreadsPerBlock || m.to[2] > gpu.MaxBlockZ {
		return p.refuse("the variant's block would be %s, and a block has at most %d threads, %d of them in z", shape(m.to), gpu.MaxThreadsPerBlock, gpu.MaxBlockZ)
	}
	for d := range 3 {
		if m.level == threadLevel && m.from[d]%m.factor[d] != 0 {
			return p.refuse("at thread level the factor must divide the block, and %d does not divide %d", m.factor[d], m.from[d])
		}
		if m.to[d]%m.stride[d] != 0 {
			return p.refuse("the stride must divide the variant's block, and %d does not divide %d", m.stride[d], m.to[d])
		}
	}
	switch {
	case m.level == regrouped && needs.Blocks:
		return p.refuse("the kernel uses shared memory, a barrier, the scope of a block or a cooperative launch, so its threads must stay in their blocks; use a t, b or p config")
	case needs.Warps && !m.keepsWarps():
		return p.refuse("the kernel uses warp operations or lane ids, and this config would not keep each warp whole, lane for lane")
	case m.sharedCopies() > 1 && needs.NoMerging != nil:
		return Refusal(*needs.NoMerging)
	case m.level == packed:
		return p.checkPacking(m)
	}
	return p.checkDivergence(m, combined)
}

// checkDivergence refuses a mapping whose copies may part around a barrier or a warp operation in a way that cannot be
// lowered.
func (p *Plan) checkDivergence(m *mapping, combined bool) error {
	g := p.kernel().Graph()
	switch d := g.Divergence(m.varying(), m.from); {
	case d.SplitsBarrier != nil && m.level == threadLevel:
		return p.refuseBranch(d.SplitsBarrier, "no thread-level variant: threads may take this branch differently before a barrier, and copies from one block cannot pass a barrier one by one")
	case d.Votes != nil && p.kernel().Source().Module().Version.Before(6, 0):
		return p.refuse("copies may branch differently around a barrier or warp operation, and the votes that settle that need PTX 6.0; raise .version")
	case combined && (d.Votes != nil || d.Synchronised && m.level == threadLevel):
		return p.refuse("two levels cannot be combined where copies may branch differently around a barrier or warp operation")
	}
	return nil
}

// checkPacking refuses blocks that could not share their barriers: those must
// come in the same order in every block, until a block ends.
func (p *Plan) checkPacking(m *mapping) error {
	g := p.kernel().Graph()
	for _, b := range g.Blocks {
		for _, in := range b.Instrs {
			if in.Class() == ptx.BlockBarrier && in.HasResult() {
				return Refusal(*p.kernel().Refuse(in, "this barrier counts over one block, so blocks cannot be packed"))
			}
		}
		br := g.Branches[b.ID]
		if br == nil || !br.Syncs().Any(ptx.SyncsBlock) || !g.Condition(br).On(facts.BlockX|facts.OwnBlock|facts.OwnThread) {
			continue
		}
		_, exits := br.ExitSide()
		ends := br.Join == g.Exit() && !(br.Effects[0] & br.Effects[1]).Any(ptx.SyncsBlock) && m.from.Count()%gpu.WarpSize == 0
		if !exits && !ends {
			return p.refuseBranch(br, "blocks may take this branch differently around a barrier, so they cannot be packed")
		}
	}
	return nil
}

// checkLimits refuses a config whose variant would pass a limit of the hardware or of the engine.
func (p *Plan) checkLimits(c Config, g Geometry) error {
	k := p.kernel()
	needs, module := k.Needs(), k.Source().Module()
	clones := int(c.Blocks.Count()) * int(c.Pack)
	shared := clones*needs.StaticShared + int(g.sharedBytes(k.Shape().SharedBytes))
	if needs.DynamicAlign > 0 {
		shared = (shared + needs.DynamicAlign - 1) / needs.DynamicAlign * needs.DynamicAlign
	}
	_, params := ptx.Offsets(k.Source().Entry().Params)
	limit := gpu.ClassicParamBytes
	if !module.Version.Before(8, 1) && module.Target.SM >= 70 && params > gpu.ClassicParamBytes {
		limit = gpu.MaxParamBytes
	}
	switch {
	case clones > 1 && shared > gpu.DefaultSharedBytes && (needs.StaticShared > 0 || needs.DynamicAlign > 0):
		return p.refuse("%d blocks in one would need %d bytes of shared memory, and a block gets %d without opting in", clones, shared, gpu.DefaultSharedBytes)
	case clones > 1 && needs.DynamicAlign > 0 && module.Version.Before(4, 1):
		return p.refuse("sharing out dynamic shared memory needs PTX 4.1; raise .version")
	case needs.LocalBytes*c.Copies() > gpu.MaxLocalBytes:
		return p.refuse("%d copies would need more than the %d KiB of local memory that a thread can have", c.Copies(), gpu.MaxLocalBytes>>10)
	case needs.Recurses:
		return p.refuse("the kernel recurses, and ptxas now and then miscompiles a recursive call in which the lanes of a warp part")
	case (params+3)/4*4+12 > limit:
		return p.refuse("the parameters take %d of %d bytes, which leaves no room for the original grid", params, limit)
	case k.Graph().Size()*c.Copies() > maxVariantInstructions:
		return p.refuse("%d copies would pass the limit of %d instructions", c.Copies(), maxVariantInstructions)
	}
	return nil
}
