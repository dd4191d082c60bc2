// One thread of each block launches the next level into the null stream, which no other launch then shares.
#include "census.h"

__global__ void descend(unsigned *out, int depth, unsigned path)
{
    path = mix(path, blockIdx.x);
    atomicAdd(out, digest(path));
    if (threadIdx.x == 0 && depth > 0) {
        descend<<<1 + path % 2, blockDim.x>>>(out, depth - 1, path);
    }
}

__global__ void parent(unsigned *out, int n)
{
    if (flat_thread() == 5) {
        descend<<<3, 32>>>(out + blockIdx.x, 3, parent_index());
    }
}
