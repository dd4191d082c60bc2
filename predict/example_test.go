package predict_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/coarsen/coarsen/kernels"
	"github.com/coarsen/coarsen/predict"
	"github.com/coarsen/coarsen/transform"
)

func Example() {
	kernel, err := kernels.Load(context.Background(), "../examples/matmul.ptx", "matmul", kernels.CompileOptions{})
	if err != nil {
		log.Fatal(err)
	}
	launch := kernels.Launch{Grid: kernels.Dim3{128, 128, 1}, Block: kernels.Dim3{16, 16, 1}}

	prediction, err := predict.Choose(kernel, launch, predict.Options{GPU: "h100"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := prediction.Apply()
	if err != nil {
		log.Fatal(err)
	}

	// Load result.Variant.PTX and start result.Variant.Entry with result.Launch.
	// Pass the kernel's own arguments, and then result.ExtraArgs.
	threads := result.Launch.Grid.Count() * result.Launch.Block.Count()
	fmt.Println("threads of work:", threads*uint64(prediction.Chosen.Config.Copies()))
	// Output: threads of work: 4194304
}

func ExampleApply() {
	kernel, err := kernels.Load(context.Background(), "../examples/matmul.ptx", "matmul", kernels.CompileOptions{})
	if err != nil {
		log.Fatal(err)
	}
	config, err := transform.ParseConfig("w32x4-f4x4")
	if err != nil {
		log.Fatal(err)
	}
	result, err := predict.Apply(kernel, kernels.Launch{Grid: kernels.Dim3{128, 128, 1}, Block: kernels.Dim3{16, 16, 1}}, config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Variant.Entry, result.Launch.Grid, result.Launch.Block, result.ExtraArgs)
	// Output: matmul_coarse 16,128 32,4 [128 128 1]
}

func ExampleCache() {
	// This text is PTX, which needs no toolkit. With a File that ends in .cu, NVRTC compiles it.
	text, err := os.ReadFile("../examples/matmul.ptx")
	if err != nil {
		log.Fatal(err)
	}
	cache := predict.Cache{GPU: "h100"}
	program, err := cache.Compile(context.Background(), predict.Source{File: "matmul.ptx", Text: string(text)})
	if err != nil {
		log.Fatal(err)
	}

	seen := map[*predict.Choice]bool{}
	for _, n := range []uint32{2048, 4096, 2048} {
		launch := kernels.Launch{Grid: kernels.Dim3{n / 16, n / 16, 1}, Block: kernels.Dim3{16, 16, 1}}
		choice, err := program.For(launch, nil)
		if err != nil {
			log.Fatal(err)
		}
		// Load choice.Variant.PTX, unless it is loaded already, and start choice.Variant.Entry
		// with choice.Launch. Pass the kernel's own arguments, and then choice.ExtraArgs.
		fmt.Printf("n = %d, from the cache: %t\n", n, seen[choice])
		seen[choice] = true
	}
	// Output:
	// n = 2048, from the cache: false
	// n = 4096, from the cache: false
	// n = 2048, from the cache: true
}

func ExampleCache_Compile() {
	var cache predict.Cache
	program, err := cache.Compile(context.Background(), predict.Source{
		File:    "power.cu",
		Text:    `template <int N> __global__ void power(float* x) { x[threadIdx.x] = powf(x[threadIdx.x], N); }`,
		Kernel:  fmt.Sprintf("power<%d>", 3),
		Options: kernels.CompileOptions{FastMath: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(program.Kernel().Name())
}
