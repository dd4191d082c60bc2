// One thread makes more launches than a warp's or a block's batch holds.
#include "census.h"

__global__ void add(unsigned *out, unsigned salt) { atomicAdd(out, digest(salt)); }

__global__ void parent(unsigned *out, int n)
{
    if (flat_thread() == 1 && blockIdx.x + blockIdx.y == 0) {
#pragma unroll 1
        for (int k = 0; k < 600; k++) {
            add<<<1, 2, 0, cudaStreamFireAndForget>>>(out + k % n, k);
        }
    }
}
