// Package formula evaluates the arithmetic of workload files.
//
// The syntax is a subset of expr-lang's. Every value is a float64, so that n/2
// is exact, and whole numbers up to 2^53 are too. True is 1 and false is 0.
package formula

import (
	"errors"
	"fmt"
	"hash/crc64"
	"math"
	"regexp"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// MaxLength limits a formula, in bytes.
const MaxLength = 1000

// Formula gives a value for an element's index. It is safe for concurrent use.
type Formula func(index float64) float64

// Names gives the meaning of a name, or an error.
type Names func(name string) (Formula, error)

// Constant returns a formula that does not depend on the index.
func Constant(v float64) Formula { return func(float64) float64 { return v } }

// Text gives a word a value, so that it can be compared with another. It is no whole number.
func Text(word string) float64 {
	return float64(crc64.Checksum([]byte(word), crc64.MakeTable(crc64.ISO))%(1<<50-27)) + 0.5
}

// Index is the formula whose value is the index.
func Index(index float64) float64 { return index }

// ErrSyntax is wrapped by the error for text that is not a formula.
var ErrSyntax = errors.New("not a formula")

// misleading matches what expr-lang reads otherwise than C or Python would: a
// comment, which is also Python's floor division, and a leading zero.
var misleading = regexp.MustCompile(`//|/\*|(^|[^\w.+-]|[^eE][+-]|^[+-])0\d`)

// Compile reads a formula. An error from names is returned as it is.
func Compile(text string, names Names) (Formula, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("%w: it is longer than %d bytes", ErrSyntax, MaxLength)
	}
	if misleading.MatchString(text) {
		return nil, fmt.Errorf("%q is %w: write floor(a / b) for a // b, and numbers without leading zeros or thousands commas", text, ErrSyntax)
	}
	c := compiler{text, names}
	tree, err := parser.Parse(text)
	if located := new(file.Error); errors.As(err, &located) {
		return nil, c.refuse(located.Message)
	} else if err != nil {
		return nil, c.refuse(err.Error())
	}
	return c.compile(tree.Node)
}

type compiler struct {
	text  string
	names Names
}

func (c compiler) refuse(cause string) error {
	return fmt.Errorf("%q is %w (%s): use numbers, names, + - * / %% ^, comparisons, ?: and ceil, floor, round, abs, sqrt, log2, min, max", c.text, ErrSyntax, cause)
}

func (c compiler) compile(node ast.Node) (Formula, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return Constant(float64(n.Value)), nil
	case *ast.FloatNode:
		return Constant(n.Value), nil
	case *ast.BoolNode:
		return Constant(truth(n.Value)), nil
	case *ast.IdentifierNode:
		return c.names(n.Value)
	case *ast.UnaryNode:
		return c.apply(n.Operator, n.Node)
	case *ast.BinaryNode:
		return c.apply(n.Operator, asNumber(n, n.Left), asNumber(n, n.Right))
	case *ast.ConditionalNode:
		return c.apply("?:", n.Cond, n.Exp1, n.Exp2)
	case *ast.BuiltinNode:
		return c.apply(n.Name, n.Arguments...)
	case *ast.CallNode:
		return c.apply(n.Callee.String(), n.Arguments...)
	}
	return nil, c.refuse(node.String() + " is not a number")
}

// asNumber allows a word in quotes on a side of == or !=, and nowhere else.
func asNumber(parent *ast.BinaryNode, side ast.Node) ast.Node {
	if word, ok := side.(*ast.StringNode); ok && (parent.Operator == "==" || parent.Operator == "!=") {
		return &ast.FloatNode{Value: Text(word.Value)}
	}
	return side
}

func (c compiler) apply(name string, nodes ...ast.Node) (Formula, error) {
	args := make([]Formula, len(nodes))
	for i, node := range nodes {
		var err error
		if args[i], err = c.compile(node); err != nil {
			return nil, err
		}
	}
	if f := unary(name); f != nil && len(args) == 1 {
		return func(i float64) float64 { return f(args[0](i)) }, nil
	}
	if f := binary(name); f != nil && len(args) == 2 {
		return func(i float64) float64 { return f(args[0](i), args[1](i)) }, nil
	}
	if name == "?:" {
		return func(i float64) float64 {
			if args[0](i) != 0 {
				return args[1](i)
			}
			return args[2](i)
		}, nil
	}
	return nil, c.refuse(fmt.Sprintf("there is no %s of %d values", name, len(args)))
}

func unary(name string) func(float64) float64 {
	return map[string]func(float64) float64{
		"+": Index, "-": func(a float64) float64 { return -a }, "!": not, "not": not,
		"ceil": math.Ceil, "floor": math.Floor, "round": math.Round, "abs": math.Abs, "sqrt": math.Sqrt, "log2": math.Log2,
	}[name]
}

func binary(name string) func(a, b float64) float64 {
	switch name {
	case "+":
		return func(a, b float64) float64 { return a + b }
	case "-":
		return func(a, b float64) float64 { return a - b }
	case "*":
		return func(a, b float64) float64 { return a * b }
	case "/":
		return func(a, b float64) float64 { return a / b }
	case "%":
		return remainder
	case "^", "**":
		return math.Pow
	case "min":
		return math.Min
	case "max":
		return math.Max
	case "==":
		return func(a, b float64) float64 { return truth(a == b) }
	case "!=":
		return func(a, b float64) float64 { return truth(a != b) }
	case "<":
		return func(a, b float64) float64 { return truth(a < b) }
	case "<=":
		return func(a, b float64) float64 { return truth(a <= b) }
	case ">":
		return func(a, b float64) float64 { return truth(a > b) }
	case ">=":
		return func(a, b float64) float64 { return truth(a >= b) }
	case "&&", "and":
		return func(a, b float64) float64 { return truth(a != 0 && b != 0) }
	case "||", "or":
		return func(a, b float64) float64 { return truth(a != 0 || b != 0) }
	}
	return nil
}

// remainder has the sign of a, as in C. A number that may have been rounded has none.
func remainder(a, b float64) float64 {
	if math.Abs(a) > 1<<53 {
		return math.NaN()
	}
	if x, y := int64(a), int64(b); float64(x) == a && float64(y) == b && y != 0 {
		return float64(x % y)
	}
	return math.Mod(a, b)
}

func not(a float64) float64 { return truth(a == 0) }

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
