package rounding

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// isLoose reports whether in is a float add, subtract or multiply that ptxas may fuse with another.
func isLoose(in *ptx.Instruction) bool {
	return (in.Op == ptx.Add || in.Op == ptx.Sub || in.Op == ptx.Mul) && in.Type().IsFloat() && !in.HasAny(mod.RN, mod.RZ, mod.RM, mod.RP)
}

func isSum(in *ptx.Instruction) bool { return isLoose(in) && in.Op != ptx.Mul }

// floatLiteral returns an operand's value as a float32, or 0 if it is no float literal.
func floatLiteral(o ptx.Operand) float64 {
	if o.Kind != ptx.Float32Operand && o.Kind != ptx.Float64Operand {
		return 0
	}
	return float64(math.Float32frombits(uint32(o.BitsAs(ptx.F32))))
}

// isScaling reports whether in multiplies or divides by 2, 4 or 8, or by their inverses. ptxas may merge that into the
// multiply before it, which then has other bits where it overflows or is subnormal.
func isScaling(in *ptx.Instruction) bool {
	return (in.Op == ptx.Mul || in.Op == ptx.Div && isProduct(in)) && in.Type() == ptx.F32 && slices.ContainsFunc(in.Args[1:], func(o ptx.Operand) bool {
		factor := math.Abs(floatLiteral(o))
		return slices.Contains([]float64{2, 4, 8}, max(factor, 1/factor))
	})
}

// isProduct reports whether the machine code of in ends in a multiply that ptxas may fuse into a sum.
func isProduct(in *ptx.Instruction) bool {
	switch in.Op {
	case ptx.Mul:
		return isLoose(in) && !in.Has(mod.Sat)
	case ptx.Div:
		return in.HasAny(mod.Approx, mod.Full)
	}
	return in.Op == ptx.Rcp && in.Has(mod.Approx) && !in.Has(mod.FTZ)
}

// survey holds the functions of a module that some kernels reach.
type survey struct {
	module    *ptx.Module
	functions []*function
	known     map[*ptx.Function]*function
}

// function is what there is to pin in one function.
type function struct {
	*ptx.Function
	// exposed is set if a kernel reaches it that has both products and sums or scalings.
	exposed bool
	// open lists the sums that a product may reach. choices says for each which operand is fused, or is unfused.
	open    []*sum
	choices []side
	// entries are the kernels that run it, where it has open sums.
	entries []string
	failure error
}

// side is the index of the operand of a sum that is fused into it.
type side int

const unfused side = 0

// sum is a loose add or subtract, with the product that each of its two operands is, if it is one. A scaling
// is held as a sum without products, so that the only choice is to leave it by itself.
type sum struct {
	*ptx.Instruction
	products [3]product
}

type product struct {
	*ptx.Instruction
	// negated is set if the sum reads its negation, and factorNegated if just one of its factors is a negation or a negative literal.
	negated, factorNegated bool
	// onlySummed is set if nothing but sums reads it, and shared if several do.
	onlySummed, shared bool
}

// sides lists the operands that could be fused.
func (s *sum) sides() (sides []side) {
	for i, p := range s.products {
		if p.Instruction != nil {
			sides = append(sides, side(i))
		}
	}
	return sides
}

func newSurvey(module *ptx.Module) *survey {
	return &survey{module: module, known: map[*ptx.Function]*function{}}
}

// reach adds a kernel, the kernels that it launches and the functions that they call, and returns them, and apart those to pin.
func (s *survey) reach(entry *ptx.Function) (reached, toPin []*function) {
	for entries, i := []*ptx.Function{entry}, 0; i < len(entries); i++ {
		own, launched := s.callees(entries[i])
		for _, child := range launched {
			if !slices.Contains(entries, child) {
				entries = append(entries, child)
			}
		}
		added, exposed := s.add(own)
		if reached = append(reached, added...); exposed {
			toPin = append(toPin, added...)
		}
	}
	return reached, toPin
}

// callees returns an entry with every device function that it may come to name, and apart the entries that those name.
func (s *survey) callees(entry *ptx.Function) (own, launched []*ptx.Function) {
	own, seen := []*ptx.Function{entry}, map[string]bool{"": true, entry.Name: true}
	var name func(symbol string)
	name = func(symbol string) {
		if seen[symbol] {
			return
		}
		seen[symbol] = true
		switch f, v := s.module.Function(symbol), s.module.Variable(symbol); {
		case f != nil && f.Defined && f.IsEntry:
			launched = append(launched, f)
		case f != nil && f.Defined:
			own = append(own, f)
		case v != nil:
			for _, other := range v.Init.Symbols() {
				name(other)
			}
		}
	}
	for i := 0; i < len(own); i++ {
		for in := range own[i].Instructions() {
			in.Inputs(func(o *ptx.Operand) { name(o.Name) })
		}
	}
	return own, launched
}

// add surveys an entry and its callees, and reports whether they have anything to pin.
func (s *survey) add(own []*ptx.Function) (added []*function, exposed bool) {
	has := func(matches func(*ptx.Instruction) bool) bool {
		return slices.ContainsFunc(own, func(f *ptx.Function) bool { return slices.ContainsFunc(slices.Collect(f.Instructions()), matches) })
	}
	exposed = has(isProduct) && (has(isSum) || has(isScaling))
	for _, original := range own {
		f := s.known[original]
		if f == nil {
			f = &function{Function: original}
			s.known[original], s.functions = f, append(s.functions, f)
		}
		if exposed && !f.exposed {
			f.exposed, f.open = true, openSums(original)
		}
		if exposed && !slices.Contains(f.entries, own[0].Name) {
			f.entries = append(f.entries, own[0].Name)
		}
		added = append(added, f)
	}
	return added, exposed
}
