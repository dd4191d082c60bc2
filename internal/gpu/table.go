package gpu

import (
	"slices"
	"strings"
	"unicode"

	"github.com/coarsen/coarsen/internal/fault"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// table is ordered by architecture. The first entry of an architecture is its default.
var table = [...]Spec{
	{
		Name: "v100", Title: "V100 SXM2", Arch: 70, SMs: 80, ClockMHz: 1530, BandwidthGBs: 900, L2Bytes: 6 * mib,
		FP32PerSM: 64, FP64PerSM: 32, MaxWarpsPerSM: 64, MaxBlocksPerSM: 32,
		L1Bytes: 128 * kib, SharedPerSM: 96 * kib, SharedGranularity: 256,
	},
	{
		Name: "t4", Title: "T4", Arch: 75, SMs: 40, ClockMHz: 1590, BandwidthGBs: 320, L2Bytes: 4 * mib,
		FP32PerSM: 64, FP64PerSM: 2, MaxWarpsPerSM: 32, MaxBlocksPerSM: 16,
		L1Bytes: 96 * kib, SharedPerSM: 64 * kib, SharedGranularity: 256,
	},
	{
		Name: "a100", Title: "A100 SXM 80 GB", Arch: 80, SMs: 108, ClockMHz: 1410, BandwidthGBs: 2039, L2Bytes: 40 * mib,
		FP32PerSM: 64, FP64PerSM: 32, MaxWarpsPerSM: 64, MaxBlocksPerSM: 32,
		L1Bytes: 192 * kib, SharedPerSM: 164 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
	{
		Name: "rtx4090", Title: "GeForce RTX 4090", Arch: 89, SMs: 128, ClockMHz: 2520, BandwidthGBs: 1008, L2Bytes: 72 * mib,
		FP32PerSM: 128, FP64PerSM: 2, MaxWarpsPerSM: 48, MaxBlocksPerSM: 24,
		L1Bytes: 128 * kib, SharedPerSM: 100 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
	{
		Name: "l4", Title: "L4", Arch: 89, SMs: 58, ClockMHz: 2040, BandwidthGBs: 300, L2Bytes: 48 * mib,
		FP32PerSM: 128, FP64PerSM: 2, MaxWarpsPerSM: 48, MaxBlocksPerSM: 24,
		L1Bytes: 128 * kib, SharedPerSM: 100 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
	{
		Name: "h100", Title: "H100 SXM", Arch: 90, SMs: 132, ClockMHz: 1980, BandwidthGBs: 3350, L2Bytes: 50 * mib,
		FP32PerSM: 128, FP64PerSM: 64, MaxWarpsPerSM: 64, MaxBlocksPerSM: 32,
		L1Bytes: 256 * kib, SharedPerSM: 228 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
	{
		Name: "h200", Title: "H200 SXM", Arch: 90, SMs: 132, ClockMHz: 1980, BandwidthGBs: 4800, L2Bytes: 60 * mib,
		FP32PerSM: 128, FP64PerSM: 64, MaxWarpsPerSM: 64, MaxBlocksPerSM: 32,
		L1Bytes: 256 * kib, SharedPerSM: 228 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
	{
		Name: "b200", Title: "B200", Arch: 100, SMs: 148, ClockMHz: 1965, BandwidthGBs: 7700, L2Bytes: 126 * mib,
		FP32PerSM: 128, FP64PerSM: 64, MaxWarpsPerSM: 64, MaxBlocksPerSM: 32,
		L1Bytes: 256 * kib, SharedPerSM: 228 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
	{
		Name: "rtx5090", Title: "GeForce RTX 5090", Arch: 120, SMs: 170, ClockMHz: 2407, BandwidthGBs: 1792, L2Bytes: 96 * mib,
		FP32PerSM: 128, FP64PerSM: 2, MaxWarpsPerSM: 48, MaxBlocksPerSM: 24,
		L1Bytes: 128 * kib, SharedPerSM: 100 * kib, SharedReserved: kib, SharedGranularity: 128,
	},
}

// Names lists the GPUs of the table, oldest architecture first.
func Names() []string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = table[i].Name
	}
	return names
}

// Lookup finds a GPU by name. Letter case, spaces and dashes do not count, so "RTX 4090" is "rtx4090".
func Lookup(name string) (Spec, error) {
	if spec, ok := named(strings.Join(words(name), "")); ok {
		return spec, nil
	}
	return Spec{}, fault.Inputf("unknown GPU %q: choose the nearest of %s", name, strings.Join(Names(), ", "))
}

// ForDeviceName finds the GPU that the driver calls name, such as "NVIDIA H100 80GB HBM3".
// Whole words must match: an L40 is not an L4, nor a GH200 an H200.
func ForDeviceName(name string) (Spec, bool) {
	previous := ""
	for _, word := range words(name) {
		for _, candidate := range []string{word, previous + word} {
			if spec, ok := named(candidate); ok {
				return spec, true
			}
		}
		previous = word
	}
	return Spec{}, false
}

// Nearest is the GPU that the driver calls name or, if the table lacks it, the default for its architecture.
func Nearest(name string, sm int) Spec {
	if spec, ok := ForDeviceName(name); ok {
		return spec
	}
	return DefaultFor(sm)
}

// DefaultFor is the GPU assumed for code that targets sm_<sm>: the first entry of the newest architecture
// that is not newer than the target. Targets older than the table get its oldest GPU, and sm_86 and sm_87
// go with sm_89, whose SMs they resemble more than the A100's.
func DefaultFor(sm int) Spec {
	if sm > 80 && sm < 89 {
		sm = 89
	}
	best := table[0]
	for _, spec := range table {
		if spec.Arch <= sm && spec.Arch > best.Arch {
			best = spec
		}
	}
	return best
}

func named(name string) (Spec, bool) {
	i := slices.IndexFunc(table[:], func(s Spec) bool { return s.Name == name })
	if i < 0 {
		return Spec{}, false
	}
	return table[i], true
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
