package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/coarsen/coarsen/internal/cache"
)

// BuildC compiles C that the binary carries, unless the cache has the result. The compiler runs in one folder with the
// files of all the sources, with the arguments and then "-o output". An empty compiler is the tool CC.
func BuildC(ctx context.Context, compiler string, sources []fs.FS, output string, args ...string) ([]byte, error) {
	j, key, err := jobOfC(compiler, sources, output, args)
	if err != nil {
		return nil, err
	}
	if built, found := cache.Get(key); found {
		return built, nil
	}
	built, _, err := j.run(ctx)
	if err == nil {
		_ = cache.Put(key, built) // to go without only costs time
	}
	return built, err
}

// Library is a shared library of all the C files in some sources.
type Library struct {
	Name    string
	Sources []fs.FS
	// Compile has the flags for each file, and Link those that follow the objects.
	Compile, Link []string
}

// Build is BuildC for a library that programs are to load. Its file stays until it is released.
func (l Library) Build(ctx context.Context) (cache.Held, error) {
	link, key, err := jobOfC("", l.Sources, l.Name, slices.Concat(l.Compile, l.Link))
	if err != nil {
		return cache.Held{}, err
	}
	return cache.Hold(key, func() ([]byte, error) {
		objects, err := l.compile(ctx, link)
		if err != nil {
			return nil, err
		}
		maps.Copy(link.files, objects)
		link.args = slices.Concat([]string{"-shared", "-o", l.Name}, slices.Sorted(maps.Keys(objects)), l.Link)
		built, _, err := link.run(ctx)
		return built, err
	})
}

// compile returns the objects of a job's C files by name. It uses all cores, as a program is waiting to start.
func (l Library) compile(ctx context.Context, all job) (map[string]string, error) {
	var mutex sync.Mutex
	objects := map[string]string{}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(runtime.GOMAXPROCS(0))
	for name := range all.files {
		if filepath.Ext(name) != ".c" {
			continue
		}
		tasks.Go(func() error {
			one := all
			one.output = name + ".o"
			one.args = slices.Concat(l.Compile, []string{"-fPIC", "-c", name, "-o", one.output})
			object, _, err := one.run(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			objects[one.output] = string(object)
			return err
		})
	}
	return objects, tasks.Wait()
}

// jobOfC returns a compilation and its key. That has the compiler's size and time, since machines that share a home
// folder have different compilers and C libraries under one path.
func jobOfC(compiler string, sources []fs.FS, output string, args []string) (j job, key cache.Key, err error) {
	if compiler == "" {
		if compiler, err = Find(CC); err != nil {
			return job{}, key, err
		}
	}
	j = job{tool: CC, path: compiler, subject: output, args: append(args, "-o", output), output: output, urgent: true}
	if j.files, err = flatten(sources); err != nil {
		return job{}, key, err
	}
	path, err := exec.LookPath(compiler)
	if err != nil {
		return job{}, key, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return job{}, key, err
	}
	const version = 1
	return j, cache.NewKey(output, version, runtime.GOARCH, path, fmt.Sprint(info.Size(), info.ModTime().UnixNano()), fmt.Sprintf("%q %q", j.args, j.files)), nil
}

// flatten returns the text of each file by its base name.
func flatten(sources []fs.FS) (map[string]string, error) {
	files := map[string]string{}
	for _, source := range sources {
		err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(source, name)
			files[filepath.Base(name)] = string(text)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
