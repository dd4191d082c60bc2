package standin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ccacheVariable lists more files for ccache to put into its key.
const ccacheVariable = "CCACHE_EXTRAFILES"

// forCcache returns the variable with which a ccache behind coarsen tells apart all that may change the variants.
func (o Options) forCcache(folder string) (string, error) {
	path := filepath.Join(folder, "inputs")
	files := append(filepath.SplitList(os.Getenv(ccacheVariable)), path)
	return ccacheVariable + "=" + strings.Join(files, string(filepath.ListSeparator)), os.WriteFile(path, []byte(o.identity()), 0o600)
}

// neverThere is named to a cache in front of coarsen as a file that the source includes. A cache that cannot read such
// a file does not go by files alone the next time, so it asks coarsen, and learns of a changed variable.
const neverThere = "/dev/null/coarsen-settings"

// preprocessForCache answers the -E from which a cache in front of coarsen makes its key.
func (n *Nvcc) preprocessForCache(ctx context.Context, options Options) (int, error) {
	args, path := slices.Clone(n.args), ""
	args[slices.Index(args, "-E")] = "-c"
	if at := slices.Index(args, "-o"); at >= 0 && at+1 < len(args) {
		path = args[at+1]
		args = slices.Delete(args, at, at+2)
	}
	steps := n.steps(ctx, args)
	if len(steps.objects) == 0 {
		return n.plain(ctx)
	}
	var text bytes.Buffer
	key, err := options.key(ctx, steps, &text)
	if err != nil {
		return n.plain(ctx) // it says what is wrong
	}
	fmt.Fprintf(&text, "\n# 1 %q\nint coarsen_%s;\n", neverThere, key)
	if path != "" {
		return 0, os.WriteFile(path, text.Bytes(), 0o600)
	}
	_, err = text.WriteTo(n.stdout)
	return 0, err
}

// addDependencies adds the settings' files to nvcc's dependency files.
func (n *Nvcc) addDependencies(ctx context.Context, steps steps, options Options) {
	files := options.files()
	if len(steps.dependencies) > 0 && n.caller.kind == ccache {
		// In this mode its key has only what the dependency file lists.
		if mode, _ := exec.CommandContext(ctx, n.caller.path, "--get-config", "depend_mode").Output(); strings.TrimSpace(string(mode)) == "true" {
			files = append(files, neverThere)
			Warn(n.stderr, errors.New("ccache's depend mode cannot see coarsen's settings, so nothing is cached: put ccache behind coarsen, with "+launcherVariable+"=ccache"))
		}
	}
	for _, path := range steps.dependencies {
		if err := addToDependencies(path, files); err != nil {
			Warn(n.stderr, err)
		}
	}
}
