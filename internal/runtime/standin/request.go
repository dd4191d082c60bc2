package standin

import (
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/choice/tuned"
	"github.com/coarsen/coarsen/internal/text/cppname"
)

// request is a part of the settings that should match a kernel: a name, a line of the launch record, a tuning run or a profile.
// No one file can tell that nothing does. So a file that has a match leaves the request's mark in its host code, and
// Review looks for the marks in what was linked.
type request struct {
	mark string
	// what names it in a message.
	what string
}

// Marks end with their line.
const markPrefix = "coarsen matched "

func markOf(identity ...string) string { return markPrefix + digest(fmt.Sprintf("%q", identity)) }

// anyKernel is the mark of every file that has kernels.
func anyKernel() string { return markOf() }

func included(pattern string) request {
	return request{markOf("include", cppname.Canonical(pattern)), fmt.Sprintf("the included name %q", pattern)}
}

func excluded(pattern string) request {
	return request{markOf("exclude", cppname.Canonical(pattern)), fmt.Sprintf("the excluded name %q", pattern)}
}

// recorded has one mark for the lines that match or fail together, so a line that only adds a grid needs no new one.
func recorded(seen launches.Seen) request {
	return request{
		markOf("launch", seen.Kernel, fmt.Sprint(seen.GPU.Arch, seen.Launch.Block)),
		fmt.Sprintf("line %d of the launch record (%s, with block %v on sm_%d)", seen.Line, seen.Kernel, seen.Launch.Block, seen.GPU.Arch),
	}
}

// tunedRun has one mark for a whole profile, which also has the kernels of libraries and of code that is compiled as it runs.
func tunedRun(r tuned.Result) request {
	if r.Profile != "" {
		return request{markOf("profile", r.ID), "the profile " + r.Profile}
	}
	return request{markOf("tuned", r.ID), "the tuned result " + r.Run}
}

func each[T, U any](items []T, of func(T) U) (all []U) {
	for _, item := range items {
		all = append(all, of(item))
	}
	return all
}

// requests lists the requests of each setting.
func (o Options) requests() [][]request {
	return [][]request{each(o.Include, included), each(o.Exclude, excluded), each(o.Record.All(), recorded), each(o.Tuned, tunedRun)}
}

// marks lists, once each, those of the requests that the file's kernels match.
func (u *unit) marks() []string {
	marks := []string{anyKernel()}
	for _, k := range u.kernels {
		lines, results := slices.Clone(u.Record.Of(k.Entry())), slices.Clone(k.tuned)
		// For a kernel that is left alone on purpose, its name is match enough.
		if k.considered {
			lines = slices.DeleteFunc(lines, func(seen launches.Seen) bool {
				return !slices.ContainsFunc(k.shapes, func(s shape) bool { return s.line != nil && s.line.Line == seen.Line })
			})
			results = slices.DeleteFunc(results, func(r tuned.Result) bool {
				return !slices.ContainsFunc(k.shapes, func(s shape) bool { _, ok := (tuned.Results{r}).At(s.gpu.Name, s.gpu.arch, s.Launch); return ok })
			})
		}
		for _, r := range slices.Concat(each(k.includedBy, included), each(k.excludedBy, excluded), each(lines, recorded), each(results, tunedRun)) {
			marks = append(marks, r.mark)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}
