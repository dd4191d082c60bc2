package main

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

type number interface{ float32 | float64 }

// operator is the mass matrix of the unit square or cube, with the density 1 + x, on a regular mesh.
type operator[T number] struct {
	element
	elements, nodes int
	// elementNodes numbers the nodes of each element in the mesh.
	elementNodes []int32
	// pointWeights is quadrature weight times Jacobian times density, at each point of each element.
	pointWeights []T
	// basis has a row for each point along an edge, and a column for each node.
	basis []T
}

func newOperator[T number](e element, side int) *operator[T] {
	p, q, pitch := e.Nodes(), e.Points(), side*e.order+1
	points, weights := make([]float64, q), make([]float64, q)
	quad.Legendre{}.FixedLocations(points, weights, 0, 1)
	o := &operator[T]{element: e, elements: power(side, e.dimensions), nodes: power(pitch, e.dimensions)}
	for _, x := range points {
		for node := range p {
			o.basis = append(o.basis, T(lagrange(e.order, node, x)))
		}
	}

	offsets := make([]int, e.ElementNodes())
	for i := range offsets {
		offsets[i] = i%p + pitch*(i/p%p+pitch*(i/p/p))
	}
	volumes := make([]float64, e.ElementPoints())
	for i := range volumes {
		volumes[i] = 1 / float64(o.elements)
		for d := range e.dimensions {
			volumes[i] *= weights[i/power(q, d)%q]
		}
	}
	o.elementNodes, o.pointWeights = make([]int32, 0, o.elements*len(offsets)), make([]T, 0, o.elements*len(volumes))
	for i := range o.elements {
		x, y, z := i%side, i/side%side, i/side/side
		for _, offset := range offsets {
			o.elementNodes = append(o.elementNodes, int32(e.order*(x+pitch*(y+pitch*z))+offset))
		}
		for point, volume := range volumes {
			o.pointWeights = append(o.pointWeights, T(volume*(1+(float64(x)+points[point%q])/float64(side))))
		}
	}
	return o
}

// lagrange evaluates the polynomial that is 1 at one of the Chebyshev-Lobatto nodes of [0, 1], and 0 at the others.
func lagrange(order, node int, x float64) float64 {
	at := func(i int) float64 { return (1 - math.Cos(math.Pi*float64(i)/float64(order))) / 2 }
	value := 1.0
	for other := range order + 1 {
		if other != node {
			value *= (x - at(other)) / (at(node) - at(other))
		}
	}
	return value
}

// apply multiplies by u on the CPU, in double precision.
func (o *operator[T]) apply(u []T) []float64 {
	p, q := o.Nodes(), o.Points()
	v := make([]float64, o.nodes)
	values, spare := make([]float64, 0, o.ElementPoints()), make([]float64, 0, o.ElementPoints())
	// contract turns the fastest axis from `from` values into `to`, and makes it the slowest.
	contract := func(from, to, rowStep, columnStep int) {
		spare = spare[:0]
		for row := range to {
			for line := 0; line < len(values); line += from {
				sum := 0.0
				for k, value := range values[line : line+from] {
					sum += float64(o.basis[row*rowStep+k*columnStep]) * value
				}
				spare = append(spare, sum)
			}
		}
		values, spare = spare, values
	}
	for i := range o.elements {
		nodes := o.elementNodes[i*o.ElementNodes():][:o.ElementNodes()]
		values = values[:0]
		for _, node := range nodes {
			values = append(values, float64(u[node]))
		}
		for range o.dimensions {
			contract(p, q, p, 1)
		}
		for point := range values {
			values[point] *= float64(o.pointWeights[i*len(values)+point])
		}
		for range o.dimensions {
			contract(q, p, 1, p)
		}
		for k, node := range nodes {
			v[node] += values[k]
		}
	}
	return v
}
