package choice

import (
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/transform"
)

// Addition is a variant without its module, as a OneModule front end keeps it. The fields are those of transform.Variant.
type Addition struct {
	Config            transform.Config
	Geometry          transform.Geometry
	Entry, Definition string
	Support           []string
}

// AdditionOf returns what a variant adds to its kernel's module.
func AdditionOf(v *transform.Variant) Addition {
	return Addition{v.Config, v.Geometry, v.Entry, v.Definition(), v.Support()}
}

// Variants has those of some kernels of one module.
type Variants map[*ptx.Function][]Addition

// In returns the module's text with each kernel's variants after it, and those with child kernels at the end.
func (all Variants) In(module *ptx.Module) string {
	added := map[*ptx.Function]string{}
	var last []string
	for _, entry := range module.Entries() {
		for _, v := range all[entry] {
			if !v.Config.Nested() {
				added[entry] += v.Definition + "\n"
				continue
			}
			for _, piece := range append(slices.Clip(v.Support), v.Definition) {
				if piece = "\n" + piece + "\n"; !slices.Contains(last, piece) {
					last = append(last, piece)
				}
			}
		}
	}
	return module.With(added) + strings.Join(last, "")
}
