package export

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model/train"
)

// tablesOf lays a dataset out. Its records must be in the order that datasets.Merge gives.
func tablesOf(d *datasets.Dataset, tasks []train.Task) []table {
	ids, folds := d.WorkloadIDs(), d.Folds(train.FoldCount)
	var choices []choice
	for i := range tasks {
		for j := range tasks[i].Choices {
			choices = append(choices, choice{&tasks[i], &tasks[i].Choices[j]})
		}
	}
	all, repeated := timingsOf(d)
	return []table{
		outcomeTable(choices), featureTable(choices), kernelTable(d), workloadTable(d, ids, folds), deviceTable(d),
		measurementTable("measurements", "Every record: a variant that was checked, and timed if it matched on a GPU.", d, ids, all),
		measurementTable("repeats", "The rows of `measurements` whose variant was timed more than once on one workload and device.", d, ids, repeated),
		newTable("folds", "The official folds. Hold out a whole fold, and train on the rest.", []string{"family"}, slices.Sorted(maps.Keys(folds)),
			text("family", "The family's name", func(f string) string { return f }),
			integer("fold", "", "Its fold, from 0", func(f string) int { return folds[f] }),
			flag("sealed", "It had no part in the design of coarsen's model. Keep it out of yours too", datasets.Sealed),
		),
	}
}

const (
	aboutWorkload = "The workload's ID"
	aboutGPU      = "The GPU's short name"
	aboutConfig   = "The config's ID"
	logRatio      = "ln of a ratio"
)

type choice struct {
	task *train.Task
	*train.Choice
}

var choiceKey = []string{"workload", "gpu", "config"}

func choiceFields() []field[choice] {
	return []field[choice]{
		text("workload", aboutWorkload, func(c choice) string { return c.task.ID }),
		text("gpu", aboutGPU, func(c choice) string { return c.task.GPU }),
		text("config", aboutConfig, func(c choice) string { return c.Config }),
	}
}

func outcomeTable(choices []choice) table {
	return newTable("outcomes", "The benchmark: what each config comes to, for each workload and GPU. `original` is always the first.", choiceKey, choices, append(choiceFields(),
		text("family", "The workload's family", func(c choice) string { return c.task.Workload.Family }),
		integer("fold", "", "The family's fold", func(c choice) int { return c.task.Fold }),
		flag("scored", "The workload counts in a score: its kernel is written, and every candidate was tried. Other rows are for training", func(c choice) bool { return c.task.Scored }),
		flag("candidate", "The engine offers the config to its model", func(c choice) bool { return c.Candidate }),
		double("first_gain", logRatio, "The log speedup in the first timing, by which the oracle picks. Empty if the variant failed", func(c choice) float64 { return c.FirstGain }),
		double("gain", logRatio, "The log speedup that a pick is scored on: the mean of the later timings, or the first if it is the only one. "+
			"0 if the times differ by under a microsecond, or the variant failed", func(c choice) float64 { return c.Gain }),
		flag("harms", "The variant is slower by over 5% and a microsecond, or failed", func(c choice) bool { return c.Harms }),
		flag("failed", "The variant did not run, or did not match", func(c choice) bool { return c.Failed }),
	)...)
}

func featureTable(choices []choice) table {
	fields := choiceFields()
	for i, f := range features.All() {
		fields = append(fields, field[choice]{Column{f.Name, f.Unit(), f.Meaning, singleType}, func(c choice) parquet.Value { return parquet.FloatValue(float32(c.Features[i])) }})
	}
	return newTable("features", "Static features for each row of `outcomes`, in the same order. They know the launch and the GPU's figures, but no argument and no timing.",
		choiceKey, choices, fields...)
}

