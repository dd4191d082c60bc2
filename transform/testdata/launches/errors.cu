// Some launches are invalid, and the parent must still be told so.
#include "census.h"

__global__ void count(unsigned *out) { atomicAdd(out, digest(1)); }

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    if (i < n && i % 2 == 0) {
        count<<<i % 3, i % 7 ? 64 : 2048, 0, cudaStreamFireAndForget>>>(out + i);
        atomicAdd(out + i, 1000 * (cudaGetLastError() != cudaSuccess));
    }
}
