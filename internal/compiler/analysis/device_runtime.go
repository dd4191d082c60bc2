package analysis

import (
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
)

// The functions of CUDA's device runtime through which a kernel launches another.
const (
	deviceRuntime = "__cudaCDP2"
	openLaunch    = deviceRuntime + "GetParameterBufferV2"
	startLaunch   = deviceRuntime + "LaunchDeviceV2"
	// startPerThread takes the null stream for the thread's own.
	startPerThread = startLaunch + "_ptsz"
	createStream   = deviceRuntime + "StreamCreateWithFlags"
	takeError      = deviceRuntime + "GetLastError"
	peekAtError    = deviceRuntime + "PeekAtLastError"
)

// launchExterns are the runtime's functions that do not care when a child runs. Events, copies and cudaFree do.
var launchExterns = []string{
	openLaunch, startLaunch, startPerThread, createStream, deviceRuntime + "StreamDestroy",
	takeError, peekAtError, deviceRuntime + "GetErrorString", deviceRuntime + "GetErrorName",
	deviceRuntime + "GetDevice", deviceRuntime + "DeviceGetAttribute", deviceRuntime + "Malloc",
}

// usesDeviceRuntime reports whether in calls one of the runtime's functions.
func usesDeviceRuntime(in *ptx.Instruction) bool {
	return in.Op == ptx.Call && strings.HasPrefix(in.Callee().Name, deviceRuntime)
}

// ReadsLastError reports whether in calls cudaGetLastError or cudaPeekAtLastError.
func ReadsLastError(in *ptx.Instruction) bool {
	return in.Op == ptx.Call && (in.Callee().Name == takeError || in.Callee().Name == peekAtError)
}

// KeepsRuntimeState reports whether in calls one of the runtime's functions other than to launch or to read the last error.
func KeepsRuntimeState(in *ptx.Instruction) bool {
	return usesDeviceRuntime(in) && !ReadsLastError(in) && !slices.Contains([]string{openLaunch, startLaunch, startPerThread}, in.Callee().Name)
}

// UsesDeviceRuntime reports whether a kernel, or a function that it calls, does.
func UsesDeviceRuntime(k *ptx.Kernel) bool { return findCalls(k).Find(usesDeviceRuntime) != nil }

// KernelsNamed returns a kernel's entry, and every entry of its module that it or those in turn may launch.
func KernelsNamed(k *ptx.Kernel) []*ptx.Function {
	entries := []*ptx.Function{k.Entry()}
	for i := 0; i < len(entries); i++ {
		for _, f := range findCalls(ptx.NewKernel(k.Module(), entries[i])).reached {
			for in := range f.Instructions() {
				in.Inputs(func(o *ptx.Operand) {
					if named := k.Module().Function(o.Name); named != nil && named.IsEntry && named.Defined && !slices.Contains(entries, named) {
						entries = append(entries, named)
					}
				})
			}
		}
	}
	return entries
}

// CreatesStream reports whether in calls cudaStreamCreateWithFlags.
func CreatesStream(in *ptx.Instruction) bool {
	return in.Op == ptx.Call && in.Callee().Name == createStream
}

// The handles of the streams that device code can name.
const (
	NullStream      = 0
	PerThreadStream = 2
	TailStream      = 3
	FireAndForget   = 4
)
