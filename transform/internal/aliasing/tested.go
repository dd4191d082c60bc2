package aliasing

import (
	"math"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/transform/internal/ranges"
)

// Tested relates the accesses of one region, with the help of a test that each thread makes ahead of it. It offers
// only relations that hold in a nominal launch, so that the test is likely to pass.
type Tested struct {
	*ranges.Region
	groups map[base]*group
	links  map[[2]*group]*link
	relied map[ranges.Test]bool
	all    ranges.Test
}

// group is the accesses through one base. They lie from low up to high bytes past it.
type group struct {
	low, high int64
	// walk is nil if the base cannot be told beforehand, or is not of global memory.
	walk *ranges.Walk
}

// link says how the bases x and y of two groups lie, if proof holds.
type link struct {
	proof ranges.Test
	// apart says that their accesses never meet. Otherwise x is bytes past where y will be that many trips later.
	apart        bool
	trips, bytes int64
}

// maxTrips is how far ahead of another a pointer may walk and still be taken to follow the same path.
const maxTrips = 8

// NewTested takes all the accesses of a region.
func NewTested(region *ranges.Region, accesses []Access) *Tested {
	t := &Tested{Region: region, groups: map[base]*group{}, links: map[[2]*group]*link{}, relied: map[ranges.Test]bool{}}
	for _, a := range accesses {
		key, offset := baseOf(a.Instruction), offsetOf(a.Instruction)
		g := t.groups[key]
		if g == nil {
			g = &group{low: math.MaxInt64, high: math.MinInt64}
			if at := a.Address().Elems[0]; key.space == ptx.Global || key.space == ptx.Generic && at.IsReg() {
				at.Value = 0
				g.walk = region.Walk(at, 64)
			}
			t.groups[key] = g
		}
		g.low, g.high = min(g.low, offset), max(g.high, offset+int64(a.AccessBytes()))
		if g.low < math.MinInt32 || g.high > math.MaxInt32 {
			g.walk = nil
		}
	}
	return t
}

// Rely adds proofs to the test.
func (t *Tested) Rely(proofs ...ranges.Test) {
	for _, proof := range proofs {
		if proof != (ranges.Test{}) && !t.relied[proof] {
			t.relied[proof], t.all = true, t.And(t.all, proof)
		}
	}
}

// Test returns what was relied on, and the number of its parts.
func (t *Tested) Test() (ranges.Test, int) { return t.all, len(t.relied) }

// IsTold reports whether an access's addresses can be told beforehand.
func (t *Tested) IsTold(x Access) bool { return t.groups[baseOf(x.Instruction)].walk != nil }

// Ever tests that an access never touches the bytes of another, whose address is the same throughout the region.
func (t *Tested) Ever(x, fixed Access) (proof ranges.Test, apart bool) {
	if Independent(x, fixed) {
		return ranges.Test{}, true
	}
	if SharesBase(x.Instruction, fixed.Instruction) {
		return ranges.Test{}, ByOffsets(x.Instruction, fixed.Instruction) == Apart
	}
	l := t.link(t.groups[baseOf(x.Instruction)], t.groups[baseOf(fixed.Instruction)])
	if l == nil {
		return ranges.Test{}, false
	}
	return l.proof, l.apart
}

// At relates x to what y touched that many trips earlier. The region must be a block, or a loop of one. The relation
// may be Same even if the two are Independent.
func (t *Tested) At(x, y Access, later int64) (Relation, ranges.Test) {
	if later == 0 && SharesBase(x.Instruction, y.Instruction) {
		return ByOffsets(x.Instruction, y.Instruction), ranges.Test{}
	}
	gx, gy := t.groups[baseOf(x.Instruction)], t.groups[baseOf(y.Instruction)]
	l := t.link(gx, gy)
	switch {
	case l == nil:
		return Unknown, ranges.Test{}
	case l.apart:
		return Apart, l.proof
	}
	step, trips := gy.walk.Step, l.trips+later
	if trips == 0 || step.IsConstant() && max(step.Guess, -step.Guess) < math.MaxInt32 {
		return shifted(x.Instruction, y.Instruction, trips*step.Guess+l.bytes), l.proof
	}
	if wide := t.outstrides(step, ranges.Int(l.bytes), gx, gy); !wide.Unlikely {
		return Apart, t.And(l.proof, wide)
	}
	return Unknown, ranges.Test{}
}

