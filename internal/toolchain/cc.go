package toolchain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/renameio/v2"
)

// BuildC compiles C that the binary carries, once, and returns the path of the result in the cache folder.
// The compiler runs among the sources, with the arguments and then "-o output". An empty compiler is the tool CC.
func BuildC(ctx context.Context, compiler string, sources fs.FS, output string, args ...string) (path string, err error) {
	if compiler == "" {
		if compiler, err = Find(CC); err != nil {
			return "", err
		}
	}
	j := job{tool: CC, path: compiler, subject: output, files: map[string]string{}, args: append(args, "-o", output), output: output}
	err = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(sources, name)
		j.files[filepath.Base(name)] = string(text)
		return err
	})
	if err != nil {
		return "", err
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", runtime.GOARCH, compiler, j.args, j.files))
	path = filepath.Join(cache, "native", fmt.Sprintf("%x", key[:12]), output)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	built, _, err := j.run(ctx)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, renameio.WriteFile(path, built, 0o777)
}
