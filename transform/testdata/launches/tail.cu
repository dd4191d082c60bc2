// Each round tail-launches the next, which needs all that the children of this one did.
#include "census.h"

__global__ void add(unsigned *out, unsigned salt) { atomicAdd(out, digest(salt)); }

__global__ void round_of(unsigned *out, int n, int rounds)
{
    const int i = parent_index();
    if (i == 0 && rounds > 1) {
        round_of<<<gridDim.x, 64, 0, cudaStreamTailLaunch>>>(out, n, rounds - 1);
    }
    if (i < n && i % 2 == 0) {
        add<<<1 + i % 3, 32, 0, cudaStreamFireAndForget>>>(out + i, out[i]);
    }
}

__global__ void parent(unsigned *out, int n)
{
    if (parent_index() == 0) {
        round_of<<<(n + 63) / 64, 64, 0, cudaStreamTailLaunch>>>(out, n, 3);
    }
}
