package datasets

import (
	"fmt"
	"hash/crc32"
)

// WorkloadIDs gives each of a dataset's workloads a name that people can read and no other has.
type WorkloadIDs struct{ ids map[workloadKey]string }

// WorkloadIDs names each workload "name/size". Those that share both also get "~" and eight digits of their hashes.
func (d *Dataset) WorkloadIDs() WorkloadIDs {
	plain := func(w Workload) string { return w.Name + "/" + w.Size }
	sharing, ids := map[string]int{}, map[workloadKey]string{}
	for _, w := range d.Workloads {
		sharing[plain(w)]++
	}
	for _, w := range d.Workloads {
		id := plain(w)
		if sharing[id] > 1 {
			id += fmt.Sprintf("~%08x", crc32.ChecksumIEEE([]byte(w.Kernel+w.Hash)))
		}
		ids[workloadKey{w.Kernel, w.Hash}] = id
	}
	return WorkloadIDs{ids}
}

// Of returns the ID of a workload, given its kernel's hash and its own.
func (w WorkloadIDs) Of(kernel, hash string) string { return w.ids[workloadKey{kernel, hash}] }
