package kernels

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/coarsen/coarsen/internal/gpu"
	"github.com/coarsen/coarsen/internal/tuning/space"
	"github.com/coarsen/coarsen/kernels/internal/t1"
)

const (
	// workloadVersion is the version of the format that this package reads.
	workloadVersion = "1"
	// defaultSize labels the one size of a file that names none.
	defaultSize = "default"
	maxSizes    = 256
)

// IsWorkloadFile reports whether a path is named as a workload file is: .yaml, .yml or .json.
func IsWorkloadFile(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// LoadWorkloads reads a workload file or a T1 file, and returns a Workload for each
// of its sizes, in order, the tiny ones last. Nothing is compiled yet.
func LoadWorkloads(path string) ([]*Workload, error) {
	data, err := readFile(path, maxWorkloadBytes)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return readWorkloads(path, data, absolute, Load)
}

// loader has the signature of Load.
type loader func(ctx context.Context, path, name string, options CompileOptions) (*Kernel, error)

// workloadFile is what the sizes of a workload file share.
type workloadFile struct {
	record
	// common has the fields of a Workload that do not depend on the size.
	common Workload
	// data holds the data files that have been opened, by path.
	data map[string]*dataFile
	// budget is how many more values the sizes may evaluate between them.
	budget int
	load   loader
	// defaults has the index of each parameter's default, or -1.
	parameters []space.Parameter
	defaults   []int
	// mutex guards the document once it is loaded, for reading it again.
	mutex sync.Mutex
}

// readWorkloads reads the text of a workload file. name is used in messages, and
// absolute is "" in the corpus.
func readWorkloads(name string, data []byte, absolute string, load loader) ([]*Workload, error) {
	text, err := decodeText(name, data)
	if err != nil {
		return nil, err
	}
	var root node
	if t1.Is(text) {
		root, load, err = translateT1(name, text, absolute)
	} else {
		root, err = parseDocument(name, text)
	}
	if err != nil {
		return nil, err
	}
	// The version comes first, since a later one may have keys that this one lacks.
	for _, entry := range root.entries() {
		if entry.key == "version" && strings.TrimSuffix(entry.text(), ".0") != workloadVersion {
			entry.fail("this coarsen reads version %s of the workload format, not %s: update coarsen, or correct the version", workloadVersion, entry.text())
		}
	}
	f := &workloadFile{data: map[string]*dataFile{}, budget: 10 * maxNodes, load: load, record: root.record(
		"version", "name", "family", "origin", "source", "kernel", "compile", "variables", "sizes", "tiny_sizes", "reference",
		"grid", "block", "shared", "cooperative", "independent_launches", "buffers", "arguments", "constants",
		"parameters", "constraints", "check", "search")}
	f.get("version").required(workloadVersion)
	f.common.File = absolute
	f.common.Name = cmp.Or(readLabel(f.get("name"), f.get("name").text()), strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	f.common.Family = cmp.Or(readLabel(f.get("family"), f.get("family").text()), f.common.Name)
	f.common.Origin = readOrigin(f.get("origin"))
	f.parameters, f.defaults = f.readParameters()
	f.common.Search, f.common.file = f.readSearch(), f
	workloads := f.readSizes()
	if f.failed() {
		return nil, f.doc.err
	}
	return workloads, nil
}

// readLabel checks a name that records and reports will carry.
func readLabel(n node, label string) string {
	if len(label) > 100 || strings.ContainsFunc(label, func(c rune) bool { return c < ' ' || c == '/' }) {
		n.fail("%q cannot be a name: use at most 100 bytes on one line, without /", label)
	}
	return label
}

// path resolves a path relative to the workload file.
func (f *workloadFile) path(n node) string {
	path := n.text()
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.common.File), path)
}

// described returns the value of a key for the kernel to tune, or for the one that it is checked against.
func (f *workloadFile) described(key string, checks bool) node {
	if n := f.get("check").record("source", "kernel", "grid", "block", "shared").get(key); checks && n.present() {
		return n
	}
	return f.get(key)
}

func (f *workloadFile) readCompileOptions() CompileOptions {
	compile := f.get("compile").record("includes", "defines", "compiler", "standard", "fast_math", "line_info", "nvrtc_flags")
	options := CompileOptions{
		Compiler: Compiler(strings.ToLower(compile.get("compiler").text())), Standard: compile.get("standard").text(),
		FastMath: compile.get("fast_math").flag(), LineInfo: compile.get("line_info").flag(),
	}
	if c := options.Compiler; c != AnyCompiler && c != NVRTC && c != Nvcc {
		compile.get("compiler").fail("unknown compiler %q: use %s or %s", c, NVRTC, Nvcc)
	}
	for _, flag := range compile.get("nvrtc_flags").items() {
		options.NVRTCFlags = append(options.NVRTCFlags, flag.text())
	}
	for _, include := range compile.get("includes").items() {
		options.Includes = append(options.Includes, f.path(include))
	}
	if defines := compile.get("defines"); defines.isMap() {
		for _, define := range defines.entries() {
			options.Defines = append(options.Defines, define.key+"="+define.text())
		}
	} else {
		for _, define := range defines.items() {
			options.Defines = append(options.Defines, define.text())
		}
	}
	return options
}

