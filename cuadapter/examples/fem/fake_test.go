//go:build !gpu || lint

package main

import (
	"strings"
	"testing"

	_ "github.com/coarsen/coarsen/cuadapter/internal/fakedriver"
)

func TestVariantMatchesTheCPU(t *testing.T) {
	for _, p := range []problem{{element{2, 3, "double"}, 101 * 101, 1}, {element{3, 1, "float"}, 21 * 21 * 21, 1}} {
		result := solveWithVariant(t, p)
		if report := p.report(result); !strings.Contains(report, "config "+result.config.ID()) {
			t.Errorf("the report does not name %v:\n%s", result.config, report)
		}
	}
}
