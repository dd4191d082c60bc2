package ptx

import (
	"strconv"

	"github.com/coarsen/coarsen/internal/compiler/ptx/mod"
)

// Type is a fundamental type, spelt as in PTX without the dot.
type Type string

// The types that code refers to by name; info has them all.
const (
	Pred   Type = "pred"
	B8     Type = "b8"
	B16    Type = "b16"
	B32    Type = "b32"
	B64    Type = "b64"
	B128   Type = "b128"
	U8     Type = "u8"
	U16    Type = "u16"
	U32    Type = "u32"
	U64    Type = "u64"
	S8     Type = "s8"
	S16    Type = "s16"
	S32    Type = "s32"
	S64    Type = "s64"
	F16    Type = "f16"
	F16x2  Type = "f16x2"
	BF16   Type = "bf16"
	BF16x2 Type = "bf16x2"
	TF32   Type = "tf32"
	F32    Type = "f32"
	F64    Type = "f64"
	F32x2  Type = "f32x2"
	U16x2  Type = "u16x2"
	S16x2  Type = "s16x2"
)

type typeKind uint8

const (
	kindOther typeKind = iota
	kindBits
	kindUnsigned
	kindSigned
	kindFloat
)

type typeInfo struct {
	bits int
	kind typeKind
}

func (t Type) info() typeInfo {
	switch t {
	case B8, B16, B32, B64:
		return typeInfo{t.digits(), kindBits}
	case U8, U16, U32, U64:
		return typeInfo{t.digits(), kindUnsigned}
	case S8, S16, S32, S64:
		return typeInfo{t.digits(), kindSigned}
	case "e4m3", "e5m2":
		return typeInfo{8, kindFloat}
	case F16, BF16, "e4m3x2", "e5m2x2":
		return typeInfo{16, kindFloat}
	case F32, F16x2, BF16x2, TF32:
		return typeInfo{32, kindFloat}
	case F64, F32x2:
		return typeInfo{64, kindFloat}
	case Pred:
		return typeInfo{1, kindOther}
	case U16x2, S16x2:
		return typeInfo{32, kindOther}
	case "texref", "samplerref", "surfref":
		return typeInfo{64, kindOther}
	case B128:
		return typeInfo{128, kindOther}
	}
	return typeInfo{}
}

// digits returns the number after the type's first letter.
func (t Type) digits() (n int) {
	for _, digit := range []byte(t[1:]) {
		n = 10*n + int(digit-'0')
	}
	return n
}

// sized returns the type of that width whose name starts with letter: b, u or s.
func sized(letter byte, bits int) Type { return Type(string(letter) + strconv.Itoa(bits)) }

// TypeOf returns the type that a modifier names, or "".
func TypeOf(m mod.Modifier) Type {
	if t := Type(m.String()); t.Bits() > 0 {
		return t
	}
	return ""
}

// Modifier returns the modifier that names the type.
func (t Type) Modifier() mod.Modifier { return mod.Named(string(t)) }

// Bits is the type's width; 0 if t is not a type.
func (t Type) Bits() int { return t.info().bits }

// Bytes is the type's size in memory.
func (t Type) Bytes() int { return t.Bits() / 8 }

// IsFloat reports whether t is a floating-point type, packed or not.
func (t Type) IsFloat() bool { return t.info().kind == kindFloat }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return t.info().kind == kindSigned }

// IsInteger reports whether t is a scalar signed, unsigned or untyped integer.
func (t Type) IsInteger() bool {
	kind := t.info().kind
	return kind == kindBits || kind == kindUnsigned || kind == kindSigned
}

// Space is a state space, spelt as in PTX without the dot.
type Space string

// The state spaces. Generic is an address that may reach any of them.
const (
	Generic  Space = ""
	Global   Space = "global"
	Shared   Space = "shared"
	Local    Space = "local"
	Const    Space = "const"
	Param    Space = "param"
	RegSpace Space = "reg"
	Texture  Space = "tex"
)

// Modifier returns the modifier that names the space; Generic has none.
func (s Space) Modifier() mod.Modifier { return mod.Named(string(s)) }

// MayAlias reports whether accesses to two state spaces can touch the same memory.
func (s Space) MayAlias(other Space) bool { return s == other || s == Generic || other == Generic }

// SpaceNamed returns the state space that a directive or a modifier names.
func SpaceNamed(name string) (Space, bool) {
	switch name {
	case "global", "shared", "local", "const", "param", "reg", "tex":
		return Space(name), true
	case "shared::cta", "shared::cluster":
		return Shared, true
	case "param::entry", "param::func":
		return Param, true
	}
	return Generic, false
}
