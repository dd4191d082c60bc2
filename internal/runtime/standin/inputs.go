package standin

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coarsen/coarsen/internal/gpu/target"
)

// Inputs is what the Options were read from. An object depends on it, and nvcc's arguments do not show that.
type Inputs struct {
	// Settings has their values as text.
	Settings []string
	// Files are those that they name, or came from. A folder stands for the files in it.
	Files []string
}

// files lists those that exist, and the contents of folders.
func (in Inputs) files() (all []string) {
	for _, path := range in.Files {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		all = append(all, path)
		entries, _ := os.ReadDir(path) // a file has none
		for _, entry := range entries {
			all = append(all, filepath.Join(path, entry.Name()))
		}
	}
	return all
}

// ccacheVariable lists more files for ccache to put into its key.
const ccacheVariable = "CCACHE_EXTRAFILES"

// forCcache returns the variable with which a ccache behind coarsen tells apart all that may change the variants.
func (o Options) forCcache(folder string) (string, error) {
	self, err := os.Stat("/proc/self/exe")
	if err != nil {
		return "", err
	}
	on, _ := target.Choose(o.GPU, 0) // Prepare reports a name that is wrong
	key := fmt.Appendf(nil, "%d %d %q %v\n", self.Size(), self.ModTime().UnixNano(), o.Settings, on)
	for _, path := range o.files() {
		data, _ := os.ReadFile(path) // a folder has none
		key = fmt.Appendf(key, "%x\n", sha256.Sum256(data))
	}
	path := filepath.Join(folder, "inputs")
	files := append(filepath.SplitList(os.Getenv(ccacheVariable)), path)
	return ccacheVariable + "=" + strings.Join(files, string(filepath.ListSeparator)), os.WriteFile(path, key, 0o600)
}

// addToDependencies makes the first rule of a dependency file depend on the files too. Each gets an empty rule, so that
// make goes on if it is removed.
func (in Inputs) addToDependencies(path string) error {
	files := in.files()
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
