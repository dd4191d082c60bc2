package standin

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/coarsen/coarsen/internal/tuned"
)

// withTuned adds the launches that a kernel was tuned for, and gives the tuned config to each shape near one.
func (u *unit) withTuned(k *kernel, shapes []shape) []shape {
	for _, r := range k.tuned {
		r.Launch.IndependentLaunches = u.IndependentLaunches
		// The run-time takes the shapes of one GPU for each architecture.
		on := deviceOf(r.Device.GPU, r.Device.Arch)
		at := slices.IndexFunc(shapes, func(s shape) bool { return s.gpu.arch == on.arch })
		if at >= 0 && !slices.ContainsFunc(shapes, func(s shape) bool { return s.gpu == on }) {
			on = shapes[at].gpu
		}
		if !slices.ContainsFunc(shapes, func(s shape) bool { return s.gpu == on && s.Launch == r.Launch }) {
			shapes = append(shapes, shape{Launch: r.Launch, gpu: on})
		}
	}
	for i, s := range shapes {
		if r, ok := k.tuned.At(s.gpu.arch, s.Launch); ok && s.given == nil {
			shapes[i].given, shapes[i].givenBy = &r.Config, fmt.Sprintf("tuned, %.2fx", r.Speedup)
		}
	}
	return shapes
}

// tunedMark is left in the host code of a kernel that a run matches. No one file can tell that none has the kernel, but the link can.
func tunedMark(r tuned.Result) string { return "coarsen tuned " + r.ID }

func warnOfUnmatched(w io.Writer, linked string, results tuned.Results) {
	if len(results) == 0 {
		return
	}
	program, err := os.ReadFile(linked)
	for _, r := range slices.CompactFunc(slices.Clone(results), func(a, b tuned.Result) bool { return a.ID == b.ID }) {
		if err == nil && !bytes.Contains(program, []byte(tunedMark(r))) {
			Warn(w, fmt.Errorf("the tuned result %s matches no kernel in %s, or the kernel's file was compiled without it", r.Run, linked))
		}
	}
}
