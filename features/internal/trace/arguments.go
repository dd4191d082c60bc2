package trace

import (
	"math"

	"github.com/coarsen/coarsen/internal/compiler/facts"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

const (
	// A size that nothing tells starts at firstGuess, and is cut by guessStep until the launch is plausible.
	firstGuess = 1024
	guessStep  = 4
	// Matrices are often square, so a limit that the grid was sized for is the first guess if it lies within these.
	leastSide, greatestSide = 64, 16384
	// A loop that strides over the grid is taken to cover stridedItems, in at most maxStrides trips.
	stridedItems = 1 << 24
	maxStrides   = 32
	// A flat index is split by at most firstDivisor, and a shift is by shiftGuess.
	firstDivisor = 256
	shiftGuess   = 5
	// maxTerms bounds the depth to which an expression is taken apart.
	maxTerms = 8
)

// role is what the kernel does with an argument. If it has several, the greatest counts.
type role uint8

const (
	unused role = iota // or a pointer
	size
	divisor
	shift
	pitch // multiplies an index that moves with y or z
)

// arguments gives every argument a value: the known one, one that the launch implies, or a guess.
type arguments struct {
	*program
	known    Arguments
	pointers pointers
	roles    map[slot]role
	inferred map[slot]int64
	// doubtful marks the inferred values that rest on a guess.
	doubtful map[slot]bool
	guess    int64
	guesses  bool // some value depends on guess
}

func (a *arguments) value(at slot, t ptx.Type) int64 {
	if bytes := a.known[at.index]; at.offset >= 0 && at.offset < len(bytes) {
		if t.IsInteger() && t.Bits() == 64 {
			return a.pointers.moved(at, decode(bytes[at.offset:], t))
		}
		return decode(bytes[at.offset:], t)
	}
	if value, ok := a.inferred[at]; ok {
		return value
	}
	switch role := a.roles[at]; {
	case t.IsFloat():
		return fromFloat(1)
	case role == unused && t.Bits() == 64:
		return a.buffer(at)
	case role == shift:
		return shiftGuess
	case t.Bits() < 32:
		return 1
	case role == divisor:
		a.guesses = true
		return min(a.guess, firstDivisor)
	}
	a.guesses = true
	return a.guess
}

// shrinkGuess makes the guess smaller, by three steps at once if hasty is set. It reports false if the guess cannot be
// smaller, or does not matter.
func (a *arguments) shrinkGuess(hasty bool) bool {
	if a.guess /= guessStep; hasty {
		a.guess /= guessStep * guessStep
	}
	return a.guesses && a.guess > 1
}

func (a *arguments) settled(at slot) bool {
	_, inferred := a.inferred[at]
	return inferred || len(a.known[at.index]) > at.offset
}

func (a *arguments) guessedRegisters() []bool {
	return a.spread(func(in *ptx.Instruction) bool {
		at, ok := a.slotOf(in)
		return ok && !in.Type().IsFloat() && (a.doubtful[at] || !a.settled(at) && (a.roles[at] != unused || in.Type().Bits() < 64))
	})
}

// argument returns the integer argument that a register holds, if it holds one.
func (a *arguments) argument(r ptx.Reg) (slot, bool) {
	at, ok := a.held(r)
	return at, ok && !a.graph.Defs[r].Instr.Type().IsFloat()
}

// inferArguments takes the grid to just cover the data: a limit that the last thread's index is compared with is one
// more than that index.
func inferArguments(p *program, t *threads, known Arguments) *arguments {
	a := &arguments{program: p, known: known, roles: map[slot]role{}, inferred: map[slot]int64{}, doubtful: map[slot]bool{}, guess: firstGuess}
	a.pointers = p.findPointers(known)
	for _, b := range p.graph.Blocks {
		for _, in := range b.Instrs {
			a.findRoles(in)
		}
	}
	strided := p.spread(func(in *ptx.Instruction) bool {
		if in.Op != ptx.Mov {
			return false
		}
		kind, _ := in.Args[1].Special()
		return kind == ptx.GridSize
	})
	m := newMachine(p, t, a)
	for _, b := range p.graph.Blocks {
		for _, phi := range b.Phis {
			if p.needed[phi.Dst] {
				*m.register(phi.Dst) = *m.register(phi.Args[0].Reg)
			}
		}
		for _, in := range b.Instrs {
			if m.evaluate(in) && in.Op == ptx.Setp && !p.comparesData(in) && !in.HasAny(mod.Eq, mod.Ne) {
				a.inferLimit(m, in, p.graph.Depth[b.ID] > 0, strided)
			}
		}
	}
	side := int64(math.MaxInt64)
	for at, limit := range a.inferred {
		if !a.doubtful[at] && limit >= leastSide {
			side = min(side, limit)
		}
	}
	if side <= greatestSide {
		a.guess = side
	}
	for at, role := range a.roles {
		if role == pitch && !a.settled(at) && t.grid[0] > 1 {
			a.inferred[at], a.doubtful[at] = int64(t.grid[0])*int64(t.block[0]), true
		}
	}
	a.guesses = false
	return a
}

func (a *arguments) findRoles(in *ptx.Instruction) {
	if len(in.Args) < 3 || in.SourceType().IsFloat() {
		return
	}
	for side := 1; side <= 2; side++ {
		o, other, r := &in.Args[side], &in.Args[3-side], size
		switch in.Op {
		case ptx.Setp:
			if other.Kind == ptx.IntOperand && other.Value == 0 {
				continue // pointers are tested for null
			}
		case ptx.Mul, ptx.Mad:
			if other.IsReg() && a.graph.Depends[other.Reg]&(facts.BlockIDs|facts.Irregular) == facts.BlockY {
				r = pitch
			}
		case ptx.Div, ptx.Rem:
			r = [...]role{size, divisor}[side-1]
		case ptx.Shl, ptx.Shr:
			r = [...]role{size, shift}[side-1]
		default:
			continue
		}
		if at, ok := a.behindCasts(o); ok {
			a.roles[at] = max(a.roles[at], r)
		}
	}
}

// behindCasts returns the argument that an operand is, but for conversions and constants added.
func (a *arguments) behindCasts(o *ptx.Operand) (slot, bool) {
	for depth := 0; o.IsReg() && depth < maxTerms; depth++ {
		if at, ok := a.argument(o.Reg); ok {
			return at, true
		}
		in := a.graph.Defs[o.Reg].Instr
		if in == nil || in.Op != ptx.Cvt && in.Op != ptx.Mov && (in.Op != ptx.Add || in.Args[2].IsReg()) {
			break
		}
		o = &in.Args[1]
	}
	return slot{}, false
}
