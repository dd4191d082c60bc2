package standin

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/kernels"
)

// Patterns name kernels, with * and ? as in a shell.
type Patterns []string

// ParsePatterns reads a list with commas between.
func ParsePatterns(text string) (Patterns, error) {
	var patterns Patterns
	for pattern := range strings.SplitSeq(text, ",") {
		pattern = strings.TrimSpace(pattern)
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return nil, fmt.Errorf("%q is not a list of kernels, such as blur,solver::*", text)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// match tries the entry's name and the C++ name, with and without template arguments and namespaces.
func (p Patterns) match(k *kernels.Kernel) bool {
	template, _, _ := strings.Cut(k.Name(), "<")
	return slices.ContainsFunc(p, func(pattern string) bool {
		return slices.ContainsFunc([]string{k.Entry(), k.Name(), template, shortName(k)}, func(name string) bool {
			matched, _ := path.Match(pattern, name) // it was checked
			return matched
		})
	})
}

func shortName(k *kernels.Kernel) string {
	template, _, _ := strings.Cut(k.Name(), "<")
	return template[strings.LastIndex(template, ":")+1:]
}
