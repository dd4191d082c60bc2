// Package cubin assembles PTX as package toolchain does, but runs ptxas only for what is not in the cache.
// All of it is safe for concurrent use.
package cubin

import (
	"context"
	"fmt"

	"github.com/coarsen/coarsen/internal/cache"
	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// version changes with the layout of an entry, and with how package toolchain calls ptxas or reads its report.
const version = 2

// Assemble is toolchain.Assemble.
func Assemble(ctx context.Context, ptxText, entry string, arch int) (*toolchain.Cubin, error) {
	ptxas, err := toolchain.Find(toolchain.Ptxas)
	if err != nil {
		return nil, err
	}
	linker := ""
	if toolchain.NeedsDeviceRuntime(ptxText) {
		if linker, err = toolchain.LinkerID(ctx); err != nil {
			return nil, fmt.Errorf("%s must be linked with the device runtime: %w", entry, err)
		}
	}
	return cached(ctx, "cubin", toolchain.Assembler{Path: ptxas}, []string{linker, fmt.Sprint(arch), entry, ptxText}, func() (*toolchain.Cubin, error) {
		return toolchain.Assemble(ctx, ptxText, entry, arch)
	})
}

// Assembler is a toolchain.Assembler, and converts from one: cubin.Assembler(ptxas).Assemble(ctx, text, entries).
type Assembler toolchain.Assembler

// assembly is what an Assembler returns.
type assembly struct {
	Image   []byte
	Reports map[string]toolchain.Report
}

// Assemble is toolchain.Assembler's. If a flag may name a file, ptxas always runs.
func (a Assembler) Assemble(ctx context.Context, ptxText string, entries []string) ([]byte, map[string]toolchain.Report, error) {
	if namesFile(a.Flags) {
		return toolchain.Assembler(a).Assemble(ctx, ptxText, entries)
	}
	made, err := cached(ctx, "assembly", toolchain.Assembler(a), []string{fmt.Sprintf("%q %q", a.Flags, entries), ptxText}, func() (made assembly, err error) {
		made.Image, made.Reports, err = toolchain.Assembler(a).Assemble(ctx, ptxText, entries)
		return made, err
	})
	return made.Image, made.Reports, err
}

// Identity returns a text that changes with whatever but the PTX may change the assembler's code, if there is one.
func (a Assembler) Identity(ctx context.Context) (identity string, known bool) {
	identity, known = identify(ctx, toolchain.Assembler(a))
	return fmt.Sprintf("%s %q", identity, a.Flags), known && !namesFile(a.Flags)
}

// cached returns what run gave before for this assembler and these inputs, or else calls it. A failure is not kept.
func cached[T any](ctx context.Context, kind string, a toolchain.Assembler, inputs []string, run func() (T, error)) (T, error) {
	identity, known := identify(ctx, a)
	if !known {
		return run()
	}
	key := cache.NewKey(kind, version, append(inputs, identity)...)
	if kept, found := cache.GetValue[T](key); found {
		return kept, nil
	}
	made, err := run()
	if err == nil {
		_ = cache.PutValue(key, made) // to go without only costs time
	}
	return made, err
}
