// Package sites reads how a preprocessed CUDA file launches its kernels. It does not parse C++, and may be mistaken:
// what it finds says only which launches to prepare for.
package sites

import (
	"regexp"
	"strings"

	"github.com/coarsen/coarsen/kernels"
)

// Site is a place where a kernel is launched.
type Site struct {
	// Launch has a zero Grid or Block where that is no constant.
	kernels.Launch
	// SharedVaries is set if the dynamic shared memory is no constant.
	SharedVaries bool
}

const (
	// maxSites bounds the work on one file.
	maxSites = 2000
	// maxText is the longest name or list of arguments that is read.
	maxText = 4096
)

// Find returns the sites of each kernel, by its name without namespaces or template arguments.
func Find(source string) map[string][]Site {
	found, count := map[string][]Site{}, 0
	add := func(callee string, at int, grid, block, shared string, cooperative bool) {
		s, values := Site{Launch: kernels.Launch{Cooperative: cooperative}}, scope{before: source[:at], depth: maxDepth, lookups: new(maxLookups)}
		s.Grid, s.Block = values.sides(grid), scope{source[:at], maxDepth, true, new(maxLookups)}.sides(block)
		bytes, known := values.number(shared)
		s.SharedBytes, s.SharedVaries = bytes, !known
		found[nameAtEnd(callee)], count = append(found[nameAtEnd(callee)], s), count+1
	}
	for _, at := range places(source, "<<<") {
		text, _, closed := strings.Cut(window(source, at+len("<<<")), ">>>")
		if args := append(arguments(text+")"), "0"); closed && len(args) > 2 && count < maxSites {
			add(source[max(0, at-maxText):at], at, args[0], args[1], args[2], false)
		}
	}
	call := regexp.MustCompile(`^cudaLaunch(Cooperative)?Kernel\s*\(`)
	for _, at := range places(source, "cudaLaunch") {
		if m := call.FindStringSubmatch(window(source, at)); m != nil {
			if args := append(arguments(window(source, at+len(m[0]))), "0"); len(args) > 4 && count < maxSites {
				add(args[0], at, args[1], args[2], args[4], m[1] != "")
			}
		}
	}
	return found
}

func places(source, text string) (all []int) {
	for at := 0; ; at += len(text) {
		next := strings.Index(source[at:], text)
		if next < 0 {
			return all
		}
		at += next
		all = append(all, at)
	}
}

// window returns the text from a place on, without the preprocessor's lines.
func window(source string, at int) string {
	var text strings.Builder
	for line := range strings.Lines(source[at:min(len(source), at+maxText)]) {
		if !strings.HasPrefix(line, "#") {
			text.WriteString(line)
		}
	}
	return text.String()
}

// arguments splits a text at its outer commas, up to a semicolon or to the bracket that closes it. It returns nil if there is none.
func arguments(text string) (args []string) {
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '<' && i > 0 && isWord(text[i-1]):
			i += max(0, len(templateArguments.FindString(text[i:]))-1)
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0 && depth > 0:
			depth--
		case strings.IndexByte(")]};", c) >= 0:
			return append(args, text[start:i])
		case c == ',' && depth == 0:
			args, start = append(args, text[start:i]), i+1
		}
	}
	return nil
}

var templateArguments = regexp.MustCompile(`^<[\w\s,:*]*>`)

func isWord(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// nameAtEnd returns the last name in a text, before any template arguments and closing brackets.
func nameAtEnd(text string) string {
	text = strings.TrimRight(text, " \t\r\n)")
	for depth := 0; text != "" && (depth > 0 || strings.HasSuffix(text, ">")); text = text[:len(text)-1] {
		switch text[len(text)-1] {
		case '>':
			depth++
		case '<':
			depth--
		}
	}
	return lastWord(strings.TrimSpace(text))
}

func lastWord(text string) string {
	start := len(text)
	for start > 0 && isWord(text[start-1]) {
		start--
	}
	return text[start:]
}
