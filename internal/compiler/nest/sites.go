package nest

import (
	"github.com/ianlancetaylor/demangle"

	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Site is a launch, with what may become of it.
type Site struct {
	analysis.Launch
	// Child is nil if its code is not at hand.
	Child *Member
	// NoMerge says why the launch cannot join others in one grid, and NoInline why its child cannot run in its parent.
	NoMerge, NoInline *analysis.Refusal
}

// Recordable reports whether the launch can be written down, and made from that record.
func (s *Site) Recordable() bool { return s.Child != nil && s.Child.HasPlainArguments() }

// judge sets NoMerge and NoInline for one of the member's sites.
func (m *Member) judge(s *Site) {
	refuse := func(format string, args ...any) *analysis.Refusal {
		return m.Refuse(s.Start.In(m.Graph().Func), format, args...)
	}
	switch c := s.Child; {
	case c == nil:
		s.NoMerge = refuse("the child is named by a pointer, is defined in another module, or is one of over %d", maxMembers)
	case c.NoRewrite != nil:
		why := *c.NoRewrite
		why.Reason = "the child " + ptx.Demangle(s.Launch.Child.Name, demangle.NoParams) + " stays as it is: " + why.Reason
		s.NoMerge = &why
	case !c.HasPlainArguments():
		s.NoMerge = refuse("the child's arguments take over %d bytes, or are aligned to over %d", maxArgumentBytes, maxArgumentAlign)
	default:
		s.NoMerge = m.keepsOrder(s)
	}
	if s.NoInline = s.NoMerge; s.NoInline == nil {
		if reason := s.Child.needsOwnGrid(); reason != "" {
			s.NoInline = refuse("no thresholding: the child %s, so it cannot run inside its parent", reason)
		}
	}
}

// needsFailedLaunches returns why no child may run inside the member, or nil.
//
// A launch that CUDA refuses can hang the device runtime while other lanes of its warp are in a loop with atomics, as
// those that run a child may be. So a parent that runs children leaves such launches out. It cannot do that if the
// kernel would notice, or if a launch cannot be checked beforehand.
func (m *Member) needsFailedLaunches() *analysis.Refusal {
	const reason = "no thresholding: %s, and a failing launch can hang a warp that also runs children"
	if in := m.Calls().Find(analysis.ReadsLastError); in != nil {
		return m.Refuse(in, reason, "the kernel checks for errors")
	}
	for _, s := range m.Sites {
		in := s.Start.In(m.Graph().Func)
		if status, returned := m.Graph().Result(s.Start); returned && m.Graph().IsRead(status) {
			return m.Refuse(in, reason, "the kernel checks for errors")
		}
		if !s.Recordable() {
			return m.Refuse(in, reason, "this launch cannot be checked beforehand")
		}
	}
	return nil
}

// needsOwnGrid returns what keeps the threads of a member from running one after another in one thread of its parent, or "".
func (m *Member) needsOwnGrid() string {
	switch {
	case m.Needs().Launches:
		return "launches grids itself"
	case m.Needs().Blocks:
		return "uses shared memory, barriers or the scope of a block"
	case m.Needs().Warps:
		return "uses warp operations or lane ids"
	case m.readsStaleCache() != nil:
		return "reads through a cache that only a new grid refreshes"
	}
	return ""
}

// readsStaleCache returns a read through the texture or the read-only cache, which may still hold data that an earlier
// kernel has overwritten. The member's own loads can be changed to avoid them, but not textures, nor the loads of a callee that is not inlined.
func (m *Member) readsStaleCache() *ptx.Instruction {
	for _, f := range m.Calls().Callees() {
		if in := f.Find(func(in *ptx.Instruction) bool { return in.Has(mod.NC) }); in != nil && !m.Calls().MustInline(f) {
			return in
		}
	}
	return m.Calls().Find(func(in *ptx.Instruction) bool { return in.Class() == ptx.TextureAccess || in.Op == ptx.Ldu })
}
