package emulate

import (
	"fmt"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu"
)

// maxVariable bounds what a module may make the emulator allocate.
const maxVariable = 1 << 30

// image is what all the grids of a run have in common: the kernels that may
// run, and the addresses of functions and of global and constant variables.
type image struct {
	module *ptx.Module
	// programs starts with the job's kernel; the others are those that it may launch.
	programs []*program
	// statics are the global and constant variables.
	statics []*object
	// functions are those whose address is taken, in the order of their addresses;
	// taken are the device functions among them.
	functions, taken []*ptx.Function
	// params counts the parameters of all programs.
	params int

	objects   map[*ptx.Variable]*object
	addresses map[*ptx.Function]uint64
	byEntry   map[*ptx.Function]*program
}

// link decodes the kernel and whatever it reaches.
func link(k *ptx.Kernel) (*image, error) {
	im := &image{
		module:  k.Module(),
		objects: map[*ptx.Variable]*object{}, addresses: map[*ptx.Function]uint64{}, byEntry: map[*ptx.Function]*program{},
	}
	if im.module.AddressSize != 64 {
		return nil, &Error{Kind: NotEmulated, File: im.module.File, Line: k.Entry().Line, Detail: "32-bit addresses"}
	}
	im.addProgram(k.Entry())
	// One kernel may take the address of a function that another then calls.
	for progress := true; progress; {
		progress = false
		for _, p := range im.programs {
			progress = p.decode() || progress
		}
	}
	for _, o := range im.statics {
		if o.size > maxVariable {
			return nil, &Error{Kind: NotEmulated, File: im.module.File, Line: o.variable.Line,
				Detail: fmt.Sprintf("%s is larger than %d bytes", o.variable.Name, maxVariable)}
		}
	}
	return im, nil
}

func (im *image) addProgram(entry *ptx.Function) {
	p := &program{
		image: im, firstParam: im.params,
		dynamicShared: &object{variable: &ptx.Variable{Name: "dynamic shared memory", Align: gpu.DynamicSharedAlign}, space: shared},
		shared:        map[*ptx.Variable]*object{}, bySource: map[*ptx.Function]*function{},
	}
	im.params += len(entry.Params)
	im.programs, im.byEntry[entry] = append(im.programs, p), p
	p.function(entry)
}

// take returns the address of a function, which may now be called or launched through it.
func (im *image) take(f *ptx.Function) uint64 {
	if address, ok := im.addresses[f]; ok {
		return address
	}
	im.addresses[f] = codeWindow + uint64(len(im.functions))*codeStride
	im.functions = append(im.functions, f)
	if !f.IsEntry {
		im.taken = append(im.taken, f)
	} else if f.Defined && im.byEntry[f] == nil {
		im.addProgram(f)
	}
	return im.addresses[f]
}

// functionAt is the inverse of take; nil if no function is there.
func (im *image) functionAt(address uint64) *ptx.Function {
	if i := (address - codeWindow) / codeStride; i < uint64(len(im.functions)) && address%codeStride == 0 {
		return im.functions[i]
	}
	return nil
}

// canLaunch reports whether the job's kernel may launch another grid.
func (im *image) canLaunch() bool {
	return im.programs[0].bySource[im.module.Function(getParameterBuffer)] != nil
}

// static places a global or constant variable.
func (im *image) static(v *ptx.Variable) *object {
	if o := im.objects[v]; o != nil {
		return o
	}
	o := &object{variable: v, space: global, base: regionBase(staticWindow, len(im.statics)), size: uint64(max(v.Size(), v.Init.Len()*v.Type.Bytes()))}
	im.objects[v], im.statics = o, append(im.statics, o)
	for _, name := range v.Init.Symbols() {
		im.symbolAddress(name)
	}
	return o
}

// symbolAddress is the address of a function or of a global or constant variable, or 0.
func (im *image) symbolAddress(name string) uint64 {
	if f := im.module.Function(name); f != nil {
		return im.take(f)
	}
	if v := im.module.Variable(name); v != nil && v.Space != ptx.Shared {
		return im.static(v).base
	}
	return 0
}

// initialRegion evaluates a variable's initialiser, and replaces its leading bytes by the given ones.
func (im *image) initialRegion(o *object, given []byte) region {
	r := region{name: o.variable.Name, base: o.base, readOnly: o.variable.Space != ptx.Global}
	if o.size > pageSize && o.variable.Init.Len() == 0 && len(given) == 0 {
		r.sparse = newSparse(o.size)
		return r
	}
	r.data = make([]byte, o.size)
	width := o.variable.Type.Bytes()
	for i, element := range o.variable.Init.All() {
		value := element.Bits + im.symbolAddress(element.Symbol)
		if element.Mask != 0 {
			value = value & element.Mask / (element.Mask & -element.Mask)
		}
		put(r.data[i*width:][:width], value)
	}
	copy(r.data, given)
	return r
}
