// Command nested measures what the engine can gain on kernels that launch kernels from the device, on this machine's
// GPU. It reads them from benchmarks/nested/kernels, so it runs from the repository's root. It prints a Markdown table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/kernels"
)

// benchmarks names the workload files, in the table's order.
var benchmarks = strings.Fields("bfs sssp triangles spmv bezier quadtree mandelbrot")

func main() {
	names := flag.String("kernels", strings.Join(benchmarks, ","), "benchmarks, separated by commas")
	jsonPath := flag.String("json", "", "write every config's status and time to this `file`")
	contest.Main("nested", func(ctx context.Context) error { return run(ctx, strings.Split(*names, ","), *jsonPath) })
}

// run measures one benchmark at a time, so that a failure or an interruption loses none of the others.
func run(ctx context.Context, names []string, jsonPath string) error {
	chosen, err := load("benchmarks/nested/kernels", names)
	if err != nil {
		return err
	}
	r := contest.NewResults()
	var unfinished, jsonErr error
	for _, sizes := range chosen {
		name := sizes[0].Name
		fmt.Fprintf(os.Stderr, "%s:\n", name)
		if err := measure(ctx, &r, collect.GPU.Sizes(sizes)); err != nil {
			unfinished = errors.Join(unfinished, fmt.Errorf("%s: %w", name, err))
		}
		r.Summarize(optional...)
		if jsonErr = contest.WriteJSON(jsonPath, r); ctx.Err() != nil {
			break
		}
	}
	if len(r.Rows) > 0 {
		fmt.Print(markdown(&r))
	}
	return errors.Join(unfinished, r.Err(), jsonErr, context.Cause(ctx))
}

// load returns all the sizes of each named benchmark.
func load(folder string, names []string) ([][]*kernels.Workload, error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, fault.Inputf("run this from the repository's root: %w", err)
	}
	var chosen [][]*kernels.Workload
	for _, name := range names {
		if !slices.Contains(benchmarks, name) {
			return nil, fault.Inputf("there is no benchmark %q; there are %s", name, strings.Join(benchmarks, ", "))
		}
		sizes, err := kernels.LoadWorkloads(filepath.Join(folder, name+".yaml"))
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, sizes)
	}
	return chosen, nil
}