func (t *Tested) link(x, y *group) *link {
	key := [2]*group{x, y}
	if _, known := t.links[key]; !known {
		t.links[key] = t.findLink(x, y)
		if l := t.links[key]; l != nil && l.apart {
			t.links[[2]*group{y, x}] = l
		}
	}
	return t.links[key]
}

func (t *Tested) findLink(x, y *group) *link {
	if x.walk == nil || y.walk == nil {
		return nil
	}
	if l := t.inStep(x, y); l != nil && !l.proof.Unlikely {
		return l
	}
	xs, ys := t.Whole(x.walk), t.Whole(y.walk)
	if xs == nil || ys == nil {
		return nil
	}
	if proof := t.And(xs.Valid, ys.Valid, t.disjoint(t.Sub(xs.First, ys.First), x, y, xs.Slack, ys.Slack)); !proof.Unlikely {
		return &link{proof: proof, apart: true}
	}
	return nil
}

// inStep links two groups that seem to walk one array at one pace: on the same path, or on two side by side.
func (t *Tested) inStep(x, y *group) *link {
	none, step := ranges.Int(0), y.walk.Step
	if x.walk.Slack != none || y.walk.Slack != none || x.walk.Step.Guess != step.Guess {
		return nil
	}
	trips := 0.0
	if step.Guess != 0 {
		trips = math.Round(float64(x.walk.First.Guess-y.walk.First.Guess) / float64(step.Guess))
	}
	if math.Abs(trips) > maxTrips {
		return nil
	}
	l := &link{trips: int64(trips)}
	rest := t.Sub(t.Sub(x.walk.First, y.walk.First), t.Mul(step, ranges.Int(l.trips)))
	l.proof = t.And(x.walk.Valid, y.walk.Valid, t.Equal(x.walk.Step, step))
	if l.bytes = rest.Guess; l.bytes < y.high-x.low && l.bytes > y.low-x.high {
		l.proof = t.And(l.proof, t.Equal(rest, ranges.Int(l.bytes)))
		return l
	}
	if step.Guess == 0 {
		return nil
	}
	return &link{proof: t.And(l.proof, t.disjoint(rest, x, y, none, none), t.outstrides(step, rest, x, y)), apart: true}
}

// disjoint tests that two groups share no byte, given how far the lowest base of x lies past that of y, and how far
// above that each may lie. Addresses wrap, and so does the test.
func (t *Tested) disjoint(distance ranges.Value, x, y *group, xSlack, ySlack ranges.Value) ranges.Test {
	xSize, ySize := t.Add(xSlack, ranges.Int(x.high-x.low)), t.Add(ySlack, ranges.Int(y.high-y.low))
	// They overlap if the last byte of x lies less than both sizes past the first of y.
	last := t.Add(distance, t.Add(xSlack, ranges.Int(x.high-1-y.low)))
	return t.AtMost(t.Add(xSize, t.Add(ySize, ranges.Int(-1))), last)
}

// outstrides tests that one step carries both groups past all that they touched, if their bases lie that far apart.
func (t *Tested) outstrides(step, distance ranges.Value, x, y *group) ranges.Test {
	size, apart := t.Abs(step), t.Abs(distance)
	span := ranges.Int(max(x.high, y.high) - min(x.low, y.low))
	return t.And(t.AtMost(size, ranges.Int(math.MaxInt32)), t.AtMost(apart, size), t.AtMost(t.Add(apart, span), size))
}
