// A child that may run in its parent: it takes for constant what the parent has just written, and has a local array and a call.
#include "census.h"

__device__ __noinline__ unsigned twist(unsigned x) { return x * 40503u + 1; }

__global__ void gather(unsigned *out, const unsigned *__restrict__ note)
{
    unsigned kept[9];
    for (int k = 0; k < 9; k++) {
        kept[k] = twist(*note + k);
    }
    if (threadIdx.x == 3) {
        return;
    }
    atomicAdd(out, digest(kept[(threadIdx.x + *note) % 9]));
}

// The launch is in a function of its own.
__device__ __noinline__ void spawn(unsigned *out, const unsigned *note, int blocks)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    gather<<<dim3(blocks, 2), dim3(4, 4), 0, stream>>>(out, note);
    cudaStreamDestroy(stream);
}

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    if (i < n && i % 2 == 0) {
        out[n + i] += atomicAdd(out + n + i + 1, 1) + i;
        spawn(out + i, out + n + i, 1 + i % 3);
    }
}
