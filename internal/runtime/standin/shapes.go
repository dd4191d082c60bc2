package standin

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/compiler/analysis"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/kernels"
)

// shape is a launch to prepare for.
type shape struct {
	kernels.Launch
	gpu device
	// line is that of the launch record, if the shape comes from one.
	line *launches.Seen
	// anyBlock says that its variant also serves the blocks that nothing was prepared for.
	anyBlock bool
}

// device is a GPU to predict for, and the architecture of those that may use the prediction.
type device struct {
	gpu.Spec
	arch int
}

func deviceOf(d gpu.Device) device { return device{d.Spec(), d.Arch} }

func (d device) is(other device) bool { return d.Name == other.Name && d.arch == other.arch }

func readTargets() []int {
	var targets []int
	for field := range strings.SplitSeq(os.Getenv(targetsVariable), ",") {
		if n, err := strconv.Atoi(field); err == nil {
			targets = append(targets, n/10)
		}
	}
	return targets
}

// runsOn reports whether this PTX is the newest of the file's that a GPU can run.
func (u *unit) runsOn(d device) bool {
	own := u.module.Target.SM
	return own <= d.arch && !slices.ContainsFunc(u.targets, func(other int) bool { return own < other && other <= d.arch })
}

// loadsOn reports whether a GPU can run the file's code for any architecture.
func (u *unit) loadsOn(arch int) bool {
	return u.module.Target.SM <= arch || slices.ContainsFunc(u.targets, func(other int) bool { return other <= arch })
}

// defaultDevice returns the GPU that was named, or the machine's unless the file is evidently built for another machine.
func (u *unit) defaultDevice() (device, error) {
	own := u.module.Target.SM
	chosen, err := target.Choose(u.GPU, own)
	if u.GPU == "" && !u.loadsOn(chosen.DeviceArch) {
		return device{gpu.DefaultFor(own), own}, nil
	}
	return device{chosen.Spec, chosen.DeviceArch}, err
}

// shapes returns the launches to prepare a kernel for, or else why there are none.
func (u *unit) shapes(k *kernel) ([]shape, string) {
	on, err := u.defaultDevice()
	if err != nil {
		return nil, err.Error()
	}
	var shapes []shape
	if u.Record == nil {
		for _, launch := range commonLaunches(k) {
			shapes = append(shapes, shape{Launch: launch, gpu: on})
		}
	}
	for _, seen := range u.Record.Of(k.Entry()) {
		if u.GPU == "" {
			on = deviceOf(seen.GPU)
		}
		shapes = append(shapes, shape{Launch: seen.Launch, gpu: on, line: &seen})
	}
	for i := range shapes {
		shapes[i].IndependentLaunches = u.IndependentLaunches
	}
	shapes = u.withTuned(k, shapes)
	if u.Record != nil && len(shapes) == 0 {
		return nil, "it is not in the launch record"
	}
	if shapes = slices.DeleteFunc(shapes, func(s shape) bool { return !u.runsOn(s.gpu) }); len(shapes) == 0 {
		return nil, fmt.Sprintf("the code for sm_%d is not what the %s runs", k.Target(), on.Name)
	}
	return slices.DeleteFunc(shapes, func(s shape) bool { return k.CheckLaunch(s.Launch) != nil }), "its launch bounds allow none of the blocks"
}

// The common blocks, by the number of dimensions in which a kernel reads thread ids. Code that reads all three, as
// cooperative groups do, is mostly launched with fewer.
var commonBlocks = [...][]kernels.Dim3{
	1: {{64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {512, 1, 1}, {1024, 1, 1}},
	2: {{8, 8, 1}, {16, 16, 1}, {32, 4, 1}, {32, 8, 1}, {32, 16, 1}, {32, 32, 1}},
	3: {{128, 1, 1}, {256, 1, 1}, {512, 1, 1}, {1024, 1, 1}, {16, 16, 1}, {32, 8, 1}, {8, 8, 4}, {8, 8, 8}},
}

const (
	// The common launches have these numbers of threads, as powers of two, and every fourfold step between.
	fewestThreads, mostThreads = 16, 26
	// A kernel that launches others gains from this many on.
	fewestParents = 6
	// sharedPerThread is the guess at the dynamic shared memory of a kernel that has some.
	sharedPerThread = 8
)

// commonLaunches guesses how a kernel is launched from the ids that it reads and its launch bounds.
func commonLaunches(k *kernel) []kernels.Launch {
	blockDims, gridDims, dynamic := 1, [3]bool{}, k.UsesDynamicShared()
	for _, statement := range k.function.Body {
		if in, ok := statement.(*ptx.Instruction); ok {
			in.Inputs(func(o *ptx.Operand) {
				switch kind, d := o.Special(); kind {
				case ptx.ThreadID:
					blockDims = max(blockDims, d+1)
				case ptx.BlockID:
					gridDims[d] = true
				}
			})
		}
	}
	blocks := commonBlocks[blockDims]
	if bound, ok := boundOf(k.function); ok && (blockDims != 2 || bound[1] > 1) {
		// A bound is nearly always the block itself.
		blocks = []kernels.Dim3{bound}
	}
	fewest := fewestThreads
	if analysis.UsesDeviceRuntime((*ptx.Kernel)(k.Kernel)) {
		fewest = fewestParents
	}
	var all []kernels.Launch
	for _, block := range blocks {
		var dims []int
		for d, read := range gridDims {
			if read && (blockDims < 3 || block[d] > 1) {
				dims = append(dims, d)
			}
		}
		for power := fewest; power <= mostThreads; power += 2 {
			launch := kernels.Launch{Grid: evenGrid(math.Exp2(float64(power)), block, dims), Block: block}
			if dynamic {
				launch.SharedBytes = sharedPerThread * uint32(block.Count())
			}
			all = append(all, launch)
		}
	}
	return all
}

func boundOf(f *ptx.Function) (kernels.Dim3, bool) {
	values, ok := f.Attribute("reqntid")
	if !ok {
		values, ok = f.Attribute("maxntid")
	}
	bound := kernels.Dim3{1, 1, 1}
	for d := range min(len(values), len(bound)) {
		bound[d] = uint32(values[d])
	}
	return bound, ok
}

// evenGrid spreads threads equally over some dimensions. With none, it takes x.
func evenGrid(threads float64, block kernels.Dim3, dims []int) kernels.Dim3 {
	if len(dims) == 0 {
		dims = []int{0}
	}
	threads /= float64(block.Count())
	for _, d := range dims {
		threads *= float64(block[d])
	}
	grid := kernels.Dim3{1, 1, 1}
	for _, d := range dims {
		grid[d] = uint32(max(1, math.Round(math.Pow(threads, 1/float64(len(dims)))/float64(block[d]))))
	}
	return grid
}
