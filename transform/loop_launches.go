package transform

import (
	"github.com/coarsen/coarsen/internal/compiler/nest"
	"github.com/coarsen/coarsen/transform/internal/merge"
)

func isLoop(u *unit) bool { return u.config.Launches.Loop }

// loopLaunches makes a block that would tail-launch another like itself go on with that one's work.
func loopLaunches(u *unit) bool {
	merge.Loop(nest.ChainOf(u.plan.kernel()), u.f)
	return true
}
