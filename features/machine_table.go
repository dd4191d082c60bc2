package features

import "github.com/coarsen/coarsen/internal/native/sass"

func ofMachine(name, meaning string, u unit, phrase string, value func(*assembled) float64) machineFeature {
	return machineFeature{Feature{Name: name, Meaning: meaning, unit: u, phrase: phrase}, value}
}

type machineFeature struct {
	Feature
	ofMachine func(*assembled) float64
}

// machineTable defines the features of machine code. As in table, a name keeps its meaning for good.
var machineTable = []machineFeature{
	ofMachine("machine_speedup", "`estimated_speedup`, with the registers, widths and waits of the machine code", number,
		"given the machine code, the cost model puts the speedup at {}x",
		func(a *assembled) float64 { return a.after.speedup() }),
	ofMachine("machine_surprise", "`machine_speedup` over `estimated_speedup`", number,
		"the machine code moves the estimated speedup {}x",
		func(a *assembled) float64 { return a.after.speedup() / a.before.speedup() }),
	ofMachine("machine_latency_change", "`latency_change`, given the machine code", number,
		"the machine code waits on latency {}x as long as the original",
		func(a *assembled) float64 { return a.after.limitChange(latencyLimit) }),
	ofMachine("machine_l1_change", "`l1_change`, given the machine code", number,
		"the machine code takes {}x the original's passes through L1",
		func(a *assembled) float64 { return a.after.limitChange(l1Limit) }),
	ofMachine("machine_registers", "Registers that ptxas gave a thread", number,
		"ptxas gave a thread {} registers",
		func(a *assembled) float64 { return float64(a.Registers) }),
	ofMachine("machine_register_change", "Those over the original's", number,
		"a thread has {}x the original's registers",
		func(a *assembled) float64 { return change(float64(a.Registers), float64(a.author.Registers)) }),
	ofMachine("machine_spill_bytes", "Spill stores of a thread, less the original's", size,
		"a thread spills {} more than the original",
		func(a *assembled) float64 { return float64(max(a.SpillBytes-a.author.SpillBytes, 0)) }),
	ofMachine("machine_local_share", "Local accesses that the variant adds, as a share of its instructions", share,
		"{} of the instructions are added local accesses",
		func(a *assembled) float64 {
			variant, original := a.totals(func(s sass.Stretch) int32 { return s.Local })
			all, _ := a.totals(instructions)
			return ratio(max(variant-original, 0), all)
		}),
	ofMachine("machine_warp_change", "`resident_warp_change`, with the registers that ptxas gave", number,
		"with those registers an SM holds {}x as many warps",
		func(a *assembled) float64 { return change(a.after.residentWarps(), a.after.original.residentWarps()) }),
	ofMachine("machine_work_change", "`resident_work_change`, with the registers that ptxas gave", number,
		"with those registers an SM holds {}x as much work",
		func(a *assembled) float64 {
			return change(a.after.residentWarps()*a.after.copies, a.after.original.residentWarps())
		}),
	ofMachine("machine_instruction_change", "Machine instructions for each original thread, over the original's", number,
		"the machine code runs {}x as many instructions",
		func(a *assembled) float64 { return a.change(instructions) }),
	ofMachine("machine_cycle_change", "Cycles that a warp alone takes over them, memory aside, over the original's", number,
		"a warp alone takes {}x as many cycles for the same work",
		func(a *assembled) float64 { return a.change(func(s sass.Stretch) int32 { return s.Cycles }) }),
	ofMachine("machine_wait_change", "Waits for global loads for each original thread, over the original's", number,
		"the machine code waits for memory {}x as often",
		func(a *assembled) float64 { return a.change(waits) }),
	ofMachine("machine_load_change", "Global loads for each original thread, over the original's", number,
		"the machine code has {}x as many loads",
		func(a *assembled) float64 { return a.change(loads) }),
	ofMachine("machine_store_change", "Global stores for each original thread, over the original's", number,
		"the machine code has {}x as many stores",
		func(a *assembled) float64 { return a.change(stores) }),
	ofMachine("machine_shared_change", "Shared-memory accesses for each original thread, over the original's", number,
		"the machine code has {}x as many shared-memory accesses",
		func(a *assembled) float64 { return a.change(func(s sass.Stretch) int32 { return s.Shared }) }),
	ofMachine("loop_instruction_change", "Instructions of the hot loop for the same work, over the original's", number,
		"the hot loop has {}x as many instructions for the same work",
		func(a *assembled) float64 { return a.loopChange(instructions) }),
	ofMachine("loop_loads_in_flight", "Loads of the hot loop for each wait, over the original's", number,
		"the hot loop has {}x as many loads in flight",
		func(a *assembled) float64 { return change(a.loopChange(loads), a.loopChange(waits)) }),
	ofMachine("loop_unrolling", "Trips that ptxas runs together in the hot loop, over those in the original's", number,
		"the hot loop is unrolled {}x as far",
		func(a *assembled) float64 { return a.pace / a.before.copies }),
}
