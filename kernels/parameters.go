package kernels

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/tuning/space"
	"github.com/coarsen/coarsen/kernels/internal/formula"
)

const maxParameters, maxParameterValues = 64, 65536

// readParameters also returns the index of each default that is given, or -1.
func (f *workloadFile) readParameters() (parameters []space.Parameter, defaults []int) {
	settings := 1.0
	for _, entry := range f.get("parameters").entries() {
		if !isVariableName(entry.key) && entry.key != "i" {
			entry.fail("%q cannot name a parameter: use letters, digits and _", entry.key)
		}
		values, preferred := readValues(entry)
		p := space.Parameter{Name: entry.key, Values: values, Ordered: true}
		seen := map[float64]bool{}
		for _, value := range values {
			number, isNumber := formula.Word(value)
			if seen[number] {
				entry.fail("%s has the value %s twice: remove one", entry.key, value)
			}
			p.Numbers, p.Ordered, seen[number] = append(p.Numbers, number), p.Ordered && isNumber, true
		}
		at := -1
		if preferred.present() {
			at = slices.Index(values, preferred.text())
		}
		if settings *= float64(len(values)); len(values) == 0 {
			entry.fail("%s has no values: list some, as in [32, 64, 128]", entry.key)
		} else if preferred.present() && at < 0 {
			preferred.fail("the default of %s, %s, is not one of its values", entry.key, preferred.text())
		} else if settings > space.MaxSettings || len(parameters) == maxParameters {
			entry.fail("there are over %d parameters or 2^62 settings of them: fix some", maxParameters)
		}
		if f.failed() {
			return nil, nil
		}
		parameters, defaults = append(parameters, p), append(defaults, at)
	}
	return parameters, defaults
}

// readValues reads a list, or a map with a list or a range.
func readValues(entry node) (values []string, preferred node) {
	list, preferred := entry, node{doc: entry.doc}
	if entry.isMap() {
		spec := entry.record("values", "from", "to", "step", "times", "default")
		if list, preferred = spec.get("values"), spec.get("default"); !list.present() {
			return readRange(spec), preferred
		}
		spec.forbid("a list of values", "from", "to", "step", "times")
	}
	for _, item := range list.items() {
		// A macro may stand for nothing.
		if item.yaml.Tag == "!!str" && item.yaml.Value == "" {
			values = append(values, "")
			continue
		}
		if strings.ContainsAny(item.text(), "\r\n") {
			item.fail("a value of %s has several lines", entry.key)
		}
		values = append(values, item.text())
	}
	return values, preferred
}

func readRange(spec record) (values []string) {
	constants := newSize(defaultSize, nil, nil)
	from, to := constants.number(spec.get("from").required("1")), constants.number(spec.get("to").required("16"))
	step, times := 1.0, 1.0
	switch by := spec.oneOf("step", "times"); by.key {
	case "step":
		step = constants.number(by)
	case "times":
		step, times = 0, constants.number(by)
	}
	if from != math.Trunc(from) || step != math.Trunc(step) || times != math.Trunc(times) || from*times+step <= from {
		spec.fail("the range of %s must rise, in whole numbers; give other values as a list", spec.key)
	}
	for v := from; v <= to && !spec.failed(); v = v*times + step {
		if values = append(values, show(v)); len(values) > maxParameterValues {
			spec.fail("%s has over %d values: take larger steps", spec.key, maxParameterValues)
		}
	}
	return values
}

// withSetting puts values into the template arguments of a kernel's name, and returns the other parameters as macros.
func withSetting(kernel string, parameters []space.Parameter, setting []int) (name string, defines []string) {
	if len(parameters) == 0 {
		return kernel, nil
	}
	template, arguments, isTemplate := strings.Cut(kernel, "<")
	inTemplate := make([]bool, len(parameters))
	if name = kernel; isTemplate {
		name = template + "<" + regexp.MustCompile(`\w+`).ReplaceAllStringFunc(arguments, func(word string) string {
			at := slices.IndexFunc(parameters, func(p space.Parameter) bool { return p.Name == word })
			if at < 0 {
				return word
			}
			inTemplate[at] = true
			return parameters[at].Values[setting[at]]
		})
	}
	for i, p := range parameters {
		if !inTemplate[i] {
			defines = append(defines, p.Name+"="+p.Values[setting[i]])
		}
	}
	return name, defines
}

// spaceReader compiles formulas that are evaluated at many settings.
type spaceReader struct {
	parameters []space.Parameter
	size       *size
	current    []float64
	// uses collects the parameters that a formula depends on, and variables counts the variables that it goes through.
	uses      []int
	variables int
}

