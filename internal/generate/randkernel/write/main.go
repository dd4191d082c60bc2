// Command write saves random kernels as workload files, for "coarsen verify":
//
//	go run ./internal/generate/randkernel/write -first 1 -count 100 FOLDER
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/coarsen/coarsen/internal/generate/randkernel"
)

func main() {
	first := flag.Uint64("first", 1, "the first `seed`")
	count := flag.Uint64("count", 100, "the `number` of kernels")
	overlapping := flag.Bool("overlapping", false, "take the series whose arguments overlap")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: write [-first SEED] [-count NUMBER] [-overlapping] FOLDER")
		os.Exit(2)
	}
	series := randkernel.Generate
	if *overlapping {
		series = randkernel.Overlapping
	}
	if err := write(flag.Arg(0), series, *first, *count); err != nil {
		fmt.Fprintln(os.Stderr, "write:", err)
		os.Exit(1)
	}
}

func write(folder string, series func(uint64) randkernel.Kernel, first, count uint64) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for i := range count {
		if _, err := series(first + i).Write(folder); err != nil {
			return err
		}
	}
	return nil
}
