// Package report draws datasets, tuning runs and profiles as one HTML page, which loads nothing and runs no script.
package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice/profile"
	"github.com/coarsen/coarsen/model/train"
	"github.com/coarsen/coarsen/transform"
)

// Input is what a page shows. Tasks and Review are nil if no variant was timed.
type Input struct {
	Dataset  *datasets.Dataset
	Runs     []datasets.TuningRun
	Tasks    []train.Task
	Review   *train.Review
	Profiles []profile.File
	// HeldOut, if the Review is of a finished model, is how that does with families held out. It may be nil.
	HeldOut *train.Evaluation
}

//go:embed templates
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"join":     strings.Join,
		"times":    func(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) },
		"duration": durationText,
		"percent":  func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
	}).ParseFS(files, "templates/*"))
})

// The lengths of lists.
const (
	mostFeatures = 15
	mostMisses   = 10
)

const longestBar = 140

type page struct {
	Summary  datasets.Summary
	Runs     []runView
	Profiles []profileView
	Model    *modelView
	Legend   []transform.Config
}

type modelView struct {
	*train.Review
	// HeldOut is set if the whole review was, and HeadlineHeldOut if at least the Headline was.
	HeldOut, HeadlineHeldOut bool
	Own, Headline            train.Score
	Families                 []string
	Scores                   []methodScores
	Methods, BySize          chart
	Features                 []featureBar
	Slowed, Forgone          []pick
	Kernels, Sampled         []kernelView
}

type methodScores struct {
	GPU  string
	Rows []train.Score
}

type featureBar struct {
	train.Importance
	Length float64 // in pixels
}

// pick is what the model chose for a task, beside the oracle's choice.
type pick struct {
	*train.Task
	Chosen, Oracle train.Choice
	// Anchor is where its heat map is on the page.
	Anchor string
}

func (p pick) Speedup() float64 { return math.Exp(p.Chosen.Gain) }

func (p pick) BestSpeedup() float64 { return math.Exp(p.Oracle.Gain) }

// HTML returns the page.
func HTML(in Input) (string, error) {
	configs, err := legend()
	if err != nil {
		return "", err
	}
	p := page{Summary: in.Dataset.Summary(), Legend: configs}
	for _, run := range in.Runs {
		p.Runs = append(p.Runs, newRunView(run))
	}
	for _, file := range in.Profiles {
		p.Profiles = append(p.Profiles, newProfileView(file))
	}
	if in.Review != nil {
		p.Model = newModelView(in)
	}
	var text strings.Builder
	err = templates().ExecuteTemplate(&text, "page.html", p)
	return text.String(), err
}

func newModelView(in Input) *modelView {
	r := in.Review
	v := &modelView{Review: r, HeldOut: r.Subject == train.Default}
	for _, s := range r.Methods {
		if s.Method == r.Subject && s.GPU == train.All {
			v.Own = s
		}
		if len(v.Scores) == 0 || v.Scores[len(v.Scores)-1].GPU != s.GPU {
			v.Scores = append(v.Scores, methodScores{GPU: s.GPU})
		}
		last := &v.Scores[len(v.Scores)-1]
		last.Rows = append(last.Rows, s)
	}
	v.Headline, v.HeadlineHeldOut = v.Own, v.HeldOut
	if in.HeldOut != nil {
		at := slices.IndexFunc(in.HeldOut.Methods, func(s train.Score) bool { return s.Method == train.Default && s.GPU == train.All })
		v.Headline, v.HeadlineHeldOut = in.HeldOut.Methods[at], true
	}
	if len(r.GPUs) == 1 {
		v.Scores = v.Scores[:1]
	}
	for _, f := range r.Importance[:min(len(r.Importance), mostFeatures)] {
		v.Features = append(v.Features, featureBar{f, longestBar * f.Share / r.Importance[0].Share})
	}
	var all, scored []pick
	for i := range in.Tasks {
		t := &in.Tasks[i]
		if all = append(all, pick{t, t.Choices[r.Chosen[i]], t.Choices[t.Best], fmt.Sprint("map", i)}); t.Scored {
			scored = append(scored, all[i])
		}
	}
	if len(scored) == 0 {
		scored = all
	}
	v.Methods, v.BySize = methodChart(v.Scores[0].Rows, r.Subject), sizeChart(scored)
	v.Slowed = worst(scored, func(p pick) bool { return p.Chosen.Harms }, func(p pick) float64 { return -p.Chosen.Gain })
	v.Forgone = worst(scored, func(p pick) bool { return !p.Chosen.Harms && p.Oracle.Gain > p.Chosen.Gain }, func(p pick) float64 { return p.Oracle.Gain - p.Chosen.Gain })
	v.Kernels, v.Sampled = kernelViews(in.Dataset, all, slices.Concat(v.Slowed, v.Forgone))
	v.Families = numberFamilies(v.Kernels, v.Sampled)
	return v
}

// worst lists the misses that lose most, one for each kernel.
func worst(picks []pick, isMiss func(pick) bool, loss func(pick) float64) (listed []pick) {
	for _, p := range slices.SortedStableFunc(slices.Values(picks), func(a, b pick) int { return cmp.Compare(loss(b), loss(a)) }) {
		if isMiss(p) && len(listed) < mostMisses && !slices.ContainsFunc(listed, func(other pick) bool { return other.Workload.Kernel == p.Workload.Kernel }) {
			listed = append(listed, p)
		}
	}
	return listed
}
