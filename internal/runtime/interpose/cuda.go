package interpose

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/native/image"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/internal/runtime/detach"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// cudaFront makes each variant a cubin, so that loading it takes the program no time.
type cudaFront struct{}

func (cudaFront) takes(entry *ptx.Function, arguments [][]byte) bool {
	return slices.EqualFunc(entry.Params, arguments, func(p *ptx.Variable, argument []byte) bool { return p.Size() == len(argument) })
}

func (cudaFront) request(k *kernels.Kernel, q question) (choice.Request, error) {
	r := choice.Request{Launch: q.launch(), Scalars: kernels.Scalars{}}
	for i, argument := range q.arguments {
		r.Scalars[i] = argument
	}
	if reason := detach.Screen(k); reason != "" {
		return r, leftAloneError(reason)
	}
	if k.CheckLaunch(r.Launch) != nil {
		return r, leftAloneError("its launch is beyond the kernel's limits")
	}
	return r, nil
}

func (q question) launch() kernels.Launch {
	return kernels.Launch{Grid: q.Grid, Block: q.Block, SharedBytes: q.Shared, NoShared: q.Shared == 0, Cooperative: q.Cooperative != 0}
}

func (cudaFront) frontEnd(ctx context.Context, k *kernels.Kernel, source image.Code, _ question) (choice.FrontEnd, error) {
	frontEnd, err := choice.Replacing(ctx, k, choice.Running{Cubin: source.Cubin, Flags: source.Flags, Arch: source.Arch})
	// That is no fault: a driver runs the cubins of a later toolkit, though it does not take their PTX.
	if rejection, ok := errors.AsType[*toolchain.CompileError](err); ok && rejection.StoppedAfter == 0 {
		v := (*ptx.Kernel)(k).Module().Version
		err = leftAloneError(fmt.Sprintf("no assembler here takes its PTX, of version %d.%d; set COARSEN_PTXAS to the ptxas that built it", v.Major, v.Minor))
	}
	return frontEnd, err
}

func (cudaFront) finish(ctx context.Context, p *prepared, v *transform.Variant) (*variant, error) {
	module, err := detach.Variant(v)
	if err != nil {
		return nil, err
	}
	assembled, err := p.chooser.Assemble(ctx, module.PTX, module.Entry)
	g := geometryOf(v.Geometry)
	if err == nil && v.Config.Early {
		g.Early, err = 1, choice.CheckWaits(assembled.Image, module.Entry)
	}
	if err != nil {
		return nil, err
	}
	return &variant{
		Geometry: g, Entry: module.Entry, Code: assembled.Image, Variables: module.Variables,
		Uncheckable: detach.Uncheckable(p.kernel), HasAtomics: detach.HasAtomics(p.kernel),
	}, nil
}
