package ranges

import (
	"github.com/coarsen/coarsen/internal/compiler/integer"
	"github.com/coarsen/coarsen/internal/compiler/ir"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Value is a number of 64 bits that the test computes. Two that are equal as Go values are equal at run time.
type Value struct {
	// reg is the register's number plus one, or 0 for a constant.
	reg ptx.Reg
	// Guess is the constant, or else what the value is in a nominal launch. No proof may rest on the latter.
	Guess int64
}

// Int returns a constant.
func Int(k int64) Value { return Value{Guess: k} }

// IsConstant reports whether Guess is sure.
func (v Value) IsConstant() bool { return v.reg == 0 }

// Operand returns the value for an instruction to read.
func (v Value) Operand() ptx.Operand {
	if v.IsConstant() {
		return ptx.Int(v.Guess)
	}
	return ptx.R(v.reg - 1)
}

// Test is a predicate that the test computes. The zero value always holds.
type Test struct {
	reg ptx.Reg
	// Unlikely is set if it fails in a nominal launch.
	Unlikely bool
	never    bool
}

// Operand returns the predicate, of kind None if it always holds.
func (t Test) Operand() ptx.Operand {
	if t.reg == 0 {
		return ptx.Operand{}
	}
	return ptx.R(t.reg - 1)
}

// likely is for a test of the limits within which the arithmetic holds. Nominal values may pass those, but few real ones do.
func (t Test) likely() Test { return Test{t.reg, t.never, t.never} }

// Calculator writes the arithmetic of a test, which wraps at 64 bits. It folds constants, and writes nothing twice.
type Calculator struct {
	// At may move on to a block that the last dominates.
	At      ir.Builder
	written map[operation]ptx.Reg
}

type operation struct {
	op   ptx.Opcode
	mods [2]mod.Modifier
	x, y Value
}

func (c *Calculator) once(key operation, write func() ptx.Operand) ptx.Reg {
	if c.written == nil {
		c.written = map[operation]ptx.Reg{}
	}
	if c.written[key] == 0 {
		c.written[key] = write().Reg + 1
	}
	return c.written[key]
}

func (c *Calculator) binary(op ptx.Opcode, x, y Value, guess int64, mods ...mod.Modifier) Value {
	if x.IsConstant() && y.IsConstant() {
		return Int(guess)
	}
	key := operation{op: op, x: x, y: y}
	copy(key.mods[:], mods)
	return Value{c.once(key, func() ptx.Operand { return c.At.Value(64, op, mods, x.Operand(), y.Operand()) }), guess}
}

// Add returns x + y.
func (c *Calculator) Add(x, y Value) Value {
	if x.IsConstant() {
		x, y = y, x
	}
	if y == Int(0) {
		return x
	}
	return c.binary(ptx.Add, x, y, x.Guess+y.Guess, mod.S64)
}

// Sub returns x - y.
func (c *Calculator) Sub(x, y Value) Value {
	switch {
	case x == y:
		return Int(0)
	case y.IsConstant():
		return c.Add(x, Int(-y.Guess))
	}
	return c.binary(ptx.Sub, x, y, x.Guess-y.Guess, mod.S64)
}

// Mul returns x * y.
func (c *Calculator) Mul(x, y Value) Value {
	if x.IsConstant() {
		x, y = y, x
	}
	switch y {
	case Int(0):
		return y
	case Int(1):
		return x
	}
	return c.binary(ptx.Mul, x, y, x.Guess*y.Guess, mod.Lo, mod.S64)
}

func (c *Calculator) min(x, y Value) Value {
	return c.binary(ptx.Min, x, y, min(x.Guess, y.Guess), mod.S64)
}

func (c *Calculator) max(x, y Value) Value {
	return c.binary(ptx.Max, x, y, max(x.Guess, y.Guess), mod.S64)
}

// Abs returns the size of x, which is right for every x if it is read as unsigned.
func (c *Calculator) Abs(x Value) Value { return c.max(x, c.Sub(Int(0), x)) }

// low returns the low 32 bits of x for an instruction to read.
func (c *Calculator) low(x Value) ptx.Operand {
	if x.IsConstant() {
		return ptx.Int(int64(uint32(x.Guess)))
	}
	return ptx.R(c.once(operation{op: ptx.Cvt, x: x}, func() ptx.Operand {
		return c.At.Value(32, ptx.Cvt, ir.Mods{mod.U32, mod.U64}, x.Operand())
	}) - 1)
}

// extended returns the number that the low bits of x stand for.
func (c *Calculator) extended(x Value, width uint8, signed bool) Value {
	if width == 64 {
		return x
	}
	if x.IsConstant() {
		return Int(integer.Sized(int(width), signed).Wrap(x.Guess))
	}
	mods := [2]mod.Modifier{ir.Integer(64, signed), ir.Integer(width, signed)}
	return Value{c.once(operation{op: ptx.Cvt, mods: mods, x: x}, func() ptx.Operand { return c.At.Value(64, ptx.Cvt, mods[:], x.Operand()) }), x.Guess}
}

// Div returns x / y, rounded down, if both are below 2^32 and y is not 0.
func (c *Calculator) Div(x, y Value) Value {
	guess := x.Guess / max(y.Guess, 1)
	if x.IsConstant() && y.IsConstant() {
		return Int(guess)
	} else if y == Int(1) {
		return x
	}
	return Value{c.once(operation{op: ptx.Div, x: x, y: y}, func() ptx.Operand {
		return c.At.Value(64, ptx.Cvt, ir.Mods{mod.U64, mod.U32}, c.At.Value(32, ptx.Div, ir.Mods{mod.U32}, c.low(x), c.low(y)))
	}), guess}
}

func (c *Calculator) compare(how, of mod.Modifier, x, y Value, guess bool) Test {
	if x.IsConstant() && y.IsConstant() || x == y {
		if guess {
			return Test{}
		}
		return Test{c.once(operation{op: ptx.Mov}, func() ptx.Operand { return c.At.Constant(1, 0) }), true, true}
	}
	return Test{c.once(operation{op: ptx.Setp, mods: [2]mod.Modifier{how, of}, x: x, y: y}, func() ptx.Operand {
		return c.At.Value(1, ptx.Setp, ir.Mods{how, of}, x.Operand(), y.Operand())
	}), !guess, false}
}

// Equal tests that x == y.
func (c *Calculator) Equal(x, y Value) Test {
	return c.compare(mod.Eq, mod.U64, x, y, x.Guess == y.Guess)
}

// AtMost tests that x <= y, as unsigned numbers.
func (c *Calculator) AtMost(x, y Value) Test {
	return c.compare(mod.Le, mod.U64, x, y, uint64(x.Guess) <= uint64(y.Guess))
}

// signedAtMost tests that x <= y, as signed numbers.
func (c *Calculator) signedAtMost(x, y Value) Test {
	return c.compare(mod.Le, mod.S64, x, y, x.Guess <= y.Guess)
}

// And tests that all hold.
func (c *Calculator) And(tests ...Test) (all Test) {
	for _, t := range tests {
		x, y := all, t
		switch all.Unlikely, all.never = x.Unlikely || y.Unlikely, x.never || y.never; {
		case x.reg == 0:
			all.reg = y.reg
		case y.reg != 0 && y.reg != x.reg:
			all.reg = c.once(operation{op: ptx.And, x: Value{reg: x.reg}, y: Value{reg: y.reg}}, func() ptx.Operand { return c.At.And(x.Operand(), y.Operand()) })
		}
	}
	return all
}