func kernelTable(d *datasets.Dataset) table {
	type kernel = datasets.Kernel
	return newTable("kernels", "The code.", []string{"kernel"}, d.Kernels,
		text("kernel", "A hash of the code", func(k kernel) string { return k.Hash }),
		text("name", "Its name in the source", func(k kernel) string { return k.Name }),
		text("entry", "Its name in the PTX", func(k kernel) string { return k.Entry }),
		text("language", "`cuda` or `opencl`. Empty if there is no source", func(k kernel) kernels.Language { return k.Source.Language }),
		code("source", "The file that it was compiled from, without headers or compiler options", func(k kernel) string { return k.Source.Text }),
		code("ptx", "The whole module, as it was measured", func(k kernel) string { return strings.ToValidUTF8(k.PTX, "\ufffd") }),
	)
}

func workloadTable(d *datasets.Dataset, ids datasets.WorkloadIDs, folds map[string]int) table {
	type workload = datasets.Workload
	id := func(w workload) string { return ids.Of(w.Kernel, w.Hash) }
	fields := []field[workload]{
		text("workload", "Its ID: `name/size`, and a suffix where several have both", id),
		text("kernel", "The kernel's hash", func(w workload) string { return w.Kernel }),
		text("hash", "A hash of the launch, the arguments and the data", func(w workload) string { return w.Hash }),
		text("name", "The name that its sizes share", func(w workload) string { return w.Name }),
		text("size", "The label of this size", func(w workload) string { return w.Size }),
		text("family", "The near-copies of an algorithm, which are held out together", func(w workload) string { return w.Family }),
		integer("fold", "", "The family's fold", func(w workload) int { return folds[w.Family] }),
		text("origin", "`written`; `generated`, by a program; or `tuning`, if the engine was developed on it. Only the first is scored", func(w workload) datasets.Origin { return w.Origin }),
	}
	for i, axis := range []string{"x", "y", "z"} {
		fields = append(fields, integer("grid_"+axis, "blocks", "The author's grid in "+axis, func(w workload) uint32 { return w.Launch.Grid[i] }))
	}
	for i, axis := range []string{"x", "y", "z"} {
		fields = append(fields, integer("block_"+axis, "threads", "The author's block in "+axis, func(w workload) uint32 { return w.Launch.Block[i] }))
	}
	records := slices.SortedFunc(slices.Values(d.Workloads), func(a, b workload) int { return cmp.Compare(id(a), id(b)) })
	return newTable("workloads", "A kernel at one size, with its author's launch.", []string{"workload"}, records, append(fields,
		integer("shared_bytes", "bytes", "Dynamic shared memory for each block", func(w workload) uint32 { return w.Launch.SharedBytes }),
		flag("cooperative", "The launch is cooperative", func(w workload) bool { return w.Launch.Cooperative }),
		flag("independent_launches", "The grids that the kernel launches may run in any order", func(w workload) bool { return w.Launch.IndependentLaunches }),
		text("scalars", "A JSON list of the arguments: `index`, `name`, and little-endian `bytes` in hexadecimal. Addresses are made up", func(w workload) string {
			list, _ := json.Marshal(append([]datasets.Scalar{}, w.Scalars...)) // strings and integers always encode
			return string(list)
		}),
		flag("warm", "L2 was not flushed, so each launch found there what the one before had left", func(w workload) bool { return w.Warm }),
	)...)
}

// shortNames returns the name of each device's GPU, by the device's ID.
func shortNames(d *datasets.Dataset) map[string]string {
	names, gpus := map[string]string{}, d.GPUs()
	for _, device := range d.Devices {
		names[device.ID()] = cmp.Or(gpus[device.ID()].Name, device.GPU)
	}
	return names
}

