// In each warp some lanes run children with atomics while others launch from several sites. CUDA hangs unless those take turns.
#include "census.h"

__global__ void add(unsigned *out) { atomicAdd(out, digest(0)); }

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index(), size = 1 + i % (3 + i / 32 % 60) * (1 + i / 64 % 5);
    if (i >= n) {
        return;
    }
    if (i % 3 == 0) {
        add<<<dim3(1 + i % 2, 1 + i / 2 % 2), 8 + size, 0, cudaStreamFireAndForget>>>(out + i);
    } else if (i % 3 == 1) {
        add<<<dim3(i / 32 % 2 + i % 5, 1 + i % 2), size, 0, cudaStreamFireAndForget>>>(out + i);
    }
    for (int k = 0; k < i % 7 - 4; k++) {
        add<<<dim3(1 + k, 1 + i % 2), 4 * size, 0, cudaStreamFireAndForget>>>(out + i);
    }
}
