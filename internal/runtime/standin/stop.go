package standin

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// inScratch does a build with a temporary folder of its own. If the build is stopped, neither a file nor a process is left.
func (n *Nvcc) inScratch(ctx context.Context, build func(context.Context) (int, error)) (int, error) {
	// nvcc does not stop its steps when it is stopped. Those that it leaves then come to this process, where they can be found.
	if !n.throughSccache {
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	}
	if folder, err := os.MkdirTemp("", "coarsen-"); err == nil {
		defer os.RemoveAll(folder) //nolint:errcheck // a leftover does not fail a build
		n.scratch, _ = filepath.Abs(folder)
	}
	spared := inherited()
	status, err := build(ctx)
	if ctx.Err() != nil {
		stopDescendants(spared)
	}
	return status, err
}

// inherited lists the children that a shell may have left this process. It must be asked before any is started.
var inherited = sync.OnceValue(func() []int { return descendants(nil) })

// stopDescendants gives each a moment to remove its half-written output.
func stopDescendants(spared []int) {
	const pause, patience, most = 10 * time.Millisecond, 30, 100
	asked := map[int]bool{}
	for turn, left := 0, descendants(spared); turn < most && len(left) > 0; turn, left = turn+1, descendants(spared) {
		for _, pid := range left {
			if turn >= patience {
				_ = unix.Kill(pid, unix.SIGKILL) // it may have ended
			} else if !asked[pid] {
				asked[pid] = unix.Kill(pid, unix.SIGTERM) == nil
			}
		}
		time.Sleep(pause)
	}
}

// descendants lists those of this process that still run. It leaves out the spared ones with their own, and a server that
// a compiler cache has started for others too.
func descendants(spared []int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc") // without it, none is known
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || slices.Contains(spared, pid) {
			continue
		}
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // it may have ended
		var state string
		var parent, group int
		if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group); err == nil && state != "Z" && group == unix.Getpgrp() {
			children[parent] = append(children[parent], pid)
		}
	}
	all := children[os.Getpid()]
	for i := 0; i < len(all); i++ {
		all = append(all, children[all[i]]...)
	}
	return all
}
