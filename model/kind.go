package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// Kind is one of the ways of choosing that a model file holds.
type Kind string

// The kinds. The occupancy rule and the cascade only choose: the ranking beside their choice is the forest's.
const (
	Forest        Kind = "default"
	OccupancyRule Kind = "rule"
	Cascade       Kind = "cascade"
	Tree          Kind = "tree"
)

// Kinds lists the kinds, the default first.
func Kinds() []Kind { return []Kind{Forest, OccupancyRule, Cascade, Tree} }

// Using returns the model that chooses in the given way.
func (m *Model) Using(kind Kind) (*Model, error) {
	switch {
	case !slices.Contains(Kinds(), kind):
		return nil, fault.Inputf("%q is no kind of model: the kinds are %v", kind, Kinds())
	case kind == Tree && m.readable == nil || kind == Cascade && m.cascade == nil:
		return nil, fault.Inputf("this model has no %s: train it again, on every candidate of a few kernels at least", kind)
	}
	using := *m
	using.kind = kind
	return &using, nil
}

// scorer is the stage that ranks.
func (m *Model) scorer() stage.Stage {
	if m.kind == Tree {
		return stage.Stage{Gain: m.readable}
	}
	return m.static
}

// ReadableTree writes out the tree of kind Tree, with a predicted speedup at each leaf. It is "" if there is none.
func (m *Model) ReadableTree() string {
	var text strings.Builder
	names := features.Names()
	var write func(tree forest.Tree, n forest.Node, indent string)
	write = func(tree forest.Tree, n forest.Node, indent string) {
		for side, relation := range []string{"<=", ">"} {
			fmt.Fprintf(&text, "%s%s %s %.4g", indent, names[n.Feature], relation, n.Threshold)
			if child := tree[int(n.Left)+side]; child.Left == 0 {
				fmt.Fprintf(&text, ": %.2fx\n", math.Exp(float64(child.Value)))
			} else {
				text.WriteString("\n")
				write(tree, child, indent+"  ")
			}
		}
	}
	for _, tree := range m.readable {
		if tree[0].Left != 0 {
			write(tree, tree[0], "")
		}
	}
	return text.String()
}
