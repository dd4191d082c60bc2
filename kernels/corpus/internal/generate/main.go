// Generate compiles each workload file of the current folder to ptx/NAME.ptx, and records in ptx/SHA256SUMS what it compiled.
package main

import (
	"context"
	"log"
	"os/exec"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/coarsen/coarsen/kernels"
)

func main() {
	paths, err := filepath.Glob("*.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range paths {
		if err := generate(path); err != nil {
			log.Fatal(err)
		}
	}
	if printed, err := exec.Command("sh", "-c", "LC_ALL=C; sha256sum *.c[ul] *.yaml ptx/*.ptx >ptx/SHA256SUMS").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, printed)
	}
}

func generate(path string) error {
	w, err := kernels.FindWorkload(path, "", "")
	if err != nil {
		return err
	}
	k, err := w.Kernel(context.Background(), 0)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join("ptx", w.Name+".ptx"), []byte(k.PTX()), 0o644)
}
