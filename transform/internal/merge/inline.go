package merge

import (
	"slices"
	"strconv"

	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
	"github.com/coarsen/coarsen/transform/internal/batching"
)

// inline returns code that runs the threads of a site's child one after another, and then goes on at done.
func (p *parent) inline(s *nest.Site, record string, done *ir.Block) *ir.Block {
	body := s.Child.Graph().Clone()
	body.RemovePhis()
	last := body.Exit()
	p.adopt(body, "$K_"+strconv.Itoa(p.kindOf(s.Child)))
	first, before := p.f.Absorb(body), p.f.At(p.f.NewBlock())
	if nest.Observes(p.member.Graph()) {
		// A new grid would see every write that the parent has observed. Without this fence, the child might read older
		// data from the cache.
		before.Do(ptx.Membar, ir.Mods{mod.GL})
	}
	ids := specials{}
	for _, level := range []struct {
		id, size ptx.SpecialKind
		sizes    [3]ptx.Operand
	}{{ptx.ThreadID, ptx.BlockSize, s.Block}, {ptx.BlockID, ptx.GridSize, s.Grid}} {
		for d, size := range level.sizes {
			id, limit := before.Constant(32, 0), before.Copy(32, size)
			ids[level.id.In(d).Name], ids[level.size.In(d).Name] = id, limit
			if size.Kind != ptx.IntOperand || size.Value != 1 {
				first, last = p.repeat(first, last, id, limit)
			}
		}
	}
	arguments := argumentsIn(ptx.Local, record, batching.ArgumentsAt, s.Child.Source().Entry().Params)
	for _, b := range body.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *ptx.Instruction) bool {
			loadsArgument := in.Op == ptx.Ld && !in.Guarded() && arguments.has(in.Address().Elems[0].Name)
			ids.replaceIn(in)
			arguments.replaceIn(p.f, in)
			// The parent may have written what the child takes for constant.
			makeCoherent(in)
			if loadsArgument {
				before.Append(in)
			}
			// launch_dependents is dropped, since here it would start the dependents of the parent.
			return loadsArgument || in.StartsDependents()
		})
	}
	before.B.Jump(first)
	last.Jump(done)
	return before.B
}

// repeat puts the code from first to last in a loop that counts id up to limit, and returns the loop's own first and last blocks.
func (p *parent) repeat(first, last *ir.Block, id, limit ptx.Operand) (_, _ *ir.Block) {
	start, step, after := p.f.At(p.f.NewBlock()), p.f.At(last), p.f.NewBlock()
	start.Move(id.Reg, ptx.Int(0))
	start.B.Jump(first)
	step.Do(ptx.Add, ir.Mods{mod.U32}, id, id, ptx.Int(1))
	last.Branch(step.Compare(mod.Lt, id, limit), first, after)
	return start.B, after
}

// adopt declares a child's variables and prototypes in the parent, under a prefix. The sites of one child share them.
func (p *parent) adopt(body *ir.Func, prefix string) {
	renamed := map[string]string{}
	for _, v := range body.Variables {
		own := *v
		own.Name = prefix + v.Name
		renamed[v.Name] = own.Name
		if !slices.ContainsFunc(p.f.Variables, func(other *ptx.Variable) bool { return other.Name == own.Name }) {
			p.f.Variables = append(p.f.Variables, &own)
		}
		if body.CallParams[v.Name] {
			p.f.CallParams[own.Name] = true
		}
	}
	for _, d := range body.Prototypes {
		own := *d
		own.Label = prefix + d.Label
		renamed[d.Label] = own.Label
		if !slices.ContainsFunc(p.f.Prototypes, func(other *ptx.Directive) bool { return other.Label == own.Label }) {
			p.f.Prototypes = append(slices.Clip(p.f.Prototypes), &own)
		}
	}
	for _, b := range body.Blocks {
		for _, in := range b.Instrs {
			for i := range in.Args {
				in.Args[i].Leaves(func(o *ptx.Operand) {
					if name, ok := renamed[o.Name]; ok && o.Kind == ptx.SymbolOperand {
						o.Name = name
					}
				})
			}
		}
	}
}

// makeCoherent keeps a load from the read-only cache, which only a new grid refreshes.
func makeCoherent(in *ptx.Instruction) {
	in.Mods = slices.DeleteFunc(slices.Clone(in.Mods), func(m mod.Modifier) bool { return m == mod.NC })
}
