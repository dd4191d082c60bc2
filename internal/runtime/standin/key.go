package standin

import (
	"context"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"regexp"
	"sync"

	"github.com/coarsen/coarsen/internal/gpu/target"
)

// buildID changes with this program's code.
var buildID = sync.OnceValue(func() string {
	const self = "/proc/self/exe"
	if file, err := elf.Open(self); err == nil {
		defer file.Close() //nolint:errcheck // it is only read
		if note := file.Section(".note.go.buildid"); note != nil {
			if id, err := note.Data(); err == nil {
				return longDigest(string(id))
			}
		}
	}
	whole, _ := os.ReadFile(self) // it was linked without an ID
	return longDigest(string(whole))
})

// identity changes with all that coarsen brings to an object: its code, its settings, their files and the GPU.
func (o Options) identity() string {
	on, _ := target.Choose(o.GPU, 0) // Prepare reports a name that is wrong
	return longDigest(fmt.Sprintf("%s %q %v %s", buildID(), o.Settings, on, digestOfFiles(o.files())))
}

// modelDigest changes with the model.
func (in Inputs) modelDigest() string { return in.ModelName + digestOfFiles([]string{in.ModelFile}) }

func digestOfFiles(paths []string) (text string) {
	for _, path := range paths {
		data, _ := os.ReadFile(path) // one that is not named, or is missing, counts as empty
		text += longDigest(string(data))
	}
	return text
}

// temporary matches what differs in the names of nvcc's files from one run to the next.
var temporary = regexp.MustCompile(`(/coarsen-\d+)?/?tmpxft_[[:xdigit:]]+_[[:xdigit:]]+`)

// key changes with all that may change the object of some steps. To find it the source is preprocessed, for the host
// and for each GPU, and that text goes to w.
func (o Options) key(ctx context.Context, steps steps, w io.Writer) (string, error) {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, o.identity(), temporary.ReplaceAllString(steps.commands, "")) // a hash never fails
	if _, err := runCommand(ctx, []string{steps.hostCompiler, "--version"}, nil, sum, io.Discard); err != nil {
		return "", err
	}
	for _, step := range steps.preprocessing {
		if status, err := runCommand(ctx, []string{"/bin/sh", "-c", step}, steps.environment(), io.MultiWriter(sum, w), io.Discard); status != 0 || err != nil {
			return "", fmt.Errorf("%s cannot be preprocessed", steps.source)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
