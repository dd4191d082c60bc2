package transform

import "github.com/coarsen/coarsen/internal/compiler/ptx"

func hasVersions(u *unit) bool { return len(u.fallbacks) > 0 }

// joinVersions makes one function of a version and its fallbacks. It tests the launch for the assumptions of each in
// turn, and runs the first whose assumptions hold. The last assumes nothing.
func joinVersions(u *unit) bool {
	out := u.f.Empty()
	test, version := out.NewBlock(), u
	for _, fallback := range u.fallbacks {
		next := out.NewBlock()
		at := out.At(test)
		holds := version.algebra.Test(at)
		if version.tier.assumesDense {
			isDense, _ := denseForms.Of(u.plan.kernel()).test(at, u.plan.block(), u.entry)
			holds = at.And(holds, isDense)
		}
		if holds.Kind == ptx.None {
			holds = at.Constant(1, 1)
		}
		test.Branch(holds, out.Absorb(version.f), next)
		test, version = next, fallback
	}
	test.Jump(out.Absorb(version.f))
	out.Tidy()
	u.f = out
	return true
}