func (f *workloadFile) readSource(setting []int, checks bool) *source {
	at := f.described("source", checks).required("kernel.cu")
	path := f.path(at)
	kernel, defines := withSetting(f.described("kernel", checks).text(), f.parameters, setting)
	options := f.readCompileOptions()
	options.Defines = append(options.Defines, defines...)
	return &source{
		path: path, launchAt: f.described("block", checks).place(), argumentsAt: f.get("arguments").place(), loaded: map[int]*Kernel{},
		load: func(ctx context.Context, arch int) (*Kernel, error) {
			forArch := options
			forArch.Arch = arch
			k, err := f.load(ctx, path, kernel, forArch)
			if err != nil {
				return nil, fmt.Errorf("%v: %w", at.place(), err)
			}
			return k, nil
		},
	}
}

func (f *workloadFile) readSizes() []*Workload {
	variables, measured, tiny := f.get("variables").entries(), f.get("sizes").entries(), f.get("tiny_sizes").entries()
	if n := len(measured) + len(tiny); n > maxSizes {
		f.get("sizes").fail("there are %d sizes, and the limit is %d: split the file", n, maxSizes)
	}
	if len(measured) == 0 {
		measured = []node{{doc: f.doc, key: defaultSize, line: f.line}}
	}
	reference := cmp.Or(f.get("reference").text(), measured[len(measured)-1].key)
	var workloads []*Workload
	var labels []string
	var kernel *source
	for i, entry := range slices.Concat(measured, tiny) {
		if slices.Contains(labels, entry.key) {
			entry.fail("two sizes are called %q: rename one", entry.key)
		}
		definitions := slices.Concat(variables, entry.entries())
		if f.spend(entry, len(definitions)); f.failed() {
			return nil
		}
		labels = append(labels, readLabel(entry, entry.key))
		constrained := newSize(entry.key, definitions, nil)
		all, setting := f.readSpace(constrained)
		if i == 0 || !slices.Equal(setting, workloads[i-1].setting) {
			kernel = f.readSource(setting, false)
		}
		s := newSize(entry.key, definitions, f.numbers(setting))
		for _, d := range definitions {
			s.variable(d.key)
		}
		w := f.readWorkload(s, kernel, false)
		if f.get("check").present() {
			f.readWorkload(s, f.readSource(setting, true), true)
		}
		maps.Copy(s.used, constrained.used)
		s.requireUsed(entry.entries())
		w.definitions, w.space, w.setting = definitions, all, setting
		w.Tiny, w.Reference = i >= len(measured), entry.key == reference
		workloads = append(workloads, w)
	}
	if labels = labels[:len(measured)]; !slices.Contains(labels, reference) {
		f.get("reference").fail("reference %q is not one of the sizes%s: %s", reference, suggest(reference, labels), strings.Join(labels, ", "))
	}
	return workloads
}

// spend counts values that are about to be evaluated or stored.
func (f *workloadFile) spend(at node, values int) {
	if f.budget -= values; f.budget < 0 {
		at.fail("the sizes have more than %d values between them: use fewer sizes, or put long data in a .npy file", 10*maxNodes)
	}
}

func (f *workloadFile) readWorkload(s *size, kernel *source, checks bool) *Workload {
	w := f.common
	if w.Size, w.source, w.checks = s.label, kernel, checks; w.File != "" {
		w.SourceFile = kernel.path
	}
	grid, block := f.described("grid", checks), f.described("block", checks)
	w.Launch = Launch{
		Grid: s.dim3(grid.required("ceil(n / 256)")), Block: s.dim3(block.required("256")),
		SharedBytes: uint32(s.whole(f.described("shared", checks), 0, gpu.MaxSharedBytes)), Cooperative: f.get("cooperative").flag(),
		IndependentLaunches: f.get("independent_launches").flag(),
	}
	w.Launch.NoShared = w.Launch.SharedBytes == 0 && f.described("shared", checks).present()
	r := valueReader{file: f, size: s, workload: &w}
	r.readBuffers(f.get("buffers"))
	r.readArguments(f.get("arguments").required("[{name: out, type: float, count: n, output: true}]"))
	r.readConstants(f.get("constants"))
	if err := (Launch{Grid: Dim3{1, 1, 1}, Block: w.Launch.Block}).Check(); err != nil {
		block.fail("%w%s", err, s.where())
	}
	if err := w.Launch.Check(); err != nil {
		grid.fail("%w%s", err, s.where())
	}
	return &w
}
