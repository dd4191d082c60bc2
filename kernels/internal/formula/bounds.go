package formula

import (
	"math"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// Interval holds every value of a formula, unless that is NaN.
type Interval struct{ Low, High float64 }

// Bounds gives the interval of a formula for the present intervals of its names.
type Bounds func() Interval

// Anything is the bounds of a formula of which nothing is known.
func Anything() Interval { return Interval{math.Inf(-1), math.Inf(1)} }

// CompileBounds reads a formula that Compile has taken. It follows sums, products, comparisons and "and".
func CompileBounds(text string, names func(name string) Bounds) Bounds {
	tree, err := parser.Parse(text)
	if err != nil {
		return Anything
	}
	return boundsOf(tree.Node, names)
}

func boundsOf(node ast.Node, names func(string) Bounds) Bounds {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return func() Interval { return Interval{float64(n.Value), float64(n.Value)} }
	case *ast.FloatNode:
		return func() Interval { return Interval{n.Value, n.Value} }
	case *ast.IdentifierNode:
		return names(n.Value)
	case *ast.BinaryNode:
		left, right := boundsOf(n.Left, names), boundsOf(n.Right, names)
		return func() Interval {
			if result := combine(n.Operator, left(), right()); result.Low <= result.High {
				return result
			}
			return Anything() // one end is NaN
		}
	}
	return Anything
}

// combine relies on rounding to keep the order of results.
func combine(operator string, x, y Interval) Interval {
	switch operator {
	case "+":
		return Interval{x.Low + y.Low, x.High + y.High}
	case "-":
		return Interval{x.Low - y.High, x.High - y.Low}
	case "*":
		a, b, c, d := x.Low*y.Low, x.Low*y.High, x.High*y.Low, x.High*y.High
		return Interval{min(a, b, c, d), max(a, b, c, d)}
	case "==":
		return Interval{0, truth(x.Low <= y.High && y.Low <= x.High)}
	case "<":
		return Interval{0, truth(x.Low < y.High)}
	case "<=":
		return Interval{0, truth(x.Low <= y.High)}
	case ">":
		return combine("<", y, x)
	case ">=":
		return combine("<=", y, x)
	case "and", "&&":
		if x == (Interval{}) || y == (Interval{}) {
			return Interval{}
		}
	}
	return Anything()
}
