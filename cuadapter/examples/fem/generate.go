package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/coarsen/coarsen/kernels"
)

//go:embed mass.cu.tmpl
var massText string

var massTemplate = template.Must(template.New("mass").Funcs(template.FuncMap{"add": func(a, b int) int { return a + b }}).Parse(massText))

// element is a tensor-product Lagrange element.
type element struct {
	dimensions, order int
	// Real is the C type of the values.
	Real string
}

// Nodes counts the nodes along an edge.
func (e element) Nodes() int { return e.order + 1 }

// Points counts the quadrature points along an edge.
func (e element) Points() int { return e.order + 2 }

// ElementNodes counts all the nodes.
func (e element) ElementNodes() int { return power(e.Nodes(), e.dimensions) }

// ElementPoints counts all the quadrature points.
func (e element) ElementPoints() int { return power(e.Points(), e.dimensions) }

// Axes names a thread's coordinates.
func (e element) Axes() []string { return []string{"x", "y", "z"}[:e.dimensions] }

// Tile is the thread's cell in the tile of a step, or the k-th cell from it along an axis.
func (e element) Tile(step int, along string) string {
	cell := fmt.Sprintf("tile[%d]", step%2)
	for _, axis := range slices.Backward(e.Axes()) {
		if axis == along {
			axis = "k"
		}
		cell += "[" + axis + "]"
	}
	return cell
}

// source writes the operator in CUDA C++.
func (e element) source() (string, error) {
	var text strings.Builder
	err := massTemplate.Execute(&text, e)
	return text.String(), err
}

// launch gives each element a block. How many should share one is left to coarsen.
func (e element) launch(elements int) kernels.Launch {
	l := kernels.Launch{Grid: kernels.Dim3{uint32(elements), 1, 1}, Block: kernels.Dim3{1, 1, 1}}
	for d := range e.dimensions {
		l.Block[d] = uint32(e.Points())
	}
	return l
}

func power(base, exponent int) int {
	result := 1
	for range exponent {
		result *= base
	}
	return result
}
