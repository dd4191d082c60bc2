// Command naive measures kernels that keep their sums in memory, on this machine's GPU. It sets the best variant of each
// against the best of the same source under nvcc -restrict, and prints a Markdown table. It runs in the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/benchmarks/internal/contest"
	"github.com/coarsen/coarsen/collect"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

const (
	folder = "benchmarks/naive/kernels"
	// restricted ends the name of a workload that was compiled with -restrict.
	restricted = "_restrict"

	best, oneCopy contest.Column = "best", "one_copy"
)

func main() {
	pattern := flag.String("kernels", "*", "a `pattern` for the names of the kernels")
	jsonPath := flag.String("json", "", "write every config's time, registers and spills to this `file`")
	contest.Main("naive", func(ctx context.Context) error { return run(ctx, *pattern, *jsonPath) })
}

func run(ctx context.Context, pattern, jsonPath string) error {
	sources, _ := filepath.Glob(filepath.Join(folder, pattern+".cu")) // a bad pattern matches nothing
	if len(sources) == 0 {
		return fault.Inputf("%s has no kernel %s", folder, pattern)
	}
	scratch, err := os.MkdirTemp("", "naive-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it is only temporary
	var workloads []*kernels.Workload
	for _, source := range sources {
		for _, suffix := range []string{"", restricted} {
			w, err := compile(ctx, source, scratch, suffix)
			if err != nil {
				return err
			}
			workloads = append(workloads, w)
		}
	}
	r := contest.NewResults()
	if err := r.Measure(ctx, workloads, collect.Candidates, judge); err != nil {
		return err
	}
	refined, err := refine(ctx, &r)
	if err != nil {
		return err
	}
	fmt.Print(markdown(&r, &refined))
	return errors.Join(contest.WriteJSON(jsonPath, r), r.Err(), refined.Err())
}

// refine measures the winner of each kernel, as it is, beside all that refining it can lead to.
func refine(ctx context.Context, r *contest.Results) (contest.Results, error) {
	var workloads []*kernels.Workload
	rows := map[*kernels.Workload]*contest.Row{}
	for i := 0; i < len(r.Rows); i += 2 {
		workloads, rows[r.Rows[i].Workload] = append(workloads, r.Rows[i].Workload), r.Rows[i]
	}
	refined := contest.NewResults()
	err := refined.Measure(ctx, workloads, func(w *kernels.Workload, plan *transform.Plan) []transform.Config {
		configs := []transform.Config{judge(rows[w])[best]}
		for i := 0; i < len(configs); i++ {
			configs = append(configs, slices.DeleteFunc(plan.Refinements(configs[i]), func(c transform.Config) bool { return slices.Contains(configs, c) })...)
		}
		return configs
	}, judge)
	return refined, err
}

// compile returns a kernel's workload with the PTX that nvcc makes of it, which no key of a workload file could ask for.
func compile(ctx context.Context, source, scratch, suffix string) (*kernels.Workload, error) {
	nvcc, err := toolchain.Find(toolchain.Nvcc)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(source, ".cu")
	name := filepath.Base(stem) + suffix
	command := exec.CommandContext(ctx, nvcc, "-ptx", "-arch=sm_90", "-o", filepath.Join(scratch, name+".ptx"), source)
	if suffix == restricted {
		command.Args = append(command.Args, "-restrict")
	}
	if printed, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", source, err, printed)
	}
	text, err := os.ReadFile(stem + ".yaml")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(scratch, name+".yaml")
	if err := os.WriteFile(path, []byte(strings.Replace(string(text), filepath.Base(source), name+".ptx", 1)), 0o600); err != nil {
		return nil, err
	}
	sizes, err := kernels.LoadWorkloads(path)
	if err != nil {
		return nil, err
	}
	return kernels.SelectSize(sizes, "reference")
}

func judge(row *contest.Row) map[contest.Column]transform.Config {
	fastest, _ := row.Fastest(1, func(contest.Entry) bool { return true })
	single, _ := row.Fastest(1, func(e contest.Entry) bool { return e.Config.Copies() == 1 })
	return map[contest.Column]transform.Config{best: fastest, oneCopy: single}
}

// markdown takes the rows in pairs: a kernel as it is, and with -restrict.
func markdown(r, refined *contest.Results) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s. Speedups over the author's launch:\n\n", r.Setting())
	text.WriteString(contest.Line("kernel", "author µs", "one copy", "best", "its config", "best with `-restrict`", "share of that", "refined", "its config"))
	text.WriteString(contest.Line("---", "--:", "--:", "--:", "---", "--:", "--:", "--:", "---"))
	line := func(name, author, config, refinedConfig string, figures [4]float64) {
		cell := func(i int) string { return contest.Cell("%.2f", figures[i]) }
		text.WriteString(contest.Line(name, author, cell(0), cell(1), config, cell(2), contest.Cell("%.0f%%", 100*figures[1]/figures[2]), cell(3), refinedConfig))
	}
	means := [4]float64{1, 1, 1, 1}
	for i := 0; i < len(r.Rows); i += 2 {
		row, last := r.Rows[i], refined.Rows[i/2].Best[best]
		figures := [4]float64{row.Best[oneCopy].Speedup, row.Best[best].Speedup, row.Author / r.Rows[i+1].Best[best].Microseconds, last.Speedup}
		line(row.Kernel, contest.Cell("%.0f", row.Author), row.Best[best].ID, last.ID, figures)
		for column, figure := range figures {
			means[column] *= math.Pow(figure, 2/float64(len(r.Rows)))
		}
	}
	line("**geometric mean**", "", "", "", means)
	return text.String() + r.FailureList() + refined.FailureList()
}
