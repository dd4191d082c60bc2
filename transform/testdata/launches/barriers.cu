// Parent threads leave before a barrier and a shuffle. Children read what other parent threads wrote, and have barriers and shared memory.
#include "census.h"

__global__ void rotate(unsigned *out, const unsigned *note)
{
    __shared__ unsigned fixed[64];
    extern __shared__ unsigned dynamic[];
    fixed[flat_thread()] = digest(*note);
    __syncthreads();
    dynamic[flat_thread()] = fixed[(flat_thread() + 1) % 64] * 3;
    __syncthreads();
    atomicAdd(out, dynamic[63 - flat_thread()] ^ flat_thread());
}

__global__ void parent(unsigned *out, int n)
{
    const int i = parent_index();
    const unsigned staying = __ballot_sync(~0u, i < n);
    if (i >= n) {
        return;
    }
    out[n + i] = i * i;
    __syncthreads();
    const int first = __shfl_sync(staying, i, 0), neighbour = min(n - 1, i - flat_thread() + (flat_thread() + 40) % flat_size());
    if ((i + first / 32) % 4 == 0) {
        rotate<<<dim3(1 + i % 3, 1 + i / 4 % 2), dim3(8, 4, 2), 64 * sizeof(unsigned), cudaStreamFireAndForget>>>(out + i, out + n + neighbour);
    }
    __syncthreads();
}
