package collect

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/coarsen/coarsen/datasets"
	"github.com/coarsen/coarsen/internal/choice"
	"github.com/coarsen/coarsen/internal/gpu/target"
	"github.com/coarsen/coarsen/internal/native/toolchain"
	"github.com/coarsen/coarsen/internal/text/anonymous"
	"github.com/coarsen/coarsen/internal/tuning/search"
	"github.com/coarsen/coarsen/internal/tuning/space"
	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/transform"
)

// settings compiles the settings of a workload, and names its points. It is safe for concurrent use.
type settings struct {
	workload *kernels.Workload
	space    *space.Space
	first    space.Setting
	on       datasets.Device
	plan     searchPlan
	labels   labels
	files    func() []string

	mutex sync.Mutex
	// kept holds the settings that have variants, which need them again.
	kept map[space.Setting]*keptSetting
}

type keptSetting struct {
	once sync.Once
	*setting
}

// setting is a workload at one setting, compiled.
type setting struct {
	workload *kernels.Workload
	kernel   *kernels.Kernel
	// hash is the kernel's. It and the other two are empty if the setting failed before they were known.
	hash, module, workloadHash string
	chooser                    *choice.Chooser
	plan                       *transform.Plan
	configs                    []transform.Config
	variants                   []search.Variant
	took                       time.Duration
	// status and detail say why there is no plan. They make a trial; err ends the run.
	status datasets.Status
	detail string
	err    error
}

func newSettings(w *kernels.Workload, on datasets.Device, plan searchPlan) *settings {
	all := (*space.Space)(w.Space())
	return &settings{
		workload: w, space: all, first: all.Setting(w.Setting()), on: on, plan: plan,
		labels: newLabels(all.Parameters()), files: sync.OnceValue(w.Files), kept: map[space.Setting]*keptSetting{},
	}
}

// withoutFolders returns a message as a trial holds it.
func (s *settings) withoutFolders(message string) string {
	if message == "" {
		return ""
	}
	return anonymous.Text(message, s.files()...)
}

func (s *settings) problem(ctx context.Context) search.Problem {
	p := search.Problem{Space: s.space, Default: s.first}
	if s.plan.strategy == search.Guided && len(s.space.Parameters()) > 0 {
		first := s.get(ctx, s.first)
		if p.Hints = first.variants; !s.plan.Coarsening && first.plan != nil {
			_, p.Hints, _ = s.score(first) // without hints the search only starts worse
		}
	}
	if s.plan.Coarsening {
		p.Variants = func(at space.Setting) []search.Variant { return s.get(ctx, at).variants }
	}
	return p
}

func (s *settings) get(ctx context.Context, at space.Setting) *setting {
	if !s.plan.Coarsening {
		return s.compile(ctx, at)
	}
	s.mutex.Lock()
	if s.kept[at] == nil {
		s.kept[at] = &keptSetting{}
	}
	kept := s.kept[at]
	s.mutex.Unlock()
	kept.once.Do(func() {
		compiled := s.compile(ctx, at)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		kept.setting = compiled
	})
	return kept.setting
}

// compiled returns the setting with these values if it has been compiled and kept, or else nil.
func (s *settings) compiled(values []string) *setting {
	indexes, err := s.workload.Space().Find(values)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err != nil {
		return nil
	}
	if kept := s.kept[s.space.Setting(indexes)]; kept != nil && kept.setting != nil && kept.plan != nil {
		return kept.setting
	}
	return nil
}

func (s *settings) compile(ctx context.Context, at space.Setting) *setting {
	began := time.Now()
	w, err := s.workload.With(s.space.Indexes(at))
	if errors.As(err, new(*kernels.SettingError)) {
		return &setting{status: datasets.Refused, detail: s.withoutFolders(err.Error())}
	} else if err != nil {
		return &setting{err: err}
	}
	c := &setting{workload: w}
	if c.kernel, err = w.Kernel(ctx, s.on.Arch); err == nil {
		if err := w.CheckShared(c.kernel); err != nil {
			return &setting{err: err}
		}
		c.chooser = chooserOn(s.on, c.kernel, choice.Policy{Model: s.plan.Model, Inexact: s.plan.Inexact})
		c.plan, err = c.chooser.Plan(w.Launch)
	}
	if ctx.Err() != nil || errors.As(err, new(*toolchain.MissingError)) && !errors.As(err, new(*toolchain.CompileError)) {
		return &setting{err: errors.Join(err, ctx.Err())}
	} else if err != nil {
		return &setting{workload: w, workloadHash: w.Hash(), status: datasets.CompileFailed, detail: s.withoutFolders(err.Error()), took: time.Since(began)}
	}
	c.hash, c.module, c.workloadHash = c.kernel.Hash(), moduleOf(c.kernel), w.For(c.kernel).Hash()
	if s.plan.Coarsening {
		c.configs, c.variants, c.err = s.score(c)
	}
	c.took = time.Since(began)
	return c
}

// score lists the candidates that can be launched, with what the model makes of them.
func (s *settings) score(c *setting) (configs []transform.Config, variants []search.Variant, err error) {
	on := target.Given(s.on.Hardware().Spec())
	if on.Arch == 0 {
		on = target.Assumed(c.kernel.Target()) // for the emulator
	}
	ranking, err := c.chooser.Rank(choice.Request{Launch: c.workload.Launch, GPU: on, Scalars: c.workload.Scalars()})
	for i, forecast := range ranking.Forecasts {
		variant := search.Variant{Launches: ranking.Configs[i].Launches, Score: forecast.Gain}
		if ranking.Vectors != nil {
			variant.Vector = ranking.Vectors[i]
		}
		variants = append(variants, variant)
	}
	return ranking.Configs, variants, err
}

// groupFor returns what a config's variant is written from. Only a variant has the setting's rounding pinned, so a
// search without coarsening and a replay never run ptxas for that.
func (c *setting) groupFor(ctx context.Context, config transform.Config) (g *group, err error) {
	if g = (&group{plan: c.plan}); config != transform.Original {
		g.basis, err = c.chooser.Basis(ctx, c.workload.Launch)
	}
	return g, err
}

func (s *settings) config(ctx context.Context, p search.Point) transform.Config {
	if p.Variant == 0 {
		return transform.Original
	}
	return s.get(ctx, p.Setting).configs[p.Variant-1]
}

// blank returns a trial that only names a point.
func (s *settings) blank(ctx context.Context, p search.Point) datasets.Trial {
	return datasets.Trial{Setting: s.space.Values(p.Setting), Config: s.config(ctx, p).ID()}
}

// settingOf finds the original at a trial's setting, unless the workload no longer has that setting.
func (s *settings) settingOf(trial datasets.Trial) (search.Point, bool) {
	indexes, err := s.workload.Space().Find(trial.Setting)
	if err != nil || !s.space.Valid(indexes) {
		return search.Point{}, false
	}
	return search.Point{Setting: s.space.Setting(indexes)}, true
}

// pointOf finds the point of a trial, unless this search lacks it.
func (s *settings) pointOf(ctx context.Context, trial datasets.Trial) (search.Point, bool) {
	p, ok := s.settingOf(trial)
	if !ok || trial.Config == transform.Original.ID() {
		return p, ok
	}
	p.Variant = 1 + slices.IndexFunc(s.get(ctx, p.Setting).configs, func(c transform.Config) bool { return c.ID() == trial.Config })
	return p, p.Variant > 0
}
