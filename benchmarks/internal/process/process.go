// Package process measures what running a command costs.
package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"syscall"
	"time"
)

// Cost is the wall time of a process, and its peak resident memory. Linux counts what
// the parent had resident at the start too, so the memory can only be overstated.
type Cost struct {
	Time  time.Duration
	Bytes int64
}

// Measure runs a command once. If it fails, the error holds what it printed.
func Measure(program string, args ...string) (Cost, error) {
	// A child inherits this process's peak, which writing 5 here lowers to what is resident now.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return Cost{}, err
	}
	command := exec.Command(program, args...)
	began := time.Now()
	printed, err := command.CombinedOutput()
	elapsed := time.Since(began)
	if err != nil {
		return Cost{}, fmt.Errorf("%s: %w\n%s", command, err, printed)
	}
	return Cost{elapsed, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10}, nil
}

// Typical gives the median time and the greatest memory of one or more samples.
func Typical(samples []Cost) Cost {
	var times []time.Duration
	var peak int64
	for _, c := range samples {
		times, peak = append(times, c.Time), max(peak, c.Bytes)
	}
	slices.Sort(times)
	return Cost{(times[(len(times)-1)/2] + times[len(times)/2]) / 2, peak}
}
