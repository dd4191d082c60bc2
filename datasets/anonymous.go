package datasets

import (
	"cmp"
	"slices"

	"github.com/coarsen/coarsen/internal/text/anonymous"
	"github.com/coarsen/coarsen/kernels"
)

// Anonymous returns the records with no folder in any path, and no measurement twice. A kernel whose code spelt
// a path gets the hash of its new code, and so do its variants. Tuning runs are left out.
func (d *Dataset) Anonymous() (*Dataset, error) {
	clean, changed := &Dataset{}, map[string]*changedKernel{}
	// Two kernels may differ only in their paths, and then the last is kept.
	for k := range sorted(d.Kernels, compareKernels) {
		now := *k
		// One that does not parse is for Check to report.
		if now.PTX = anonymous.PTX(k.PTX); now.PTX != k.PTX {
			now.Name, now.Entry = anonymous.Symbols(k.Name), anonymous.Symbols(k.Entry)
			if parsed, err := now.Parse(); err == nil {
				now.Hash = parsed.Hash()
			}
			changed[k.Hash] = &changedKernel{now.Hash, newRewriter(*k), newRewriter(now)}
		}
		now.Source.Text = anonymous.Code(k.Source.Text)
		if err := clean.AddKernel(now); err != nil {
			return nil, err
		}
	}
	for _, w := range d.Workloads {
		if k := changed[w.Kernel]; k != nil {
			w.Kernel = k.hash
		}
		if err := clean.AddWorkload(w.anonymous()); err != nil {
			return nil, err
		}
	}
	for _, device := range d.Devices {
		if err := clean.AddDevice(device); err != nil {
			return nil, err
		}
	}
	if len(changed) == 0 && d.isClean() {
		clean.Measurements = slices.Clip(d.Measurements)
		return clean, nil
	}
	clean.Measurements = slices.Grow(clean.Measurements, len(d.Measurements))
	for _, m := range d.Measurements {
		if k := changed[m.Kernel]; k != nil {
			w, _ := d.Workload(m.Kernel, m.Workload)
			m.Kernel, m.Variant = k.hash, k.variant(w.Launch, m)
		}
		m.Detail = anonymousDetail(m.Detail)
		if err := clean.Add(m); err != nil {
			return nil, err
		}
	}
	clean.dropDuplicates()
	return clean, nil
}

// isClean reports whether the measurements are in order, each once and with no folder, so that they need no copy.
func (d *Dataset) isClean() bool {
	for i := range d.Measurements {
		if m := &d.Measurements[i]; i > 0 && compareMeasurements(&d.Measurements[i-1], m) >= 0 || m.Detail != anonymousDetail(m.Detail) {
			return false
		}
	}
	return true
}

type changedKernel struct {
	hash          string
	before, after *rewriter
}

// variant returns the hash of a measurement's variant in the changed kernel. One that was stale stays so.
func (k *changedKernel) variant(launch kernels.Launch, m Measurement) string {
	if m.Variant == "" || k.before.stale(launch, &m) {
		return m.Variant
	}
	written := m.WrittenHash()
	return cmp.Or(k.after.variant(k.after.plan(launch), m.Config).hash, written) + m.Variant[len(written):]
}

func anonymousDetail(detail string) string { return anonymous.Symbols(anonymous.Text(detail)) }

func (w Workload) anonymous() Workload {
	w.Name, w.Size, w.Family, w.Scalars = anonymous.Text(w.Name), anonymous.Text(w.Size), anonymous.Text(w.Family), slices.Clone(w.Scalars)
	for i, s := range w.Scalars {
		w.Scalars[i].Name = anonymous.Text(s.Name)
	}
	return w
}
