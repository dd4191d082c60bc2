package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

func mayWait(u *unit) bool { return u.config.Early || u.f.Has(isWait) }

func isWait(in *ptx.Instruction) bool { return in.Op == ptx.Griddepcontrol && !in.StartsDependents() }

// readsAsConstant reports whether ptxas may take what in reads, or what it calls does, to be unchanging.
func readsAsConstant(in *ptx.Instruction) bool {
	return in.Has(mod.NC) || in.Op == ptx.Ldu || in.Op == ptx.Ld && in.Space() == ptx.Const || in.Class() == ptx.TextureAccess || in.Op == ptx.Call
}

// waitFirst makes an Early variant wait for the grid before it as its first instruction.
//
// ptxas moves what it takes to be unchanging above a wait, though that grid may still be writing it. It moves nothing
// above a way out of the kernel. So each wait, the author's too, is followed by one that is never taken.
func waitFirst(u *unit) (changed bool) {
	f := u.f
	if changed = u.config.Early; changed {
		entry := f.Blocks[0]
		body := entry.Instrs
		entry.Instrs = nil
		f.At(entry).Do(ptx.Griddepcontrol, ir.Mods{mod.Named("wait")})
		entry.Instrs = append(entry.Instrs, body...)
	}
	if !f.Has(readsAsConstant) {
		return changed
	}
	for i := 0; i < len(f.Blocks); i++ {
		b := f.Blocks[i]
		if at := slices.IndexFunc(b.Instrs, isWait); at >= 0 {
			rest, test := f.NewBlock(), f.At(b)
			rest.Instrs, rest.Cond, rest.Succs, rest.Line, rest.Skips = slices.Clone(b.Instrs[at+1:]), b.Cond, b.Succs, b.Line, b.Skips
			b.Instrs, b.Skips = b.Instrs[:at+1], false
			b.Branch(test.Compare(mod.Ne, test.Copy(32, ptx.GridSize.In(0)), ptx.Int(0)), rest, f.NewBlock())
			changed = true
		}
	}
	f.Tidy()
	return changed
}
