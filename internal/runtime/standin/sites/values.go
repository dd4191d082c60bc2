package sites

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/kernels"
)

// scope is the source before an expression, in which its names are looked up.
type scope struct {
	before string
	// depth is how many more names may lead to one another.
	depth   int
	ofBlock bool
	// lookups is how many more names may be looked up for the site.
	lookups *int
}

const (
	maxDepth, maxLookups = 6, 64
	// maxUses is how many uses of a name are passed on the way back to its declaration, and maxReach how many bytes.
	maxUses, maxReach = 200, 1 << 20
)

// sides returns the value of a dim3 or of a number, or zeros.
func (s scope) sides(expression string) kernels.Dim3 {
	if v, known := s.text(expression); known && !slices.Contains(v[:], 0) {
		return v
	}
	return kernels.Dim3{}
}

func (s scope) number(expression string) (uint32, bool) {
	v, known := s.text(expression)
	return v[0], known
}

// What C++ writes otherwise than Go, whose parser reads the rest.
var (
	casts    = regexp.MustCompile(`\((?:\s*(?:unsigned|int|long|size_t|uint|uint32_t|dim3))+\s*\)|static_cast\s*<[\w\s]+>`)
	suffixes = regexp.MustCompile(`\b(\d+|0x[[:xdigit:]]+)[uUlL]+\b`)
	sizes    = map[string]uint32{"char": 1, "short": 2, "half": 2, "int": 4, "unsigned": 4, "float": 4, "double": 8}
)

func (s scope) text(expression string) (kernels.Dim3, bool) {
	expression = suffixes.ReplaceAllString(casts.ReplaceAllString(expression, ""), "$1")
	parsed, err := parser.ParseExpr(strings.NewReplacer("{", "(", "}", ")", "\n", " ", "std::", "").Replace(expression))
	if err != nil {
		return kernels.Dim3{}, false
	}
	return s.value(parsed)
}

func scalar(n int64) (kernels.Dim3, bool) {
	return kernels.Dim3{uint32(n), 1, 1}, n >= 0 && n <= math.MaxUint32
}

func (s scope) value(expression ast.Expr) (kernels.Dim3, bool) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if n, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
			return scalar(n)
		}
	case *ast.ParenExpr:
		return s.value(e.X)
	case *ast.Ident:
		return s.declared(e.Name)
	case *ast.SelectorExpr:
		if d := slices.Index([]string{"x", "y", "z"}, e.Sel.Name); d >= 0 {
			v, known := s.value(e.X)
			return kernels.Dim3{v[d], 1, 1}, known
		}
	case *ast.BinaryExpr:
		if a, known := s.value(e.X); known {
			if b, known := s.value(e.Y); known {
				return scalar(operate(e.Op, int64(a[0]), int64(b[0])))
			}
		}
	case *ast.CallExpr:
		return s.call(e)
	}
	return kernels.Dim3{}, false
}

// operate returns a negative number for what it does not know.
func operate(op token.Token, a, b int64) int64 {
	switch {
	case op == token.ADD:
		return a + b
	case op == token.SUB:
		return a - b
	case op == token.MUL:
		return int64(min(uint64(a)*uint64(b), math.MaxInt64))
	case op == token.QUO && b > 0:
		return a / b
	case op == token.SHL && b < 31:
		return a << b
	case op == token.SHR:
		return a >> b
	}
	return -1
}

func (s scope) call(e *ast.CallExpr) (kernels.Dim3, bool) {
	callee, _ := e.Fun.(*ast.Ident)
	if callee == nil || len(e.Args) == 0 || len(e.Args) > 3 {
		return kernels.Dim3{}, false
	}
	if of, ok := e.Args[0].(*ast.Ident); ok && callee.Name == "sizeof" {
		return kernels.Dim3{sizes[of.Name], 1, 1}, sizes[of.Name] > 0
	}
	v, known := s.value(e.Args[0])
	if callee.Name == "min" && len(e.Args) == 2 {
		// A block nearly always reaches its bound, and a grid often does not.
		other, otherKnown := s.value(e.Args[1])
		if !known || otherKnown && other[0] < v[0] {
			v = other
		}
		return v, known && otherKnown || s.ofBlock && (known || otherKnown)
	}
	for d := 1; d < len(e.Args) && known; d++ {
		var side kernels.Dim3
		side, known = s.value(e.Args[d])
		v[d] = side[0]
	}
	return v, known && callee.Name == "dim3"
}

