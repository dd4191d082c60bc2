package algebra

import (
	"maps"
	"math"
	"slices"
)

// assumptions are facts about a launch, and so the same for all its threads.
type assumptions struct {
	// zeros holds the trailing zeros of arguments.
	zeros       map[atom]int
	nonNegative map[atom]bool
	// bound is at least as large as every index that was assumed not to wrap.
	bound magnitude
}

// magnitude is a polynomial with positive coefficients in the absolute values of
// arguments and the sizes of the grid.
type magnitude map[monomial]float64

const (
	// indexLimit is 2^31, less a margin for rounding in single precision.
	indexLimit = 0x1p31 - 0x1p14
	// smallAtom is the range up to which an atom is bounded by that range alone.
	smallAtom = 1 << 17
	// maxBoundTerms keeps the test of the launch cheap.
	maxBoundTerms = 10
	// modestSize stands for every argument and grid size of a small launch. A value that overflows even then is a hash
	// and not an index, and nothing is assumed of it.
	modestSize = 64
)

func (a *Algebra) assumeZeros(needed map[atom]int) {
	for x, zeros := range needed {
		a.assumed.zeros[x] = max(a.assumed.zeros[x], zeros)
	}
}

// assumeRange tries to make it an assumption that v fits 32 bits.
func (a *Algebra) assumeRange(v Value, signed bool) bool {
	if !a.options.AssumeRange {
		return false
	}
	var arguments []atom
	if !signed && v.lo < 0 {
		for _, t := range v.terms {
			for _, x := range t.m.atoms() {
				if a.atoms[x].kind == argument {
					arguments = append(arguments, x)
				} else if a.atoms[x].lo < 0 {
					return false
				}
			}
		}
		if v.K < 0 || slices.ContainsFunc(v.terms, func(t term) bool { return t.c < 0 }) {
			return false
		}
	}
	size, ok := a.magnitude(v.Poly)
	modest, terms := 0.0, len(a.assumed.bound)
	for m, c := range size {
		modest = max(modest, c*math.Pow(modestSize, float64(len(m.atoms()))))
		if a.assumed.bound[m] == 0 {
			terms++
		}
	}
	if !ok || modest > indexLimit/maxBoundTerms || terms > maxBoundTerms {
		return false
	}
	for m, c := range size {
		a.assumed.bound[m] = max(a.assumed.bound[m], c)
	}
	for _, x := range arguments {
		a.assumed.nonNegative[x] = true
	}
	return true
}

func (m magnitude) monomials() []monomial {
	return slices.SortedFunc(maps.Keys(m), func(x, y monomial) int { return slices.Compare(x[:], y[:]) })
}

// magnitude returns a bound on the size of p in terms of the arguments and the grid, if there is one.
func (a *Algebra) magnitude(p Poly) (magnitude, bool) {
	total := magnitude{{}: math.Abs(float64(p.K))}
	for _, t := range p.terms {
		product := []sizeTerm{{size: math.Abs(float64(t.c))}}
		for _, x := range t.m.atoms() {
			factors, ok := a.atomMagnitude(x)
			next := make([]sizeTerm, 0, len(product)*len(factors))
			for _, left := range product {
				for _, right := range factors {
					both, fits := left.m.times(right.m)
					next, ok = append(next, sizeTerm{both, left.size * right.size}), ok && fits
				}
			}
			if product = next; !ok {
				return nil, false
			}
		}
		for _, part := range product {
			total[part.m] += part.size
		}
	}
	return total, true
}

// sizeTerm is a term of a magnitude.
type sizeTerm struct {
	m    monomial
	size float64
}

func (a *Algebra) atomMagnitude(x atom) ([]sizeTerm, bool) {
	switch info := &a.atoms[x]; {
	case info.kind == argument || info.kind == blockID:
		return []sizeTerm{{monomial{x}, 1}}, true
	case info.size() <= smallAtom && (info.kind != quotient || info.size() <= 1024):
		return []sizeTerm{{size: info.size()}}, true
	case info.kind == quotient:
		whole, ok := a.magnitude(info.of)
		terms := []sizeTerm{{size: 1}}
		for _, m := range whole.monomials() {
			terms = append(terms, sizeTerm{m, whole[m] / float64(info.divisor)})
		}
		return terms, ok
	}
	return nil, false
}

// AssumesAlignment reports whether an argument was assumed to be aligned.
func (a *Algebra) AssumesAlignment() bool { return len(a.assumed.zeros) > 0 }

// Assumes reports whether anything was assumed.
func (a *Algebra) Assumes() bool { return a.AssumesAlignment() || len(a.assumed.bound) > 0 }
