package bench

import (
	"errors"

	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/cuda"
	"github.com/coarsen/coarsen/kernels"
)

// Program is a loaded kernel: an original or a variant. It can be tried on any number of benches.
type Program struct {
	context  *cuda.Context
	module   *cuda.Module
	function *cuda.Function
	// variables are the module's __device__ variables. A kernel can write them,
	// so they are restored and compared like buffers.
	variables map[string]variable
	// launched is false until the driver has done a first launch's extra work.
	launched bool
}

type variable struct {
	live, initial cuda.Pointer
	bytes         uint64
}

// Load loads an entry from a cubin or from PTX. It is original itself, or a
// variant in a module with the same variables.
func (g *GPU) Load(image []byte, entry string, original *kernels.Kernel) (*Program, error) {
	if err := g.makeLaunchRoom(image); err != nil {
		return nil, err
	}
	module, err := g.context.Load(image)
	if err != nil {
		return nil, err
	}
	p := &Program{context: g.context, module: module, variables: map[string]variable{}}
	if p.function, err = module.Function(entry); err == nil {
		err = p.keepInitial(original)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// keepInitial copies the __device__ variables that a kernel can reach, except those that the assembler dropped.
// Some headers declare a thousand others.
func (p *Program) keepInitial(k *kernels.Kernel) error {
	for _, name := range k.Reaches() {
		v := (*ptx.Kernel)(k).Module().Variable(name)
		if v == nil || v.Space != ptx.Global || v.Linkage == ptx.Extern || v.Size() == 0 {
			continue
		}
		live, bytes, err := p.module.Global(v.Name)
		if cuda.HasCode(err, cuda.CodeNotFound) {
			continue
		} else if err != nil {
			return err
		}
		initial, err := p.context.Alloc(bytes)
		if err != nil {
			return err
		}
		p.variables[v.Name] = variable{live, initial, bytes}
		if err := p.context.Copy(initial, live, bytes); err != nil {
			return err
		}
	}
	return nil
}

// Close unloads the program.
func (p *Program) Close() error {
	var err error
	for _, v := range p.variables {
		err = errors.Join(err, p.context.Free(v.initial))
	}
	return errors.Join(err, p.module.Unload())
}

// setConstants gives the module a workload's data. A variable that the
// assembler dropped is one that the kernel does not read.
func (p *Program) setConstants(constants map[string][]byte) error {
	for symbol, data := range constants {
		to, _, err := p.module.Global(symbol)
		if cuda.HasCode(err, cuda.CodeNotFound) {
			continue
		} else if err != nil {
			return err
		}
		if v, restored := p.variables[symbol]; restored {
			to = v.initial
		}
		if err := p.context.Upload(to, data); err != nil {
			return err
		}
	}
	return nil
}

// restore queues the resetting of the module's variables.
func (p *Program) restore() error {
	for _, v := range p.variables {
		if err := p.context.Copy(v.live, v.initial, v.bytes); err != nil {
			return err
		}
	}
	return nil
}

// changes returns the content of each variable that is no longer as it was before the launch.
func (p *Program) changes() (map[string]string, error) {
	changed := map[string]string{}
	for name, v := range p.variables {
		live, initial := make([]byte, v.bytes), make([]byte, v.bytes)
		if err := errors.Join(p.context.Download(live, v.live), p.context.Download(initial, v.initial)); err != nil {
			return nil, err
		}
		if string(live) != string(initial) {
			changed[name] = string(live)
		}
	}
	return changed, nil
}
