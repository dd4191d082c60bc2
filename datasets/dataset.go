// Package datasets stores measurements of variants, with everything needed to learn from them.
//
// A dataset has two forms that hold the same records: a journal, which a [Writer] appends to and which survives a
// kill, and a compact Parquet file, which [Dataset.Save] writes. [Open] reads both.
package datasets

import (
	"cmp"
	"fmt"
	"reflect"
)

// Dataset is a set of records. Every measurement's kernel, workload and device are in it.
// The zero value is empty and ready for use. Read the tables freely, but add to them only through the Add methods.
type Dataset struct {
	Kernels      []Kernel
	Workloads    []Workload
	Devices      []Device
	Measurements []Measurement

	kernelAt   map[string]int
	workloadAt map[workloadKey]int
	deviceAt   map[string]int
	texts      map[string]string
	runs       []TuningRun
	// skips, if not nil, tells the measurements that Add passes over.
	skips func(Measurement) bool
}

type workloadKey struct{ kernel, hash string }

// Kernel finds a kernel by its hash.
func (d *Dataset) Kernel(hash string) (Kernel, bool) { return find(d.Kernels, d.kernelAt, hash) }

// Workload finds a workload by its kernel's hash and its own.
func (d *Dataset) Workload(kernel, hash string) (Workload, bool) {
	return find(d.Workloads, d.workloadAt, workloadKey{kernel, hash})
}

// device finds a device by its ID.
func (d *Dataset) device(id string) (Device, bool) { return find(d.Devices, d.deviceAt, id) }

// AddKernel adds k, in place of any kernel with its hash. If k has no source, that one's is kept.
func (d *Dataset) AddKernel(k Kernel) error {
	if err := k.validate(); err != nil {
		return err
	}
	before, _ := d.Kernel(k.Hash)
	k.Source = cmp.Or(k.Source, before.Source)
	put(&d.Kernels, &d.kernelAt, k.Hash, k)
	return nil
}

// AddWorkload adds w, whose kernel must be there. It takes the place of any workload with the same hashes,
// so renaming a workload or moving it to another family keeps its measurements.
func (d *Dataset) AddWorkload(w Workload) error {
	if err := w.validate(); err != nil {
		return err
	}
	if _, ok := d.Kernel(w.Kernel); !ok {
		return fmt.Errorf("workload %q names the kernel %q, which is not in the dataset", w.Name, w.Kernel)
	}
	if len(w.Scalars) == 0 {
		w.Scalars = nil
	}
	put(&d.Workloads, &d.workloadAt, workloadKey{w.Kernel, w.Hash}, w)
	return nil
}

// AddDevice adds device, in place of any with its ID.
func (d *Dataset) AddDevice(device Device) error {
	if err := device.validate(); err != nil {
		return err
	}
	put(&d.Devices, &d.deviceAt, device.ID(), device)
	return nil
}

// Add adds m, whose workload and device must be there.
func (d *Dataset) Add(m Measurement) error {
	if _, ok := d.Workload(m.Kernel, m.Workload); !ok {
		return fmt.Errorf("config %q names the workload %q of kernel %q, which is not in the dataset", m.Config, m.Workload, m.Kernel)
	}
	device, ok := d.device(m.Device)
	if !ok {
		return fmt.Errorf("config %q names the device %q, which is not in the dataset", m.Config, m.Device)
	}
	if err := m.validate(device); err != nil || d.skips != nil && d.skips(m) {
		return err
	}
	for _, text := range []*string{&m.Kernel, &m.Workload, &m.Device, &m.Config, &m.Variant, &m.Detail, (*string)(&m.Status)} {
		*text = d.intern(*text)
	}
	d.Measurements = append(d.Measurements, m)
	return nil
}

// intern keeps one copy of a text that many measurements repeat.
func (d *Dataset) intern(text string) string {
	if kept, ok := d.texts[text]; ok {
		return kept
	}
	if d.texts == nil {
		d.texts = map[string]string{}
	}
	d.texts[text] = text
	return text
}

// holds reports whether adding r, a kernel, workload or device, would change nothing.
func (d *Dataset) holds(r row) bool {
	switch {
	case r.Kernel != nil:
		k, ok := d.Kernel(r.Kernel.Hash)
		return ok && k == r.Kernel.kernel()
	case r.Workload != nil:
		w, ok := d.Workload(r.Workload.Kernel, r.Workload.Hash)
		return ok && reflect.DeepEqual(newWorkloadRow(w), r.Workload)
	case r.Device != nil:
		device, ok := d.device(r.Device.ID())
		return ok && device == *r.Device
	}
	return false
}

func find[K comparable, V any](table []V, at map[K]int, key K) (value V, ok bool) {
	i, ok := at[key]
	if ok {
		value = table[i]
	}
	return value, ok
}

func put[K comparable, V any](table *[]V, at *map[K]int, key K, value V) {
	if i, ok := (*at)[key]; ok {
		(*table)[i] = value
		return
	}
	if *at == nil {
		*at = map[K]int{}
	}
	(*at)[key] = len(*table)
	*table = append(*table, value)
}
