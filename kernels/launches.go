package kernels

import (
	"slices"

	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// Launches reports whether the kernel, or a function that it reaches, launches kernels from the device.
func (k *Kernel) Launches() bool {
	return toolchain.DeclaresLaunch(k.PTX()) && slices.ContainsFunc(k.Reaches(), toolchain.IsLaunch)
}

// WithIndependentLaunches returns the workload with that value of Launch.IndependentLaunches, at every setting.
func (w *Workload) WithIndependentLaunches(independent bool) *Workload {
	if w.Launch.IndependentLaunches == independent {
		return w
	}
	other := *w
	other.Launch.IndependentLaunches = independent
	return &other
}

// For returns the workload as records name it, given its kernel. Launch.IndependentLaunches says nothing of a kernel
// that launches none, and is cleared there so as to leave the hash alone.
func (w *Workload) For(k *Kernel) *Workload {
	return w.WithIndependentLaunches(w.Launch.IndependentLaunches && k.Launches())
}
