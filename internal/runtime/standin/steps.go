package standin

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/native/toolchain"
)

// steps is what nvcc --dryrun says it would do.
type steps struct {
	// profile holds the variables that nvcc.profile sets.
	profile map[string]string
	// commands has all the steps. preprocessing lists those that preprocess a CUDA file, made to print their output.
	commands      string
	preprocessing []string
	// source is the last CUDA file.
	source string
	// objects are compiled from CUDA files, and may be temporary.
	objects []string
	// dependencies are the files of rules for make that it writes.
	dependencies []string
	// targets lists the PTX architectures as nvcc does: "800,900".
	targets      string
	assemblies   assemblies
	hostCompiler string
	// links is set if a program or a shared library is linked, linked is then its path, and link the command.
	links        bool
	linked, link string
	// linksDriver is set if the link names libcuda.
	linksDriver bool
	// hostLTO is set if the objects hold the host compiler's own form of code.
	hostLTO bool
	// leavesMore is set if they leave other files than objects and dependencies.
	leavesMore bool
}

func readSteps(listing string) steps {
	const output = ` -o "(.*)"( +> \S+ 2>\S+)? *$` // with --threads, messages are redirected
	var (
		assignment = regexp.MustCompile(`^([A-Z][A-Z_]*)=(.*)`)
		compiling  = regexp.MustCompile(`\.cudafe1\.cpp"` + output)
		preprocess = regexp.MustCompile(`^(.* -E .* "([^"]*)") +-o ".*\.ii"`)
		sideFiles  = regexp.MustCompile(` "?(-gsplit-dwarf|--coverage|-ftest-coverage|-fstack-usage|-save-temps)\b`)
		linking    = regexp.MustCompile(output)
		driver     = regexp.MustCompile(`(-l ?cuda|libcuda\.so[.\d]*)([" ,]|$)`)
		targets    = regexp.MustCompile(`-D__CUDA_ARCH_LIST__=([\d,]+)`)
	)
	s := steps{profile: map[string]string{}, assemblies: readAssemblies(listing)}
	for line := range strings.Lines(listing) {
		step, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "#$ ")
		if !ok {
			continue
		}
		if m := assignment.FindStringSubmatch(step); m != nil {
			// nvcc also echoes the user's NVCC_APPEND_FLAGS and the like, with quotes added.
			if !strings.HasPrefix(m[1], "NVCC_") {
				s.profile[m[1]] = m[2]
			}
			continue
		}
		s.commands += line
		if m := preprocess.FindStringSubmatch(step); m != nil {
			s.preprocessing, s.source = append(s.preprocessing, m[1]), m[2]
		}
		if path, ok := strings.CutPrefix(step, "-- Filter Dependencies -- > "); ok && !slices.Contains(s.dependencies, path) {
			s.dependencies = append(s.dependencies, path)
		}
		switch m := compiling.FindStringSubmatch(step); {
		case m != nil && strings.Contains(step, " -c "):
			s.objects, s.hostLTO = append(s.objects, m[1]), strings.Contains(step, " -flto")
			s.leavesMore = sideFiles.MatchString(step)
			if m := targets.FindStringSubmatch(step); m != nil {
				s.targets = m[1]
			}
		case strings.Contains(step, " -Wl,--start-group ") && !strings.Contains(step, " -r "):
			if m := linking.FindStringSubmatch(step); m != nil {
				s.linked = m[1]
			}
			s.links, s.link, s.linksDriver = true, step, driver.MatchString(step)
		default:
			continue
		}
		program, _, _ := strings.Cut(step, " -")
		program = strings.ReplaceAll(strings.TrimSpace(program), `"`, "")
		if s.hostCompiler = cmp.Or(toolchain.FindIn(s.profile["PATH"], program), program); strings.Contains(program, "/") {
			s.hostCompiler, _ = filepath.Abs(program) // if there is no current folder, nvcc fails too
		}
	}
	return s
}

// environment has the variables of the profile.
func (s steps) environment() (env []string) {
	for name, value := range s.profile {
		env = append(env, name+"="+value)
	}
	return env
}
