package standin

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/internal/choice/launches"
	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
)

// shape is a launch to prepare for.
type shape struct {
	kernels.Launch
	gpu device
	// line is that of the launch record, if the shape comes from one.
	line *launches.Seen
	// guessed is set if the user has not named it. anyBlock says that its variant also serves the blocks that nothing was prepared for.
	guessed, anyBlock bool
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

const outOfBounds = "its launch bounds allow none of the blocks"

// findShapes gives a kernel the launches that the user has named, and says whether others are to be guessed.
func (u *unit) findShapes(k *kernel) {
	on, err := u.defaultDevice()
	if err != nil {
		k.leaveAlone(model.RuledOut, err.Error())
		return
	}
	guessing := u.Record == nil && !u.Profiled
	if guessing && u.runsOn(on) {
		k.guessedFor = new(on)
	}
	for _, seen := range u.Record.Of(k.Entry()) {
		if u.GPU == "" {
			on = deviceOf(seen.GPU)
		}
		seen.Launch.IndependentLaunches = u.IndependentLaunches
		k.shapes = append(k.shapes, shape{Launch: seen.Launch, gpu: on, line: &seen})
	}
	u.addTuned(k)
	named := len(k.shapes)
	k.shapes = slices.DeleteFunc(k.shapes, func(s shape) bool { return !u.runsOn(s.gpu) })
	switch {
	case len(k.shapes) > 0 || k.guessedFor != nil:
		k.shapes = slices.DeleteFunc(k.shapes, func(s shape) bool { return k.CheckLaunch(s.Launch) != nil })
		k.leaveAlone(model.NoCandidates, outOfBounds)
	case guessing || named > 0:
		k.forOtherGPU = true
		k.leaveAlone(model.NoCandidates, fmt.Sprintf("the code for sm_%d is not what the %s runs", k.Target(), on.Name))
	case u.Profiled:
		k.leaveAlone(model.NoCandidates, "the profile has no winner for it")
	default:
		k.leaveAlone(model.NoCandidates, "it is not in the launch record")
	}
}

// addTuned adds the launches that a kernel was tuned or profiled at.
func (u *unit) addTuned(k *kernel) {
	for _, r := range k.tuned {
		r.Launch.IndependentLaunches = u.IndependentLaunches
		// The run-time takes the shapes of one GPU for each architecture.
		on, others := deviceOf(r.Device.Hardware()), each(k.shapes, func(s shape) device { return s.gpu })
		if k.guessedFor != nil {
			others = slices.Insert(others, 0, *k.guessedFor)
		}
		if at := slices.IndexFunc(others, func(d device) bool { return d.arch == on.arch }); at >= 0 && !slices.ContainsFunc(others, on.is) {
			sms := on.SMs
			on = others[at]
			on.SMs = sms // the run-time scales a shape by the GPU that it is for
		}
		if !k.has(r.Launch, on) {
			k.shapes = append(k.shapes, shape{Launch: r.Launch, gpu: on})
		}
	}
}
