package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/header"
	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

type applyFlags struct {
	inputFlags
	policyFlags
	output, header     string
	config             parsed[transform.Config]
	dumpPasses, asJSON bool
}

func applyCommand() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use:     "apply FILE -o OUT.ptx",
		Short:   "Write a faster variant of a kernel, and say how to launch it",
		Long:    "Apply writes the kernel's module with a variant beside the original, and says how to launch it.\n\n" + inputHelp,
		Example: "  coarsen apply matmul.ptx --grid 128,128 --block 16,16 -o matmul.coarse.ptx\n  coarsen apply matmul.yaml -o matmul.coarse.ptx --header matmul.coarse.h",
		Args:    oneFile,
		RunE:    action(f.run),
	}
	f.define(cmd)
	f.definePolicy(cmd)
	defineConfig(cmd, &f.config, "the config to apply (default: the model's choice)")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the PTX `FILE` to write")
	cmd.Flags().StringVar(&f.header, "header", "", "also write a C header `FILE` that computes the launch for any grid")
	cmd.Flags().BoolVar(&f.dumpPasses, "dump-passes", false, "print the kernel after each pass, to standard error")
	defineJSON(cmd, &f.asJSON)
	return cmd
}

func (f *applyFlags) run(cmd *cobra.Command, args []string) error {
	in, err := f.load(cmd, args[0])
	if err != nil {
		return err
	}
	ptxPath, headerPath, err := f.checkOutputs(in.files())
	if err != nil {
		return err
	}
	if err := in.kernel.CheckShared(in.launch); err != nil && headerPath != "" {
		return fmt.Errorf("a header would fix the launch's shared memory at 0: %w", err)
	}
	built, why, err := f.build(cmd, in)
	if err != nil {
		return err
	}
	var files []output.File
	if ptxPath != "" {
		files = append(files, output.File{Path: ptxPath, Text: built.Variant.PTX})
	}
	if headerPath != "" {
		files = append(files, output.File{Path: headerPath, Text: header.Text(built, in.launch)})
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if err := output.Write(files...); err != nil {
		return err
	}
	result := newApplyResult(in.kernel, in.launch, built)
	result.why, result.ptxPath, result.headerPath = why, f.output, f.header
	return show(cmd, result, f.asJSON)
}

// checkOutputs returns "" for a file that is not wanted.
func (f *applyFlags) checkOutputs(inputs []string) (ptxPath, headerPath string, err error) {
	if f.output != os.DevNull {
		ptxPath, err = output.Check(f.output, inputs...)
	}
	if err == nil && f.header != "" {
		// The host code beside a kernel may include the header of an earlier run.
		others := slices.DeleteFunc(inputs, func(path string) bool { return header.Is(output.Head(path)) })
		headerPath, err = output.Check(f.header, append(others, f.output)...)
	}
	return ptxPath, headerPath, err
}

// build makes the variant, and says in words which it is.
func (f *applyFlags) build(cmd *cobra.Command, in input) (built *predict.Result, why string, err error) {
	if f.config.given {
		f.model = "" // a named config needs none
	}
	q, err := newQuestion(in, f.gpu.value, &f.policyFlags)
	if err != nil {
		return nil, "", err
	}
	config := f.config.value
	var d *decided
	if !f.config.given {
		if d, err = q.decide(cmd); err != nil {
			return nil, "", err
		}
		config = d.Chosen.Config
	}
	// The passes come before a named config is written, so that one that fails can be followed up to its failure.
	if f.dumpPasses && config != transform.Original {
		basis, err := q.chooser.Basis(cmd.Context(), in.launch)
		if err == nil {
			_, err = basis.Plan.Trace(config, cmd.ErrOrStderr())
		}
		if err != nil {
			return nil, "", err
		}
	}
	if d != nil {
		if why = d.heading() + d.verdict(); config == transform.Original {
			why += refusalsText(d.Refusals)
		}
		return (*predict.Result)(&d.Result), why, nil
	}
	named, err := q.chooser.Apply(cmd.Context(), in.launch, config)
	if err != nil {
		return nil, "", err
	}
	warnIfSharedLeftOut(cmd, in)
	warn(cmd, named.Warnings...)
	return (*predict.Result)(named), fmt.Sprintf("%v\nConfig: %v: %s.\n", in, config, config.Describe()), nil
}

type applyResult struct {
	Kernel string       `json:"kernel"`
	Entry  string       `json:"entry"`
	ID     string       `json:"id"`
	Launch launchResult `json:"launch"`

	author                   kernels.Launch
	why, ptxPath, headerPath string
}

func newApplyResult(k *kernels.Kernel, author kernels.Launch, built *predict.Result) applyResult {
	return applyResult{
		Kernel: k.Name(), Entry: built.Variant.Entry, ID: built.Variant.Config.ID(), author: author,
		Launch: launchResult{built.Launch.Grid, built.Launch.Block, built.Launch.SharedBytes, append([]uint32{}, built.ExtraArgs...), built.Variant.Config.Early},
	}
}

type launchResult struct {
	Grid        kernels.Dim3 `json:"grid"`
	Block       kernels.Dim3 `json:"block"`
	SharedBytes uint32       `json:"shared_bytes"`
	ExtraArgs   []uint32     `json:"extra_args"`
	Early       bool         `json:"early,omitempty"`
}

func (r applyResult) String() string {
	var text strings.Builder
	if r.ID == transform.Original.ID() {
		fmt.Fprintf(&text, "%s\nWrote %s, which is the module unchanged. Launch %s as before.\n", r.why, r.ptxPath, r.Entry)
	} else {
		fmt.Fprintf(&text, "%s\nWrote %s. Load it, and launch:\n%v", r.why, r.ptxPath, r.launchTable())
	}
	if r.headerPath != "" {
		fmt.Fprintf(&text, "\nWrote %s. Its %s computes the launch for any grid.\n", r.headerPath, header.Function(r.Entry))
	}
	return text.String()
}

func (r applyResult) launchTable() *table {
	var t table
	t.row("entry\t%s", r.Entry)
	t.row("grid\t%v", r.Launch.Grid)
	t.row("block\t%v", r.Launch.Block)
	if r.Launch.SharedBytes > 0 {
		t.row("shared\t%d bytes (if the original opts in to over 48 KiB, do so for this entry too)", r.Launch.SharedBytes)
	}
	if r.author.Cooperative {
		t.row("mode\tcooperative")
	}
	if r.Launch.Early {
		t.row("attribute\tprogrammatic stream serialization (without it the results are the same, and nothing is gained)")
	}
	if extra := strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Launch.ExtraArgs), "[]"), " ", ", "); extra != "" {
		t.row("arguments\tthe kernel's own, then the original grid as uint32: %s", extra)
	}
	return &t
}
