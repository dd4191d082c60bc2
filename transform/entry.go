package transform

import (
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
)

// emit runs the perEntry passes, and returns the unit as an entry that has yet to get its parameters and attributes.
func (u *unit) emit() *ptx.Function {
	u.run(perEntry)
	entry := u.f.Emit()
	entry.Name, entry.IsEntry = u.entry, true
	return entry
}

// variantEntry returns the unit as the entry that the host launches. That takes the original grid after the kernel's
// own parameters.
func (u *unit) variantEntry() *ptx.Function {
	original, entry := u.plan.kernel().Source().Entry(), u.emit()
	entry.Linkage, entry.Params, entry.Attributes = original.Linkage, slices.Clone(original.Params), u.attributes()
	for d := range 3 {
		entry.Params = append(entry.Params, &ptx.Variable{Name: gridParameter(u.entry, d), Space: ptx.Param, Type: ptx.U32})
	}
	return entry
}

func gridParameter(entry string, d int) string { return entry + "_grid_" + "xyz"[d:d+1] }

// attributes makes a launch with the wrong block fail, and makes ptxas fit the registers to the right one.
func (u *unit) attributes() []ptx.Attribute {
	p, block := u.plan, u.geometry.Block
	attributes := []ptx.Attribute{{Name: "reqntid", Values: []int{int(block[0]), int(block[1]), int(block[2])}}}
	if p.kernel().Needs().Resident {
		// As many blocks must fit a multiprocessor as could of the original.
		warps := (int(p.block().Count()) + gpu.WarpSize - 1) / gpu.WarpSize
		limits := gpu.LimitsOf(p.kernel().Source().Module().Target.SM)
		attributes = append(attributes, ptx.Attribute{Name: "minnctapersm", Values: []int{min(limits.MaxWarpsPerSM/warps, limits.MaxBlocksPerSM)}})
	} else if most := int(u.config.Registers); most > 0 {
		attributes = append(attributes, ptx.Attribute{Name: "minnctapersm", Values: []int{1}}, ptx.Attribute{Name: "maxnreg", Values: []int{min(most, gpu.RegisterLimit(int(block.Count())))}})
	} else if most := p.authorsRegisters() * u.config.Copies(); most > 0 && most < gpu.RegisterLimit(int(block.Count())) {
		attributes = append(attributes, ptx.Attribute{Name: "maxnreg", Values: []int{most}})
	}
	return attributes
}

// authorsRegisters returns the most registers that the author allows a thread, in so many words or by asking for several
// blocks on a multiprocessor. Each copy may have as many. It is 0 if there is no such limit.
func (p *Plan) authorsRegisters() int {
	entry := p.kernel().Source().Entry()
	if most, ok := entry.Attribute("maxnreg"); ok && len(most) == 1 {
		return most[0]
	}
	blocks, ok := entry.Attribute("minnctapersm")
	sizes, bounded := entry.Attribute("reqntid")
	if !bounded {
		sizes, bounded = entry.Attribute("maxntid")
	}
	if !ok || !bounded || len(blocks) != 1 {
		return 0
	}
	threads := 1
	for _, size := range sizes {
		threads *= size
	}
	threads = blocks[0] * ((threads + gpu.WarpSize - 1) / gpu.WarpSize * gpu.WarpSize)
	if threads <= 0 || threads > gpu.LimitsOf(p.kernel().Source().Module().Target.SM).MaxWarpsPerSM*gpu.WarpSize {
		return 0 // ptxas ignores a wish that no GPU can grant
	}
	return gpu.RegistersPerSM / threads / registerUnit * registerUnit
}

// registerUnit is the step in which a thread is given registers.
const registerUnit = 8
