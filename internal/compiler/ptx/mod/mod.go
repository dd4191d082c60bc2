// Package mod names the modifiers of PTX instructions.
package mod

import "unique"

// Modifier is one dotted suffix of an opcode: a type, a state space, a rounding mode and so on. Two are equal if they
// are spelt alike. A string is no Modifier, so a misspelt one does not compile.
type Modifier struct{ name unique.Handle[string] }

// None is the absence of a modifier.
var None Modifier

// Named returns the modifier that is spelt so, without the dot, whether or not PTX has it. It is for text that was
// read: code uses the variables below.
func Named(name string) Modifier {
	if name == "" {
		return None
	}
	return Modifier{unique.Make(name)}
}

// String returns the modifier's spelling, without the dot.
func (m Modifier) String() string {
	if m == (Modifier{}) {
		return ""
	}
	return m.name.Value()
}

// Types. Package ptx has more, as values of ptx.Type.
var (
	Pred = Named("pred")
	B8   = Named("b8")
	B16  = Named("b16")
	B32  = Named("b32")
	B64  = Named("b64")
	B128 = Named("b128")
	U8   = Named("u8")
	U16  = Named("u16")
	U32  = Named("u32")
	U64  = Named("u64")
	S8   = Named("s8")
	S16  = Named("s16")
	S32  = Named("s32")
	S64  = Named("s64")
	F32  = Named("f32")
	F64  = Named("f64")
)

// The lengths of vectors.
var (
	V2 = Named("v2")
	V4 = Named("v4")
	V8 = Named("v8")
)

// State spaces, and the direction of cvta.
var (
	Global        = Named("global")
	Shared        = Named("shared")
	SharedCTA     = Named("shared::cta")
	SharedCluster = Named("shared::cluster")
	Local         = Named("local")
	Const         = Named("const")
	Param         = Named("param")
	ParamEntry    = Named("param::entry")
	ParamFunc     = Named("param::func")
	To            = Named("to")
)

// Comparisons. Lo and Hi are also the halves of a product.
var (
	Eq  = Named("eq")
	Ne  = Named("ne")
	Lt  = Named("lt")
	Le  = Named("le")
	Gt  = Named("gt")
	Ge  = Named("ge")
	Lo  = Named("lo")
	Ls  = Named("ls")
	Hi  = Named("hi")
	Hs  = Named("hs")
	Equ = Named("equ")
	Neu = Named("neu")
	Ltu = Named("ltu")
	Leu = Named("leu")
	Gtu = Named("gtu")
	Geu = Named("geu")
	Num = Named("num")
	NaN = Named("nan")
)

// The classes of testp.
var (
	Finite     = Named("finite")
	Infinite   = Named("infinite")
	Number     = Named("number")
	NotANumber = Named("notanumber")
	Normal     = Named("normal")
	Subnormal  = Named("subnormal")
)

// Roundings: to a float, and to a whole number.
var (
	RN  = Named("rn")
	RZ  = Named("rz")
	RM  = Named("rm")
	RP  = Named("rp")
	RNI = Named("rni")
	RZI = Named("rzi")
	RMI = Named("rmi")
	RPI = Named("rpi")
)

// Other forms of arithmetic.
var (
	Approx    = Named("approx")
	Full      = Named("full")
	FTZ       = Named("ftz")
	NoFTZ     = Named("noftz")
	Sat       = Named("sat")
	SatFinite = Named("satfinite")
	Relu      = Named("relu")
	KeepNaN   = Named("NaN")
	Wide      = Named("wide")
	CC        = Named("cc")
	Pack      = Named("pack")
)

// Forms of shifts and bit operations.
var (
	Left     = Named("l")
	Right    = Named("r")
	Clamp    = Named("clamp")
	Wrap     = Named("wrap")
	ShiftAmt = Named("shiftamt")
	F4E      = Named("f4e")
	B4E      = Named("b4e")
	RC8      = Named("rc8")
	ECL      = Named("ecl")
	ECR      = Named("ecr")
	RC16     = Named("rc16")
)

// What an atomic, a reduction or a comparison combines with.
var (
	Add  = Named("add")
	Min  = Named("min")
	Max  = Named("max")
	And  = Named("and")
	Or   = Named("or")
	Xor  = Named("xor")
	Inc  = Named("inc")
	Dec  = Named("dec")
	Exch = Named("exch")
	CAS  = Named("cas")
	Popc = Named("popc")
)

// Orderings and their scopes.
var (
	Weak     = Named("weak")
	Volatile = Named("volatile")
	Relaxed  = Named("relaxed")
	Acquire  = Named("acquire")
	Release  = Named("release")
	AcqRel   = Named("acq_rel")
	MMIO     = Named("mmio")
	CTA      = Named("cta")
	Cluster  = Named("cluster")
	GPU      = Named("gpu")
	Sys      = Named("sys")
	GL       = Named("gl")
)

// Cache operators.
var (
	CA          = Named("ca")
	CG          = Named("cg")
	CS          = Named("cs")
	LU          = Named("lu")
	CV          = Named("cv")
	WB          = Named("wb")
	WT          = Named("wt")
	NC          = Named("nc")
	L2CacheHint = Named("L2::cache_hint")
)

// Barriers and warp operations. Uni and Idx are also for branches.
var (
	Sync    = Named("sync")
	Aligned = Named("aligned")
	Arrive  = Named("arrive")
	Red     = Named("red")
	Warp    = Named("warp")
	All     = Named("all")
	Any     = Named("any")
	Uni     = Named("uni")
	Ballot  = Named("ballot")
	Up      = Named("up")
	Down    = Named("down")
	Bfly    = Named("bfly")
	Idx     = Named("idx")
)

// Shapes and layouts of matrices.
var (
	M16N8K8  = Named("m16n8k8")
	M16N8K16 = Named("m16n8k16")
	M16N8K32 = Named("m16n8k32")
	Row      = Named("row")
	Col      = Named("col")
)

// Asynchronous copies, matrices and dependent grids.
var (
	Async            = Named("async")
	Bulk             = Named("bulk")
	MBarrier         = Named("mbarrier")
	CommitGroup      = Named("commit_group")
	WaitGroup        = Named("wait_group")
	WaitAll          = Named("wait_all")
	Load             = Named("load")
	Store            = Named("store")
	LaunchDependents = Named("launch_dependents")
)
