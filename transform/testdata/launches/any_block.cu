// Blocks, grids and dynamic shared memory that differ from launch to launch, in three dimensions.
#include "census.h"

__global__ void cooperate(unsigned *out, unsigned salt)
{
    extern __shared__ unsigned seen[];
    unsigned lane, bytes;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    seen[flat_thread()] = digest(salt + lane + bytes);
    const int odd = __syncthreads_count(flat_thread() % 2);
    const unsigned in_warp = min(32, flat_size() - flat_thread() / 32 * 32);
    const unsigned first = __shfl_sync(~0u >> (32 - in_warp), seen[flat_thread()], 0);
    atomicAdd(out, mix(seen[flat_size() - 1 - flat_thread()], first + odd));
}

__global__ void alone(unsigned *out) { atomicAdd(out, digest(0)); }

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    if (i < n && i % 3 == 0) {
        const dim3 block(1 + i % 11, 1 + i % 4, 1 + i % 2);
        cooperate<<<dim3(1 + i % 2, 1 + i / 2 % 2, 1 + i / 4 % 2), block, 4 * block.x * block.y * block.z, cudaStreamFireAndForget>>>(out + i, i);
    } else if (i < n && i % 3 == 1) {
        alone<<<dim3(1, 1 + i % 2, 1 + i / 2 % 2), dim3(i % 5, 2, 1 + i % 4), 0, cudaStreamFireAndForget>>>(out + i);
    }
}
