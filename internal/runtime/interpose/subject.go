package interpose

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/internal/native/image"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// code is what a program has loaded: an image in CUDA, and the driver's PTX in OpenCL.
type code struct {
	bytes []byte
	hash  func() [sha256.Size]byte
}

func newCode(bytes []byte) *code {
	return &code{bytes, sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(bytes) })}
}

// leftAloneError is no failure, but says in a clause why a kernel can have no variant.
type leftAloneError string

func (e leftAloneError) Error() string { return string(e) }

// subject is a site's question, with its code. It turns them into the terms of package choice.
type subject struct {
	question
	code   *code
	server *server
}

// codeKey tells apart all that may run for one image.
type codeKey struct {
	hash     [sha256.Size]byte
	api      api
	arch     int
	forceJIT bool
}

type kernelKey struct {
	codeKey
	entry string
}

// What a server keeps in memory. A module's syntax is many times the size of its text.
const maxModules, maxChoosers = 8, 64

func (s *subject) codeKey() codeKey {
	return codeKey{s.code.hash(), s.API, s.Figures.arch(), s.ForceJIT != 0}
}

// source returns the PTX of the code that runs. That is quick, and parses nothing.
func (s *subject) source(ctx context.Context) (image.Code, error) {
	return s.server.sources.Get(ctx, s.codeKey(), maxModules, func() (image.Code, error) {
		if s.API == openCLAPI {
			if text := string(s.code.bytes); strings.Contains(text, ".version") {
				return image.Code{PTX: text}, nil
			}
			return image.Code{}, leftAloneError("the program's binary is not PTX")
		}
		opened, err := image.Open(ctx, s.code.bytes, s.Figures.arch(), s.ForceJIT != 0)
		if none, ok := errors.AsType[*image.NoPTXError](err); ok {
			err = leftAloneError(none.Reason)
		}
		return opened, err
	})
}

func (s *subject) kernel(ctx context.Context) (*kernels.Kernel, error) {
	source, err := s.source(ctx)
	if err != nil {
		return nil, err
	}
	module, err := s.server.modules.Get(ctx, s.codeKey(), maxModules, func() (*ptx.Module, error) {
		return ptx.Parse("its PTX", []byte(source.PTX))
	})
	if err != nil {
		return nil, err
	}
	entry := module.Function(s.entry)
	if entry == nil || !entry.Defined || !s.front().takes(entry, s.arguments) {
		return nil, leftAloneError("its name or arguments are not those in its PTX")
	}
	return (*kernels.Kernel)(ptx.NewKernel(module, entry)), nil
}

// front is what differs between CUDA and OpenCL.
type front interface {
	// takes reports whether an entry has parameters for these arguments.
	takes(entry *ptx.Function, arguments [][]byte) bool
	// request fails with a leftAloneError if no variant could take the launch's place.
	request(k *kernels.Kernel, q question) (choice.Request, error)
	frontEnd(ctx context.Context, k *kernels.Kernel, source image.Code, q question) (choice.FrontEnd, error)
	// finish makes a variant fit for the interposer to load.
	finish(ctx context.Context, p *prepared, v *transform.Variant) (*variant, error)
}

func (s *subject) front() front {
	if s.API == openCLAPI {
		return openCLFront{}
	}
	return cudaFront{}
}

// prepared is a subject that may have variants.
type prepared struct {
	*subject
	kernel  *kernels.Kernel
	chooser *choice.Chooser
	request choice.Request
}

// describe returns the kernel and its launch, and runs no tool.
func (s *subject) describe(ctx context.Context) (*kernels.Kernel, choice.Request, error) {
	k, err := s.kernel(ctx)
	if err != nil {
		return nil, choice.Request{}, err
	}
	r, err := s.front().request(k, s.question)
	if err != nil {
		return nil, r, err
	}
	device, err := s.server.deviceOf(s.question, k.Target())
	r.GPU = target.Given(device.Spec())
	if s.server.recordLine != nil {
		r.Line = s.server.recordLine(s.question)
	}
	return k, r, err
}

func (s *subject) prepare(ctx context.Context) (*prepared, error) {
	k, r, err := s.describe(ctx)
	if err != nil {
		return nil, err
	}
	chooser, err := s.server.choosers.Get(ctx, kernelKey{s.codeKey(), s.entry}, maxChoosers, func() (*choice.Chooser, error) {
		source, err := s.source(ctx)
		if err != nil {
			return nil, err
		}
		frontEnd, err := s.front().frontEnd(ctx, k, source, s.question)
		return choice.New(k, s.server.options.Policy, frontEnd), err
	})
	return &prepared{s, k, chooser, r}, err
}

// build writes and finishes the variant of a config.
func (p *prepared) build(ctx context.Context, config transform.Config) (*variant, error) {
	// No shortlist has screened an Early config.
	result, err := p.chooser.ApplyMeasured(ctx, p.request.Launch, config)
	switch {
	case config.Early && (errors.As(err, new(transform.Refusal)) || errors.Is(err, choice.ErrReadsEarly)):
		return nil, leftAloneError(err.Error())
	case err != nil:
		return nil, err
	case result.Variant.Config != config:
		return nil, leftAloneError(result.Warnings[0])
	}
	return p.front().finish(ctx, p, result.Variant)
}

// attempt calls do, whose panic is an error: the helper must outlast a fault of the engine's.
func attempt[T any](do func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it", cause)
		}
	}()
	return do()
}

// reasonOf returns the clause for an error that leaves the kernel alone, and warns of a failure.
func (s *subject) reasonOf(err error) (reason string, failed bool) {
	if reason, ok := errors.AsType[leftAloneError](err); ok {
		return string(reason), false
	}
	s.server.warn(fmt.Sprintf("%s runs unchanged: %v", nameOf(s.entry), err))
	return "coarsen failed on it", true
}
