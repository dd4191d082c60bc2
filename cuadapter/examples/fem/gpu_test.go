//go:build gpu

package main

import (
	"testing"

	"github.com/coarsen/coarsen/predict"
)

func TestGPUVariantMatchesTheCPU(t *testing.T) {
	for _, p := range []problem{{element{2, 3, "double"}, 301 * 301, 5}, {element{3, 2, "float"}, 41 * 41 * 41, 5}} {
		t.Log(p.report(solveWithVariant(t, p)))
	}
}

func TestGPUEmbeddedModel(t *testing.T) {
	result, err := defaults.solve(t.Context(), new(predict.Cache))
	if err != nil {
		t.Fatal(err)
	}
	t.Log(defaults.report(result), result.warnings)
}
