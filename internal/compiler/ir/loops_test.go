package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLoopsAgainstTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	found := 0
	var check func(f *Func, loops []*Loop, outer *Loop)
	check = func(f *Func, loops []*Loop, outer *Loop) {
		for _, l := range loops {
			found++
			leadsBack := reached(l.Latch, l.Header, func(b *Block) []*Block { return b.Preds })
			for _, b := range f.Blocks {
				if want := b == l.Header || slices.Contains(leadsBack, b); l.Contains(b) != want || want && outer != nil && !outer.Contains(b) {
					t.Fatalf("b%d is misplaced for the loop of b%d in\n%s", b.ID, l.Header.ID, f)
				}
			}
			check(f, l.Inner, l)
		}
	}
	for range 2000 {
		f := randomGraph(random)
		check(f, f.Loops(f.Dominators()), nil)
	}
	if found < 100 {
		t.Errorf("only %d loops were found", found)
	}
}