// changes matches what follows a name that is given another value.
var changes = regexp.MustCompile(`^(\.[xyz]\s*)?(\+\+|--|([-+*/|&]|<<|>>)?=[^=])`)

// declared returns the value that the nearest declaration, and the assignments that are sure to follow it, give a name.
func (s scope) declared(name string) (kernels.Dim3, bool) {
	if *s.lookups--; *s.lookups < 0 {
		return kernels.Dim3{}, false
	}
	start, end := max(0, len(s.before)-maxReach), len(s.before)
	// later has the sides that are assigned after the declaration.
	var later kernels.Dim3
	with := func(v kernels.Dim3, known bool) (kernels.Dim3, bool) {
		return kernels.Dim3{cmp.Or(later[0], v[0]), cmp.Or(later[1], v[1]), cmp.Or(later[2], v[2])}, known
	}
	for uses := 0; uses < maxUses && s.depth > 0; uses++ {
		at := start + strings.LastIndex(s.before[start:end], name)
		if end = at; at <= start {
			break
		}
		if next := at + len(name); isWord(s.before[at-1]) || next < len(s.before) && isWord(s.before[next]) {
			continue
		}
		lead, rest := strings.TrimRight(s.before[:at], " \t\r\n"), strings.TrimSpace(window(s.before, at+len(name)))
		initialised := rest != "" && strings.ContainsAny(rest[:1], "=({") && !strings.HasPrefix(rest, "==")
		earlier, assigned := scope{s.before[:at], s.depth - 1, s.ofBlock, s.lookups}, assignment.FindStringSubmatch(rest)
		switch word := lastWord(lead); {
		case strings.HasSuffix(lead, ".") || strings.HasSuffix(lead, "->"):
		case word != "" && word != "return" && word != "else" || initialised && (strings.HasSuffix(lead, ",") || inEnum.MatchString(lead[max(0, len(lead)-64):])):
			if !initialised {
				return with(kernels.Dim3{1, 1, 1}, word == "dim3" && later != kernels.Dim3{})
			}
			return with(earlier.initial(rest))
		case assigned != nil && lead != "" && strings.ContainsAny(lead[len(lead)-1:], ";{}") && staysOpen(s.before[at:]):
			v, known := earlier.initial(rest[len(assigned[1]):])
			if assigned[1] == "" || !known {
				return with(v, known)
			}
			d := assigned[1][1] - 'x'
			later[d] = cmp.Or(later[d], v[0])
		case strings.HasSuffix(lead, "&") && !strings.HasSuffix(lead, "&&"), changes.MatchString(rest):
			return kernels.Dim3{}, false
		}
	}
	return kernels.Dim3{}, false
}

// assignment matches what follows a name that is assigned to, with any side of it.
var assignment = regexp.MustCompile(`^(\.[xyz]\s*)?=[^=]`)

// staysOpen reports whether the block in which a text begins has not ended by its end.
func staysOpen(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
	}
	return depth >= 0
}

var inEnum = regexp.MustCompile(`\benum\b[\w\s:]*\{$`)

// initial returns the value of an initialiser, from its = or its bracket on.
func (s scope) initial(text string) (kernels.Dim3, bool) {
	if text[0] == '=' {
		text = strings.TrimSpace(text[1:])
		if args := arguments(text + ";"); args != nil && !strings.HasPrefix(text, "{") {
			return s.text(args[0])
		}
	}
	if text == "" {
		return kernels.Dim3{}, false
	}
	return s.text("dim3(" + strings.Join(arguments(text[1:]), ",") + ")")
}
