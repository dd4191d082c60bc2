package export

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coarsen/coarsen/datasets"
)

var (
	// folders matches the folders of a path from a root, a home or a drive, after what can stand before one.
	folders = regexp.MustCompile(`(^|-[IL]|file://|[\s"'<(\[=,])(?:(?:~\w*|\.\.)?/|[A-Za-z]:[\\/]+|\\{2,})(?:[^\s"'<>*/\\]+(?: [^\s"'<>*/\\.:]+){0,2}[\\/]+)+`)
	// quotedFolders are those of a string that is nothing but a path, whose names may have any spaces.
	quotedFolders = regexp.MustCompile(`(")(?:/|[A-Za-z]:[\\/])[^"\n%]*[\\/]([^"\n\\/%]+\.\w+")`)
	// prose matches the parts of C and PTX in which a path can stand. Elsewhere a slash divides.
	prose = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|'(?:\\.|[^'\\\n])'|"(?:\\.|[^"\\\n])*"|#\s*include\s*<.*>`)
	// debugging matches PTX's debugging information, which names the folder of the build.
	debugging   = regexp.MustCompile(`(?m)^[ \t]*(?:\.section\s+\.debug\w*\s*\{[^}]*\}|\.(?:file|loc)\s.*)\r?\n?`)
	debugTarget = regexp.MustCompile(`(?m)^(\s*\.target.*), *debug`)
	// bytesOfText matches the values of an array of bytes, as which PTX holds the file name of an assertion.
	bytesOfText = regexp.MustCompile(`(\.b8\s+\S+\s*=\s*\{)([\d,\s]+)\}`)
)

// withoutFolders leaves only the last part of each path.
func withoutFolders(text string) string {
	return folders.ReplaceAllString(quotedFolders.ReplaceAllString(text, "$1$2"), "$1")
}

func anonymousCode(code string) string { return prose.ReplaceAllStringFunc(code, withoutFolders) }

func anonymousPTX(ptx string) string {
	ptx = debugTarget.ReplaceAllString(debugging.ReplaceAllString(ptx, ""), "$1")
	return bytesOfText.ReplaceAllStringFunc(anonymousCode(ptx), anonymousArray)
}

// anonymousArray shortens an array that spells a path. PTX fills the rest with zeros.
func anonymousArray(array string) string {
	parts := bytesOfText.FindStringSubmatch(array)
	var spelt []byte
	for number := range strings.SplitSeq(parts[2], ",") {
		b, _ := strconv.Atoi(strings.TrimSpace(number)) // what is not a byte is no text either
		spelt = append(spelt, byte(b))
	}
	text := strings.TrimRight(string(spelt), "\x00")
	quoted := withoutFolders(`"` + text + `"`)
	if len(quoted) == len(text)+2 || strings.ContainsFunc(text, func(r rune) bool { return r < '\t' || r == '\ufffd' }) {
		return array
	}
	var numbers []string
	for _, b := range []byte(quoted[1:len(quoted)-1] + "\x00") {
		numbers = append(numbers, strconv.Itoa(int(b)))
	}
	return parts[1] + strings.Join(numbers, ", ") + "}"
}

// anonymous copies a dataset without the folders of any path, which are where the names of users and hosts turn up.
func anonymous(d *datasets.Dataset) (*datasets.Dataset, error) {
	clean, hashes := &datasets.Dataset{}, map[string]string{}
	// Two kernels may differ only in their paths, and then the last is kept.
	byName := func(a, b datasets.Kernel) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Hash, b.Hash))
	}
	for _, k := range slices.SortedFunc(slices.Values(d.Kernels), byName) {
		before := k
		k.Source.Text, k.PTX = anonymousCode(k.Source.Text), anonymousPTX(k.PTX)
		if k.PTX != before.PTX {
			parsed, err := k.Parse()
			if err != nil {
				return nil, err
			}
			k.Hash = parsed.Hash()
		}
		hashes[before.Hash] = k.Hash
		if err := clean.AddKernel(k); err != nil {
			return nil, err
		}
	}
	for _, w := range d.Workloads {
		w.Kernel, w.Name, w.Size, w.Family = hashes[w.Kernel], withoutFolders(w.Name), withoutFolders(w.Size), withoutFolders(w.Family)
		if err := clean.AddWorkload(w); err != nil {
			return nil, err
		}
	}
	for _, device := range d.Devices {
		if err := clean.AddDevice(device); err != nil {
			return nil, err
		}
	}
	for _, m := range d.Measurements {
		if m.Kernel = hashes[m.Kernel]; m.Detail != "" {
			m.Detail = withoutFolders(m.Detail)
		}
		if err := clean.Add(m); err != nil {
			return nil, err
		}
	}
	return datasets.Merge(clean)
}
