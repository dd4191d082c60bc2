// Package corpus embeds the bundled kernels, which are model-written. Each has a
// source file, a workload file, and ready PTX under ptx/. kernels.Corpus loads them.
package corpus

import (
	"embed"
	"io/fs"
	"slices"
)

//go:generate go run ./internal/generate

//go:embed *.c[ul] *.yaml ptx/*.ptx
var files embed.FS

// Files returns the corpus.
func Files() fs.FS { return files }

// NeedsSM80 reports whether a kernel uses an instruction that earlier GPUs lack, and has no other way.
func NeedsSM80(name string) bool {
	return slices.Contains([]string{"ballot_compact", "best_barcode_mma", "markov_steps_mma", "spectral_unmixing_mma"}, name)
}
