package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/transform/internal/batching"
)

// Launches reports whether the kernel uses CUDA's device runtime. Only Nested configs apply to such a kernel.
func (p *Plan) Launches() bool { return p.kernel().Needs().Launches }

// sites returns the launches of the kernel and of all its children.
func (p *Plan) sites() (sites []*nest.Site) {
	for _, m := range nest.Of(p.kernel()) {
		sites = append(sites, m.Sites...)
	}
	return sites
}

// launchRefusals returns why some launches stay as they are.
func (p *Plan) launchRefusals() []Refusal {
	var refusals analysis.Refusals
	root := nest.Of(p.kernel())[0]
	refusals.Add(root.NoRewrite)
	for _, s := range p.sites() {
		if !p.loops(s) {
			refusals.Add(s.NoMerge)
		}
	}
	for _, s := range p.sites() {
		if !p.loops(s) {
			refusals.Add(s.NoInline)
		}
	}
	if root.HasTailLaunch() {
		refusals.Add(nest.ChainOf(p.kernel()).Refusal)
	}
	if len(p.sites()) == 0 && len(refusals) == 0 {
		return []Refusal{p.refuse("the kernel uses the device runtime, which keeps state for each thread, but launches nothing")}
	}
	return published(refusals)
}

// loops reports whether a site is a tail launch of a kernel that has the config loop.
func (p *Plan) loops(s *nest.Site) bool {
	return s.Stream.IsInt(analysis.TailStream) && nest.ChainOf(p.kernel()).Refusal == nil
}

func (p *Plan) checkLoop() error {
	chain := nest.ChainOf(p.kernel())
	if chain.Refusal != nil {
		return Refusal(*chain.Refusal)
	}
	if bytes := chain.StaticShared() + int(p.kernel().Shape().SharedBytes); bytes > gpu.DefaultSharedBytes {
		return p.refuse("the loop takes %d bytes of shared memory, and a block gets %d without opting in", bytes, gpu.DefaultSharedBytes)
	}
	return nil
}

// checkLaunches refuses a config that is not for this kind of kernel, or of which a part would do nothing.
func (p *Plan) checkLaunches(c Config) error {
	switch {
	case !p.Launches():
		return p.refuse("the kernel launches no grids, so there are none to merge")
	case !c.Nested():
		return p.refuse("the kernel launches grids into the streams of its blocks and threads, so those must stay as they are; use a config such as grid or i128")
	case c.Launches.Loop:
		return p.checkLoop()
	}
	n := p.merger(c.Launches, "")
	some := func(does func(*nest.Site) bool) bool { return slices.ContainsFunc(n.ReachedSites(), does) }
	coarsens := func(m *nest.Member) bool {
		child, _ := childConfig(m, c.Launches.Factor)
		return child != Original
	}
	refusal := func(otherwise string) error {
		return append(p.launchRefusals(), p.refuse("%s", otherwise))[0]
	}
	switch {
	case c.Launches.Granularity != Unmerged && !some(n.Merges):
		return refusal("no child has room for the shared memory that merging takes")
	case c.Launches.Threshold != 0 && !some(n.Inlines):
		if some(func(s *nest.Site) bool { return s.NoInline == nil }) {
			return p.refuse("no child has a block of at most %d threads", c.Launches.Threshold)
		}
		for _, s := range p.sites() {
			if s.NoMerge == nil {
				return Refusal(*s.NoInline)
			}
		}
		return refusal("no child can run inside its parent")
	case c.Launches.Factor != 0 && !some(func(s *nest.Site) bool { return n.Merges(s) && coarsens(s.Child) }):
		return p.refuse("no child can be coarsened by %d: that takes one block shape at every launch, no launches of its own, and a legal t or b config", c.Launches.Factor)
	case p.kernel().Needs().StaticShared+int(p.kernel().Shape().SharedBytes)+batching.GroupBytes > gpu.DefaultSharedBytes:
		return p.refuse("the config takes %d bytes of shared memory, and a block gets %d without opting in", batching.GroupBytes, gpu.DefaultSharedBytes)
	}
	return nil
}
