package model

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/coarsen/coarsen/features"
	"github.com/coarsen/coarsen/internal/fault"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/modelfile"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// maxFileBytes is some hundred times the size of the default model.
const maxFileBytes = 128 << 20

// ErrNotModel is the reason for refusing a file of another kind, to test with errors.Is.
var ErrNotModel = modelfile.ErrNotModel

// Load reads a model file.
func Load(path string) (*Model, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fault.Inputf("%s: %w: a model is a plain file of at most %d MiB, written by `coarsen train`", path, ErrNotModel, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	return parse(path, data)
}

// Parse reads the bytes of a model file. Errors call it name.
func Parse(name string, data []byte) (*Model, error) { return parse(name, bytes.Clone(data)) }

// parse keeps data.
func parse(name string, data []byte) (*Model, error) {
	header, trees, err := modelfile.Decode(data)
	for _, part := range []struct {
		trees forest.Forest
		known []string
	}{
		{slices.Concat(trees.Static.Gain, trees.Static.Risk, trees.Readable), features.Names()},
		{slices.Concat(trees.Machine.Gain, trees.Machine.Risk), stage.Names()},
	} {
		if err == nil {
			err = renumber(part.trees, header.Features, part.known)
		}
	}
	if err != nil {
		return nil, fault.Inputf("%s: %w", name, err)
	}
	m := &Model{static: trees.Static, machine: trees.Machine, readable: trees.Readable, file: data, kind: Forest, info: Info{
		Features: header.Features, Engine: header.Engine, GPUs: header.GPUs, DataHash: header.DataHash,
		Families: header.Families, Measurements: header.Measurements,
		Rule: Rule{MinSpeedup: header.MinSpeedup, MinSavingUS: header.MinSavingUS},
	}}
	if tree := header.Tree; tree != nil {
		m.treeRule = Rule{MinSpeedup: tree.MinSpeedup, MinSavingUS: tree.MinSavingUS}
	}
	if header.Cascade != nil && header.Cascade.Valid() {
		m.cascade = header.Cascade
	}
	return m, nil
}

// renumber matches a file's features to this build's by name, so that features can be added and reordered.
func renumber(trees forest.Forest, names, known []string) error {
	index := make([]int, len(names))
	for i, name := range names {
		index[i] = slices.Index(known, name)
	}
	for _, tree := range trees {
		for i := range tree {
			node := &tree[i]
			if node.Left == 0 {
				continue
			}
			if index[node.Feature] < 0 {
				return fmt.Errorf("%w: it needs the feature %q, which this build lacks; update coarsen, or train again", modelfile.ErrNewer, names[node.Feature])
			}
			node.Feature = uint16(index[node.Feature])
		}
	}
	return nil
}

// Hash identifies the model's file, whichever kind of it is in use.
func (m *Model) Hash() string { return fmt.Sprintf("%x", sha256.Sum256(m.file)) }

// Save writes the model's file, whole or not at all.
func (m *Model) Save(path string) error {
	if err := renameio.WriteFile(path, m.file, 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
