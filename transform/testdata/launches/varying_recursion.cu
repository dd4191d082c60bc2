// A kernel that launches itself from several threads, with a block that shrinks.
#include "census.h"

__global__ void shrink(unsigned *out, unsigned path)
{
    atomicAdd(out, digest(path));
    if (flat_thread() % 16 == 7) {
        shrink<<<1, dim3(blockDim.x / 2 - flat_thread() / 16, 2), 0, cudaStreamFireAndForget>>>(out, mix(path, flat_thread()));
    }
}

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    if (i < n && i % 16 == 0) {
        shrink<<<1, dim3(9 + i % 13, 2), 0, cudaStreamFireAndForget>>>(out + i, i);
    }
}
