package standin

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Inputs is what the Options were read from. An object depends on it, and nvcc's arguments do not show that.
type Inputs struct {
	// Settings has their values as text.
	Settings []string
	// Files are the others that they name, or came from.
	Files []string
	// ModelName is that setting, and ModelFile its file, if it has one.
	ModelName, ModelFile string
}

// files lists those that exist.
func (in Inputs) files() (all []string) {
	for _, path := range append(slices.Clip(in.Files), in.ModelFile) {
		if _, err := os.Stat(path); err == nil {
			all = append(all, path)
		}
	}
	return all
}

// addToDependencies makes the first rule of a dependency file depend on some files too. Each gets an empty rule, so that
// make goes on if it is removed.
func addToDependencies(path string, files []string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || len(files) == 0 {
		return nil //nolint:nilerr // nvcc wrote it elsewhere, such as to its output
	}
	rules, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	end := 0
	for line := range bytes.Lines(rules) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if end += len(line); !bytes.HasSuffix(line, []byte(`\`)) {
			break
		}
		end++
	}
	var needed, empty []byte
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$", ":", `\:`)
	for _, file := range files {
		if file, err = filepath.Abs(file); err != nil {
			return err
		}
		needed, empty = fmt.Appendf(needed, " \\\n    %s", escape.Replace(file)), fmt.Appendf(empty, "\n%s:\n", escape.Replace(file))
	}
	return os.WriteFile(path, slices.Concat(rules[:end], needed, rules[min(end, len(rules)):], empty), 0o666)
}
