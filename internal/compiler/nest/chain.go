package nest

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Chain is a kernel and the stages that it leads to by tail launches. Where one block launches one block of its own
// shape, that block may go on with the next stage itself.
type Chain struct {
	// Stages starts with the kernel. All are analysed for its block, and a site's Child is nil unless it may be a trip.
	Stages []*Member
	// Refusal, if not nil, says why no launch can be a trip.
	Refusal *analysis.Refusal
}

var chains = analysis.Derive(findChain)

// ChainOf returns the chain of a kernel that uses the device runtime, and is not refused.
func ChainOf(k *analysis.Kernel) Chain { return chains.Of(k) }

func findChain(k *analysis.Kernel) Chain {
	c := Chain{Stages: []*Member{newStage(k)}}
	if c.Refusal = c.Stages[0].NoRewrite; c.Refusal != nil {
		return c
	}
	// A stage that cannot be a trip is launched as it was.
	refused := map[*ptx.Function]*analysis.Refusal{}
	var first analysis.Refusals
	for i := 0; i < len(c.Stages); i++ {
		for _, s := range c.Stages[i].Sites {
			why := c.Stages[i].otherShape(s)
			if why == nil {
				s.Child, why = c.stageOf(s.Launch.Child, refused)
			}
			first.Add(why)
		}
	}
	if !slices.ContainsFunc(c.Stages[0].Sites, func(s *Site) bool { return s.Child != nil }) {
		c.Refusal = &append(first, analysis.Refusal{Reason: "no loop: the kernel launches nothing", Line: k.Source().Entry().Line})[0]
	}
	return c
}

// stageOf adds a kernel to the chain if it is not there, or says why it cannot be.
func (c *Chain) stageOf(entry *ptx.Function, refused map[*ptx.Function]*analysis.Refusal) (*Member, *analysis.Refusal) {
	if at := slices.IndexFunc(c.Stages, func(m *Member) bool { return m.Source().Entry() == entry }); at >= 0 {
		return c.Stages[at], nil
	}
	if len(c.Stages) > maxMembers {
		return nil, &analysis.Refusal{Reason: "no loop: the chain has too many stages", Line: entry.Line}
	}
	if refused[entry] == nil {
		m := newStage(c.Stages[0].AnalyseChild(entry, c.Stages[0].Shape()))
		if refused[entry] = m.NoRewrite; m.NoRewrite == nil {
			c.Stages = append(c.Stages, m)
			return m, nil
		}
	}
	return nil, refused[entry]
}

// otherShape returns why a launch is never of one block like the member's own, or nil.
func (m *Member) otherShape(s *Site) *analysis.Refusal {
	in, child, block := s.Start.In(m.Graph().Func), s.Launch.Child, m.Shape().Block
	if child == nil || !child.Defined || !child.IsEntry {
		return m.Refuse(in, "no loop: the next stage is named by a pointer, or is defined in another module")
	}
	differs := func(size ptx.Operand, from uint32) bool {
		return size.Kind == ptx.IntOperand && !size.IsInt(int64(from))
	}
	for d := range 3 {
		if differs(s.Grid[d], 1) || differs(s.Block[d], block[d]) || !accepts(child, block) {
			return m.Refuse(in, "no loop: this does not launch one block of the kernel's own shape")
		}
	}
	return nil
}

func newStage(k *analysis.Kernel) *Member {
	m := newMember(k)
	if m.NoRewrite == nil {
		for _, l := range m.LaunchSites() {
			m.Sites = append(m.Sites, &Site{Launch: l})
		}
		m.NoRewrite = m.needsToEnd()
	}
	return m
}

// needsToEnd returns why the member's block could not stand in for the grid that it launches, nor be stood in for, or nil.
func (m *Member) needsToEnd() *analysis.Refusal {
	g, launchers := m.Graph(), m.VisitorsAlone(m.blocksOf(m.Sites)...)
	for _, s := range m.Sites {
		in := s.Start.In(g.Func)
		opens := func(in *ptx.Instruction) bool {
			return slices.ContainsFunc(m.Sites, func(other *Site) bool { return other.Open.In(g.Func) == in })
		}
		switch {
		case streamOf(g, s.Launch) != stream{known: true, handle: analysis.TailStream}:
			return m.Refuse(in, "no loop: this is not a tail launch, and the next stage would have to wait for it")
		case launchers > 1 || g.MayFollow(s.Open, nil, opens):
			return m.Refuse(in, "no loop: a block may make several tail launches, which run one after another")
		}
	}
	if in := m.Calls().Find(analysis.KeepsRuntimeState); in != nil {
		return m.Refuse(in, "no loop: this may leave state in the device runtime, which a new grid would not have")
	}
	if in := m.readsStaleCache(); in != nil {
		return m.Refuse(in, "no loop: this reads through a cache that only a new grid refreshes")
	}
	if !m.HasPlainArguments() {
		return &analysis.Refusal{Reason: "no loop: the arguments are too large, or aligned too far", Line: m.Source().Entry().Line}
	}
	if in := m.Calls().Find(func(in *ptx.Instruction) bool { return in.Op == ptx.Cvta && in.Has(mod.Param) }); in != nil {
		return m.Refuse(in, "no loop: this takes the address of an argument, which a trip has in shared memory")
	}
	if in := m.Calls().Find(func(in *ptx.Instruction) bool { return in.Class() == ptx.AsyncCopy }); in != nil {
		return m.Refuse(in, "no loop: this copy might land in the next trip")
	}
	// Hardware excuses a thread that has exited, and not one that waits for the next trip.
	spreads := g.Spreads(m.Shape().Block)
	for _, br := range g.Branches {
		if br != nil && br.Syncs().Any(ptx.SyncsWarp) && spreads.Splits(br) {
			return &analysis.Refusal{Reason: "no loop: after this branch some threads may end while others of their warp synchronise", Line: br.Block.Line}
		}
	}
	if in := m.Calls().Find(func(in *ptx.Instruction) bool { return in.Class() == ptx.BlockBarrier && in.HasResult() }); in != nil && m.MayEndApart() {
		return m.Refuse(in, "no loop: some threads may end while others come to this reduction")
	}
	return nil
}

// HasTailLaunch reports whether the member makes one.
func (m *Member) HasTailLaunch() bool {
	return slices.ContainsFunc(m.LaunchSites(), func(l analysis.Launch) bool { return l.Stream.IsInt(analysis.TailStream) })
}

// SlotBytes is the room for the arguments of any stage, and for a stage's number after them.
func (c Chain) SlotBytes() (most int) {
	for _, m := range c.Stages {
		_, bytes := ptx.Offsets(m.Source().Entry().Params)
		most = max(most, (bytes+4+maxArgumentAlign-1)/maxArgumentAlign*maxArgumentAlign)
	}
	return most
}

// StaticShared bounds the shared memory of the loop: that of each stage, and two slots.
func (c Chain) StaticShared() int {
	bytes := 2 * c.SlotBytes()
	for _, m := range c.Stages {
		bytes += m.Needs().StaticShared + maxArgumentAlign
	}
	return bytes
}
