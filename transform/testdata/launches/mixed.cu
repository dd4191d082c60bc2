// The null stream's children depend on each other, and must stay in order while the others merge. Some have no blocks.
#include "census.h"

__global__ void step(unsigned *out, unsigned salt) { *out = mix(*out, salt); }

__global__ void add(unsigned *out) { atomicAdd(out, digest(1)); }

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    if (i < n && i % 32 == 0) {
#pragma unroll 1
        for (int k = 0; k < 3; k++) {
            step<<<(i + k) % 4 != 2, 1>>>(out + n + i, k);
        }
    }
    if (i < n) {
        add<<<1, 32, 0, cudaStreamFireAndForget>>>(out + i);
    }
}