func (r *spaceReader) compile(n node, text string) formula.Formula {
	f, err := formula.Compile(text, func(name string) (formula.Formula, error) {
		if at := slices.IndexFunc(r.parameters, func(p space.Parameter) bool { return p.Name == name }); at >= 0 {
			r.uses = append(r.uses, at)
			return func(float64) float64 { return r.current[at] }, nil
		}
		definition, err := r.size.definition(name)
		if r.variables++; err == nil && r.variables > formula.MaxLength {
			n.fail("%s goes through over %d variables, or one that is defined in terms of itself", n.key, formula.MaxLength)
		}
		if err != nil || n.failed() {
			return formula.Constant(0), err
		}
		return r.compile(definition, definition.text()), nil
	})
	if err != nil {
		n.fail("%s: %w", n.key, err)
		return formula.Constant(0)
	}
	return f
}

// extent compiles a grid or a block.
func (r *spaceReader) extent(n node) func() space.Extent {
	var factors []formula.Formula
	for _, item := range n.items() {
		for _, text := range splitOutsideParentheses(item.text()) {
			r.variables = 0
			factors = append(factors, r.compile(item, text))
		}
	}
	return func() space.Extent {
		extent := space.Extent{1, 1, 1}
		for d, f := range factors[:min(len(factors), len(extent))] {
			extent[d] = f(0)
		}
		return extent
	}
}

// readSpace returns the settings at one size, and the indexes of the default one.
func (f *workloadFile) readSpace(s *size) (*space.Space, []int) {
	if len(f.parameters) == 0 {
		f.forbid("a workload without parameters", "constraints")
		return space.New(nil, nil, nil, nil), nil
	}
	r := spaceReader{parameters: f.parameters, size: s, current: make([]float64, len(f.parameters))}
	var constraints []space.Constraint
	var texts []string
	for _, item := range f.get("constraints").items() {
		r.uses, r.variables = nil, 0
		holds := r.compile(item, item.text())
		if len(r.uses) > 0 {
			// A remainder by zero is no number, and meets no constraint.
			constraints = append(constraints, space.Constraint{Uses: r.uses, Holds: func() bool { return math.Abs(holds(0)) > 0 }})
			texts = append(texts, item.text())
		} else if v := holds(0); v == 0 || math.IsNaN(v) {
			item.fail("the constraint %s never holds%s", item.text(), s.where())
		}
	}
	block, grid := r.extent(f.get("block")), r.extent(f.get("grid"))
	launch := func() (space.Extent, space.Extent) { return grid(), block() }
	all := space.New(f.parameters, r.current, constraints, launch)
	first := make([]int, len(f.parameters))
	for i, at := range f.defaults {
		// A T1 file's defaults often break its conditions, and only say where to start looking.
		if first[i] = max(at, 0); at >= 0 && !f.doc.isT1() {
			constraints = append(constraints, space.Constraint{Uses: []int{i}, Holds: func() bool { return r.current[i] == f.parameters[i].Numbers[at] }})
		}
	}
	launchable := slices.Concat(constraints, r.within(f.get("block"), gpu.MaxThreadsPerBlock), r.within(f.get("grid"), math.MaxFloat64))
	if f.failed() {
		return all, first
	}
	var early []space.Constraint
	for i, text := range texts {
		early = append(early, r.foresee(text, constraints[i].Uses)...)
	}
	// If no setting can be launched, reading the workload at a valid one tells why.
	for _, wanted := range [][]space.Constraint{launchable, constraints} {
		for setting := range space.New(f.parameters, r.current, slices.Concat(wanted, early), launch).From(first) {
			return all, all.Indexes(setting)
		}
	}
	f.get("parameters").fail("no setting was found that meets the constraints%s, with the defaults that are given", s.where())
	return all, first
}

// foresee returns constraints that rule out a value as soon as the bounds of the later parameters show that a constraint
// of many can no longer hold.
func (r *spaceReader) foresee(text string, uses []int) (early []space.Constraint) {
	const few = 2
	last := 0
	var names func(name string) formula.Bounds
	names = func(name string) formula.Bounds {
		at := slices.IndexFunc(r.parameters, func(p space.Parameter) bool { return p.Name == name })
		if at < 0 {
			definition, _ := r.size.definition(name) // compile has found it
			return formula.CompileBounds(definition.text(), names)
		}
		whole := formula.Interval{Low: slices.Min(r.parameters[at].Numbers), High: slices.Max(r.parameters[at].Numbers)}
		return func() formula.Interval {
			if at > last {
				return whole
			}
			return formula.Interval{Low: r.current[at], High: r.current[at]}
		}
	}
	uses = slices.Compact(slices.Sorted(slices.Values(uses)))
	bounds := formula.CompileBounds(text, names)
	for i := 0; i+few <= len(uses); i++ {
		early = append(early, space.Constraint{Uses: uses[:i+1], Holds: func() bool { last = uses[i]; return bounds() != formula.Interval{} }})
	}
	return early
}

// within returns the constraint that a grid or a block has a size from 1 to most, if that depends on the parameters.
func (r *spaceReader) within(n node, most float64) []space.Constraint {
	r.uses = nil
	size := r.extent(n)
	if len(r.uses) == 0 {
		return nil
	}
	return []space.Constraint{{Uses: r.uses, Holds: func() bool { return size().Count() >= 1 && size().Count() <= most }}}
}