func deviceTable(d *datasets.Dataset) table {
	type device = datasets.Device
	names, gpus := shortNames(d), d.GPUs()
	figure := func(name, unit, about string, of func(gpu.Chip) int) field[device] {
		return measured(name, unit, about+". Empty if it is not known", func(d device) (int, bool) {
			spec, known := gpus[d.ID()]
			return of(spec.Chip), known && !spec.Guessed()
		})
	}
	return newTable("devices", "What the records were made on. A row stands for a kind of machine, never for one card.", []string{"device"}, d.Devices,
		text("device", "Its ID: the name, the driver and the toolkit, and the SMs of a GPU that coarsen does not list", device.ID),
		text("gpu", aboutGPU+", or `emulator` for checks on the CPU", func(d device) string { return names[d.ID()] }),
		text("name", "The driver's name for the GPU", func(d device) string { return d.GPU }),
		integer("arch", "", "Compute capability times ten", func(d device) int { return d.Arch }),
		text("driver", "The driver's version", func(d device) string { return d.Driver }),
		text("toolkit", "The version of ptxas", func(d device) string { return d.Toolkit }),
		figure("sms", "", "The GPU's SMs", func(c gpu.Chip) int { return c.SMs }),
		figure("clock_mhz", "MHz", "Their highest clock", func(c gpu.Chip) int { return c.ClockMHz }),
		figure("bandwidth_gbs", "GB/s", "The peak bandwidth of its memory", func(c gpu.Chip) int { return c.BandwidthGBs }),
		figure("l2_bytes", "bytes", "The size of its L2", func(c gpu.Chip) int { return c.L2Bytes }),
	)
}

// timingsOf returns all of a dataset's measurements, and the timed ones that have company.
func timingsOf(d *datasets.Dataset) (all, repeated []*datasets.Measurement) {
	variantOf := func(m *datasets.Measurement) datasets.Key {
		key := m.Key
		key.Round = 0
		return key
	}
	timings := map[datasets.Key]int{}
	for i := range d.Measurements {
		if all = append(all, &d.Measurements[i]); all[i].Timed() {
			timings[variantOf(all[i])]++
		}
	}
	return all, slices.DeleteFunc(slices.Clone(all), func(m *datasets.Measurement) bool { return !m.Timed() || timings[variantOf(m)] < 2 })
}

func measurementTable(name, about string, d *datasets.Dataset, ids datasets.WorkloadIDs, records []*datasets.Measurement) table {
	type record = *datasets.Measurement
	gpus := shortNames(d)
	return newTable(name, about, nil, records,
		text("workload", aboutWorkload, func(m record) string { return ids.Of(m.Kernel, m.Workload) }),
		text("gpu", aboutGPU, func(m record) string { return gpus[m.Device] }),
		text("config", aboutConfig, func(m record) string { return m.Config }),
		text("device", "The device's ID", func(m record) string { return m.Device }),
		text("variant", "A hash of the code that the engine wrote, with + and a second hash if its rounding was pinned. Empty if it refused", func(m record) string { return m.Variant }),
		integer("engine", "", "The engine's version", func(m record) int { return m.Engine }),
		integer("round", "", "0 in a sweep, and more when the variant was timed again with more launches", func(m record) int { return m.Round }),
		text("status", "`exact` or `within_tolerance` if it gave the original's results. Otherwise `mismatch`, `refused`, `assembly_failed`, "+
			"`launch_failed`, `faulted`, `hung` or `not_emulated`", func(m record) datasets.Status { return m.Status }),
		text("detail", "Why it failed, or where it needed a tolerance", func(m record) string { return m.Detail }),
		measured("time_ns", "ns", "The median time of a launch", func(m record) (time.Duration, bool) { return m.Time, m.Timed() }),
		measured("spread_ns", "ns", "The interquartile range of those times, or the range of fewer than four", func(m record) (time.Duration, bool) { return m.Spread, m.Timed() }),
		integer("repeats", "launches", "How many launches were timed", func(m record) int { return m.Repeats }),
		measured("original_time_ns", "ns", "The original's time, measured beside it", func(m record) (time.Duration, bool) { return m.OriginalTime, m.Timed() }),
		double("speedup", "ratio", "`original_time_ns` over `time_ns`", record.Speedup),
		integer("registers", "registers", "For each thread, as ptxas reported. 0 on the emulator", func(m record) int { return m.Registers }),
		integer("spill_bytes", "bytes", "Spill stores of each thread", func(m record) int { return m.SpillBytes }),
	)
}
