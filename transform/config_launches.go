package transform

import (
	"fmt"
	"strconv"

	"github.com/coarsen/coarsen/transform/internal/batching"
)

// Granularity is the group of parent threads whose launches become one.
type Granularity uint8

// The granularities.
const (
	Unmerged = Granularity(batching.Unmerged)
	PerWarp  = Granularity(batching.PerWarp)
	PerBlock = Granularity(batching.PerBlock)
	PerGrid  = Granularity(batching.PerGrid)
)

var granularityNames = [...]string{PerWarp: "warp", PerBlock: "block", PerGrid: "grid"}

// Launches is the part of a config that changes the launches which a kernel makes on the device.
type Launches struct {
	Granularity Granularity
	// Threshold, if not 0, makes a child of at most that many threads run inside its parent.
	Threshold uint32
	// Factor, if not 0, coarsens the merged child by that much.
	Factor uint32
	// Loop makes a block that would tail-launch one like itself do that work too. It goes with none of the above.
	Loop bool
}

const maxThreshold = 8192

// Nested reports whether the config changes device-side launches. It then leaves the kernel's own threads as they are.
func (c Config) Nested() bool { return c.Launches != Launches{} }

func nestedConfig(l Launches) Config {
	c := neutral
	c.Launches = l
	return c
}

func (l Launches) parts() (parts []string) {
	if l.Loop {
		parts = append(parts, "loop")
	}
	if l.Granularity != Unmerged {
		parts = append(parts, granularityNames[min(l.Granularity, PerGrid)])
	}
	if l.Threshold != 0 {
		parts = append(parts, "i"+strconv.Itoa(int(l.Threshold)))
	}
	if l.Factor != 0 {
		parts = append(parts, "c"+strconv.Itoa(int(l.Factor)))
	}
	return parts
}

func (l Launches) check() error {
	switch {
	case l.Loop && l != Launches{Loop: true}:
		return fmt.Errorf("a loop goes with no other change to the launches")
	case l.Granularity > PerGrid:
		return fmt.Errorf("a granularity is warp, block or grid")
	case l.Threshold > maxThreshold:
		return fmt.Errorf("a threshold is at most %d threads", maxThreshold)
	case l.Factor != 0 && (l.Factor < 2 || l.Factor > maxCopies || l.Granularity == Unmerged):
		return fmt.Errorf("a child factor is from 2 to %d, and needs warp, block or grid", maxCopies)
	}
	return nil
}

func (l Launches) describe() (parts []string) {
	if l.Loop {
		parts = append(parts, "tail launches of one block as the trips of a loop")
	}
	if l.Granularity != Unmerged {
		parts = append(parts, "one child grid for the launches of a "+granularityNames[min(l.Granularity, PerGrid)])
	}
	if l.Threshold != 0 {
		parts = append(parts, fmt.Sprintf("children of up to %d threads run in their parent", l.Threshold))
	}
	if l.Factor != 0 {
		parts = append(parts, fmt.Sprintf("each child thread does the work of %d", l.Factor))
	}
	return parts
}
