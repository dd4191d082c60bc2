package cuadapter

// This file has the driver calls that gorgonia.org/cu lacks.

/*
#cgo LDFLAGS: -lcuda
#cgo linux CFLAGS: -I/usr/local/cuda/include -I/opt/cuda/include
#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

// Go may not hand C an array of its own pointers, so the array is made here.
static CUresult launch_packed(CUfunction f, const uint32_t *grid, const uint32_t *block, uint32_t shared, bool cooperative,
                              CUstream stream, uint64_t *words, const uint32_t *starts, int count)
{
    void *args[count + 1];
    for (int i = 0; i < count; i++) args[i] = words + starts[i];
    if (cooperative) return cuLaunchCooperativeKernel(f, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared, stream, args);
    return cuLaunchKernel(f, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared, stream, args, NULL);
}
*/
import "C"

import (
	"unsafe"

	"gorgonia.org/cu"

	"github.com/coarsen/coarsen/kernels"
)

// handle returns the one field of a cu.Function, which cu does not export.
func handle(f cu.Function) C.CUfunction { return *(*C.CUfunction)(unsafe.Pointer(&f)) }

// This stops compiling if cu.Function becomes more than its handle.
var _ [unsafe.Sizeof(cu.Function{})]byte = [unsafe.Sizeof(C.CUfunction(nil))]byte{}

// driverError gives a status cu's type for errors, so that errors.Is(err, cu.InvalidValue) holds whoever made the call.
func driverError(status C.CUresult) error {
	if status == C.CUDA_SUCCESS {
		return nil
	}
	return withTypeOf(cu.Success, int(status))
}

func withTypeOf[T ~int](_ T, value int) T { return T(value) }

// allowShared opts a function in to that much dynamic shared memory.
func allowShared(f cu.Function, bytes uint32) error {
	return driverError(C.cuFuncSetAttribute(handle(f), C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(bytes)))
}

// enqueue goes around cu only for what it cannot do: a cooperative launch, or an argument of more than one word.
func enqueue(f cu.Function, l kernels.Launch, stream cu.Stream, args packed) error {
	if l.Cooperative || len(args.words) != len(args.starts) {
		grid, block := l.Grid, l.Block
		return driverError(C.launch_packed(handle(f), (*C.uint32_t)(&grid[0]), (*C.uint32_t)(&block[0]), C.uint32_t(l.SharedBytes),
			C.bool(l.Cooperative), C.CUstream(unsafe.Pointer(stream.C())),
			(*C.uint64_t)(unsafe.SliceData(args.words)), (*C.uint32_t)(unsafe.SliceData(args.starts)), C.int(len(args.starts))))
	}
	pointers := make([]unsafe.Pointer, len(args.words))
	for i := range pointers {
		pointers[i] = unsafe.Pointer(&args.words[i])
	}
	return f.Launch(int(l.Grid[0]), int(l.Grid[1]), int(l.Grid[2]), int(l.Block[0]), int(l.Block[1]), int(l.Block[2]),
		int(l.SharedBytes), stream, pointers)
}
