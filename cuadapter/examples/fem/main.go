// Command fem generates a fused finite-element mass operator for a polynomial order that is given at run time.
// The kernel takes one element in each block, and coarsen chooses its coarsening and its elements per block.
// The result is checked against the CPU, and the kernel is timed with and without coarsen.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

// problem is what the flags ask for.
type problem struct {
	element
	elements, repeats int
}

var defaults = problem{element{dimensions: 2, order: 3, Real: "double"}, 1 << 18, 31}

func main() {
	log.SetFlags(0)
	log.SetPrefix("fem: ")
	p := defaults
	flag.IntVar(&p.dimensions, "dimensions", p.dimensions, "2 for quadrilaterals, 3 for hexahedra")
	flag.IntVar(&p.order, "order", p.order, "the polynomial order, 1 to 8")
	flag.StringVar(&p.Real, "precision", p.Real, "float or double")
	flag.IntVar(&p.elements, "elements", p.elements, "elements in the mesh, rounded to a square or a cube")
	flag.IntVar(&p.repeats, "repeats", p.repeats, "timed launches")
	flag.Parse()

	result, err := p.solve(context.Background(), new(predict.Cache))
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range result.warnings {
		log.Print("warning: ", warning)
	}
	fmt.Print(p.report(result))
}

// side counts the elements along an edge of the mesh.
func (p problem) side() int {
	return int(math.Round(math.Pow(float64(p.elements), 1/float64(p.dimensions))))
}

func (p problem) check() error {
	switch {
	case p.dimensions != 2 && p.dimensions != 3:
		return errors.New("-dimensions must be 2 or 3")
	case p.order < 1 || p.order > 8:
		return errors.New("-order must be 1 to 8, for a block to hold an element's quadrature points")
	case p.Real != "float" && p.Real != "double":
		return errors.New("-precision must be float or double")
	case p.elements < 1 || p.repeats < 1:
		return errors.New("-elements and -repeats must be at least 1")
	case math.Pow(float64(p.side()*p.Points()), float64(p.dimensions)) > math.MaxInt32:
		return errors.New("-elements is too large for the kernel's 32-bit indices")
	}
	return nil
}

func (p problem) solve(ctx context.Context, cache *predict.Cache) (result outcome, err error) {
	if err := p.check(); err != nil {
		return result, err
	}
	err = onGPU(func() (err error) {
		if p.Real == "float" {
			result, err = run(ctx, cache, newOperator[float32](p.element, p.side()), p.repeats)
		} else {
			result, err = run(ctx, cache, newOperator[float64](p.element, p.side()), p.repeats)
		}
		return err
	})
	return result, err
}

func (p problem) report(r outcome) string {
	perBlock := uint64(1)
	if r.config != transform.Original {
		perBlock = r.config.Blocks.Count() * uint64(r.config.Pack)
	}
	return fmt.Sprintf("%dD, order %d, %s, %d elements: the results match the CPU's\n"+
		"config %v, elements per block %d, predicted speedup %.2fx\n"+
		"without coarsen %v, with coarsen %v, speedup %.2fx\n",
		p.dimensions, p.order, p.Real, power(p.side(), p.dimensions), r.config, perBlock, r.predicted,
		r.original, r.coarsened, float64(r.original)/float64(r.coarsened))
}
