package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coarsen/coarsen/cmd/coarsen/internal/output"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/generate/synth"
)

// maxGenerated bounds the kernels of one command, which are all held in memory.
const maxGenerated = 100_000

type generateFlags struct {
	folder               string
	series, first, count parsed[int]
}

func generateCommand() *cobra.Command {
	f := generateFlags{series: parsed[int]{value: int(synth.First), text: "1"}, first: parsed[int]{value: 1, text: "1"}, count: parsed[int]{value: 1000, text: "1000"}}
	cmd := &cobra.Command{
		Use:   "generate -o FOLDER",
		Short: "Write generated kernels to train on",
		Long: `Generate writes CUDA kernels and their workload files, for collect to measure.
A series and an index always give the same kernel. A file that is there already must have the same contents.`,
		Example: "  coarsen generate -o generated\n  coarsen collect generated --sample 12 -o run.journal",
		Args:    cobra.NoArgs,
		RunE:    action(f.run),
	}
	cmd.Flags().StringVarP(&f.folder, "output", "o", "", "the `FOLDER` to write to, which is created if need be")
	f.count.define(cmd, "count", "N", atLeast(1), "how many kernels to write")
	f.series.define(cmd, "series", "N", atLeast(1), "1 for a mix like that of textbook code, or 2 for what real programs add to it")
	f.first.define(cmd, "first", "INDEX", atLeast(1), "the index of the first")
	return cmd
}

func (f *generateFlags) run(cmd *cobra.Command, _ []string) error {
	switch {
	case f.folder == "":
		return fault.Inputf("name the folder to write to with -o")
	case f.series.value > int(synth.Second):
		return fault.Inputf("--series is %d, and the series are 1 and 2", f.series.value)
	case f.count.value > maxGenerated:
		return fault.Inputf("--count is %d, and the limit is %d: write the rest with --first", f.count.value, maxGenerated)
	}
	if err := os.MkdirAll(f.folder, 0o777); err != nil {
		return fault.Inputf("cannot write to %s: %w; name another folder", f.folder, err)
	}
	missing, err := f.missing(cmd.Context())
	if err != nil {
		return err
	}
	for _, files := range missing {
		if err := errors.Join(cmd.Context().Err(), output.Write(files...)); err != nil {
			return err
		}
	}
	text := fmt.Sprintf("Wrote %s to %s", counted(len(missing), "kernel", "kernels"), f.folder)
	if kept := f.count.value - len(missing); kept > 0 {
		text += fmt.Sprintf(", which had %d already", kept)
	}
	return say(cmd, text+".\n")
}

// missing returns the files that the folder lacks, kernel by kernel. A source comes before its workload file, so
// that an interruption leaves no workload without its kernel.
func (f *generateFlags) missing(ctx context.Context) ([][]output.File, error) {
	var all [][]output.File
	for i := range f.count.value {
		k := synth.Series(f.series.value).Generate(uint32(f.first.value + i))
		var files []output.File
		for _, file := range []output.File{{Path: k.Name + ".cu", Text: k.Source}, {Path: k.Name + ".yaml", Text: k.Workload}} {
			name := filepath.Join(f.folder, file.Path)
			path, err := output.Check(name)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return nil, err
			}
			switch text, err := os.ReadFile(path); {
			case errors.Is(err, fs.ErrNotExist):
				files = append(files, output.File{Path: path, Text: file.Text})
			case err != nil:
				return nil, fault.Input(err)
			case string(text) != file.Text:
				return nil, fault.Inputf("%s exists with other contents, so nothing was written: remove it, or name another folder", name)
			}
		}
		if len(files) > 0 {
			all = append(all, files)
		}
	}
	return all, nil
}
