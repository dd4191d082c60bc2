package train

import (
	"math"
	"slices"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/model"
)

// All stands for every GPU, or every size, pooled.
const All = "all"

// Size is a class of launches, by how many times their threads fill the GPU.
type Size string

// The sizes.
const (
	Small  Size = "small"  // less than once
	Medium Size = "medium" // from once to under 16 times
	Large  Size = "large"  // 16 times or more
)

func sizeOf(p *problem) Size {
	switch {
	case p.fills < 1:
		return Small
	case p.fills < 16:
		return Medium
	}
	return Large
}

// Evaluation compares the methods on written kernels whose families were held out.
type Evaluation struct {
	Data
	Folds   int     `json:"folds"`
	Methods []Score `json:"methods"` // all sizes pooled: All first, then each GPU
	BySize  []Score `json:"by_size"` // all GPUs pooled
	// Sealed has the rows of the sealed families alone, with all sizes and GPUs pooled.
	Sealed []Score `json:"sealed"`
	// OtherGPU scores each GPU with models that lack its data, and LearningCurve all with models that lack kernels.
	OtherGPU      []Study `json:"other_gpu"`
	LearningCurve []Study `json:"learning_curve"`
	// OracleRetimed is the share of the oracle's winners that have a later timing to be scored on.
	// Noise flatters the oracle on the rest, which understates every method's gain captured.
	OracleRetimed float64 `json:"oracle_retimed"`
	Picks         []Pick  `json:"picks"`
}

// Pick is what the default method and the oracle chose for one held-out workload.
type Pick struct {
	Family        string  `json:"family"`
	Workload      string  `json:"workload"`
	Size          string  `json:"size"` // the workload's own label
	GPU           string  `json:"gpu"`
	Config        string  `json:"config"`
	Speedup       float64 `json:"speedup"`
	Failed        bool    `json:"failed,omitempty"`
	OracleConfig  string  `json:"oracle_config"`
	OracleSpeedup float64 `json:"oracle_speedup"`
}

// report compares the methods with the subject, which takes the default's part.
func report(data Data, folds int, results map[Method][]result, subject Method) *Evaluation {
	e := &Evaluation{Data: data, Folds: folds, OtherGPU: []Study{}, LearningCurve: []Study{}}
	for _, gpu := range append([]string{All}, data.GPUs...) {
		e.Methods = append(e.Methods, scores(results, subject, gpu, All, func(p *problem) bool { return gpu == All || p.gpu == gpu })...)
	}
	for _, size := range []Size{Small, Medium, Large} {
		e.BySize = append(e.BySize, scores(results, subject, All, size, func(p *problem) bool { return sizeOf(p) == size })...)
	}
	e.Sealed = scores(results, subject, All, All, func(p *problem) bool { return datasets.Sealed(p.workload.Family) })
	var winners, retimed float64
	for i, r := range results[subject] {
		best := results[Oracle][i]
		e.Picks = append(e.Picks, Pick{
			Family: r.workload.Family, Workload: r.workload.Name, Size: r.workload.Size, GPU: r.gpu,
			Config: r.config(), Speedup: math.Exp(r.outcome().gain), Failed: r.outcome().failed,
			OracleConfig: best.config(), OracleSpeedup: math.Exp(best.outcome().gain),
		})
		if best.picked != model.KeepOriginal {
			winners++
			if best.choices[best.picked].retimed {
				retimed++
			}
		}
	}
	e.OracleRetimed = retimed / max(winners, 1)
	return e
}

func among(results []result, keep func(*problem) bool) []result {
	return slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !keep(r.problem) })
}

// scores gives a row for each method, or none if no workload is kept.
func scores(results map[Method][]result, subject Method, gpu string, size Size, keep func(*problem) bool) []Score {
	rows, defaults := []Score{}, among(results[subject], keep)
	if len(defaults) == 0 {
		return rows
	}
	for _, method := range methods {
		if results[method] == nil {
			continue
		}
		s := score(among(results[method], keep), defaults)
		s.Method, s.GPU, s.Size = method, gpu, size
		rows = append(rows, s)
	}
	return rows
}
