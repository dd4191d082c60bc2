// Several sites and children, under divergent branches and in a loop. Some launches have no blocks.
#include "census.h"

struct Table {
    short entries[7];
    double scale;
};

__global__ void look_up(unsigned *out, const __grid_constant__ Table table, char last)
{
    atomicAdd(out, digest(table.entries[threadIdx.x % 7] + (int)table.scale + last));
}

__global__ void count(unsigned *out, unsigned salt) { atomicAdd(out, digest(salt)); }

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    if (i >= n) {
        return;
    }
    if (i % 3 == 0) {
        const Table table = {{1, 2, 3, (short)i, 5, 6, 7}, 2.0 * i};
        look_up<<<1 + i % 2, 32, 0, cudaStreamFireAndForget>>>(out + i, table, i);
    } else if (i % 5 == 0) {
        count<<<i % 4, 64, 0, cudaStreamFireAndForget>>>(out + i, 1);
    }
    for (int k = 0; k < i % 7 - 4; k++) {
        count<<<1 + k, 32, 0, cudaStreamFireAndForget>>>(out + i, k);
    }
}
