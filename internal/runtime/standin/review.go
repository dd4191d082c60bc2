package standin

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/fault"
)

// mostUnmatched bounds the warnings about one setting.
const mostUnmatched = 5

// Review warns of each name, line of the launch record and tuning run that matches no kernel in any of some programs,
// libraries and objects, and sums them up if the log is a summary. If coarsen compiled no kernel of theirs, the settings
// are not about them, and it says nothing. The place is what a message calls them.
func Review(w io.Writer, options Options, place string, files []string) error {
	settings := options.requests()
	if len(slices.Concat(settings...)) == 0 && options.Log != LogSummary {
		return nil
	}
	marks := map[string]bool{}
	for _, file := range files {
		if err := readMarks(file, marks); err != nil {
			return fault.Input(err)
		}
	}
	if !marks[anyKernel()] {
		return nil
	}
	if sum := sumOf(marks); options.Log == LogSummary && sum.kernels() > 0 {
		_, _ = fmt.Fprintf(w, "coarsen: %s: %v\n", place, sum) // there is nowhere else to say it
	}
	for _, requests := range settings {
		unmatched := 0
		for _, r := range requests {
			if marks[r.mark] {
				continue
			}
			marks[r.mark] = true // others with this mark would say the same
			if unmatched++; unmatched <= mostUnmatched {
				Warn(w, fmt.Errorf("%s matches no kernel in %s, or the kernel's file was compiled without it", r.what, place))
			}
		}
		if unmatched > mostUnmatched {
			Warn(w, fmt.Errorf("%d more like it match nothing", unmatched-mostUnmatched))
		}
	}
	return nil
}

func readMarks(file string, marks map[string]bool) error {
	data, err := os.ReadFile(file)
	const longest = 100
	for _, prefix := range []string{markPrefix, tallyPrefix} {
		for _, rest := range bytes.Split(data, []byte(prefix))[1:] {
			mark, _, _ := bytes.Cut(rest[:min(len(rest), longest)], []byte("\n"))
			marks[prefix+string(mark)] = true
		}
	}
	return err
}

// librariesOf returns the shared libraries with kernels of coarsen's that a link names, by their paths or with -L and -l.
func librariesOf(link string) (libraries []string) {
	var folders, names []string
	for _, word := range regexp.MustCompile(`("[^"]*"|[^\s"])+`).FindAllString(link, -1) {
		word = strings.ReplaceAll(word, `"`, "")
		if folder, ok := strings.CutPrefix(word, "-L"); ok {
			folders = append(folders, folder)
		} else if name, ok := strings.CutPrefix(word, "-l:"); ok {
			names = append(names, name)
		} else if name, ok := strings.CutPrefix(word, "-l"); ok {
			names = append(names, "lib"+name+".so")
		} else if strings.Contains(filepath.Base(word), ".so") {
			libraries = append(libraries, word)
		}
	}
	for _, folder := range folders {
		for _, name := range names {
			libraries = append(libraries, filepath.Join(folder, name))
		}
	}
	return slices.DeleteFunc(libraries, func(path string) bool { return !hasTables(path) })
}

// hasTables reports whether an object or a library has kernels that coarsen compiled. It reads little, as CUDA's own libraries are very large.
func hasTables(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read
	return slices.ContainsFunc(file.Sections, func(s *elf.Section) bool { return strings.HasPrefix(s.Name, "coarsen_modules_") })
}
