package standin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/compiler/ptx"
	"github.com/coarsen/coarsen/internal/runtime/standin/sites"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/model"
)

// tablesFolder holds a table for each CUDA file and architecture.
const tablesFolder = "tables"

// Options say what to prepare.
type Options struct {
	// GPU is "" for those of the launches, or else the machine's, or else one for each architecture.
	GPU string
	// A Record's launches take the place of the guessed ones, and those of Tuned are added to either.
	choice.Policy
	// Profiled is set if Tuned was read from a profile, and nothing is to be guessed.
	Profiled bool
	// Effort multiplies the budget for guessed launches. 0 counts as 1.
	Effort int
	// Include is empty for all kernels.
	Include, Exclude Patterns
	// IndependentLaunches is the user's word for every kernel, as in kernels.Launch.
	IndependentLaunches bool
	// EmbedPTX lets the program record workloads.
	EmbedPTX bool
	Log      Log
	Inputs
}

// unit is the PTX of one CUDA file for one architecture.
type unit struct {
	Options
	source string
	// arch is as cicc names it: "compute_90a".
	arch        string
	module      *ptx.Module
	relocatable bool
	// targets are all the architectures that the file is compiled for.
	targets []int
	kernels []*kernel
	// sites returns where the file launches each kernel.
	sites func() map[string][]sites.Site
}

// Prepare follows a run of cicc with these arguments. Warnings and the report go to stderr.
func Prepare(ctx context.Context, cicc []string, options Options, stderr io.Writer) error {
	after := func(flag string) string {
		if i := slices.Index(cicc, flag); i >= 0 && i+1 < len(cicc) {
			return cicc[i+1]
		}
		return ""
	}
	path, stub := after("-o"), after("--stub_file_name")
	if !strings.HasSuffix(path, ".ptx") {
		return nil
	}
	u := &unit{Options: options, source: after("--orig_src_file_name"), arch: after("-arch"), relocatable: slices.Contains(cicc, "--device-c"), targets: readTargets()}
	u.sites = sync.OnceValue(func() map[string][]sites.Site {
		source, _ := os.ReadFile(cicc[max(0, slices.IndexFunc(cicc, func(arg string) bool { return strings.HasSuffix(arg, ".ii") }))]) // without it, the blocks are guessed
		return sites.Find(string(source))
	})
	text, err := os.ReadFile(path)
	if err == nil {
		u.module, err = ptx.Parse("the PTX of "+u.source, text)
	}
	if err != nil {
		return fmt.Errorf("%s is left alone: %w", u.source, err)
	}
	u.survey(slices.Contains(cicc, "-olto"))
	if err := u.decide(ctx); ctx.Err() != nil {
		return nil //nolint:nilerr // the build is being stopped
	} else if err != nil {
		Warn(stderr, fmt.Errorf("%s is left alone: %w", u.source, err))
	}
	u.report(stderr)
	if err := u.write(path, stub, filepath.Base(after("--include_file_name"))); err != nil {
		return fmt.Errorf("%s is left alone: %w", u.source, err)
	}
	return nil
}

// survey lists the kernels, and the shapes of those that are not left alone on purpose.
func (u *unit) survey(linkTimeOptimised bool) {
	entries := u.module.Entries()
	includedBy, excludedBy := u.Include.find(entries), u.Exclude.find(entries)
	for _, entry := range entries {
		k := &kernel{Kernel: (*kernels.Kernel)(ptx.NewKernel(u.module, entry)), function: entry, includedBy: includedBy[entry], excludedBy: excludedBy[entry]}
		k.tuned, u.kernels = u.Tuned.Of(k.Kernel), append(u.kernels, k)
		switch {
		case len(u.Include) > 0 && k.includedBy == nil || k.excludedBy != nil:
			k.leaveAlone(model.NoCandidates, "it is excluded")
		case slices.Contains(u.module.Target.Options, "debug"):
			k.leaveAlone(model.NoCandidates, "it is compiled for debugging")
		case linkTimeOptimised:
			k.leaveAlone(model.NoCandidates, "it is compiled for link-time optimisation")
		default:
			k.considered = true
			u.findShapes(k)
		}
	}
}

// withVariants returns the module's text with the variants added.
func (u *unit) withVariants() string {
	variants := choice.Variants{}
	for _, k := range u.kernels {
		variants[k.function] = k.Variants
	}
	return variants.In(u.module)
}

// write adds the variants to the PTX and the table to the host code. nvcc compiles the stub of only one architecture,
// after all have been through here, so each stub includes the tables of all. A table without its variants does no harm.
func (u *unit) write(path, stub, file string) error {
	tablePath := func(target int) string {
		return filepath.Join(os.Getenv(folderVariable), tablesFolder, fmt.Sprintf("%s-%d.h", digest(file), target))
	}
	if len(u.kernels) > 0 {
		if err := renameio.WriteFile(tablePath(u.module.Target.SM), u.table(), 0o600); err != nil {
			return err
		}
	}
	host, err := os.ReadFile(stub)
	if err != nil {
		return err
	}
	for _, target := range u.targets {
		host = fmt.Appendf(host, "\n#if __has_include(\"%s\")\n#include \"%[1]s\"\n#endif\n", tablePath(target))
	}
	// The user's code must not pass through a folder that is more open than the one nvcc chose.
	replace := func(path string, data []byte) error {
		return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
	}
	if !slices.ContainsFunc(u.kernels, func(k *kernel) bool { return len(k.Variants) > 0 }) {
		return replace(stub, host)
	}
	return errors.Join(replace(stub, host), replace(path, []byte(u.withVariants())), os.WriteFile(filepath.Join(os.Getenv(folderVariable), variedFile), nil, 0o600))
}
