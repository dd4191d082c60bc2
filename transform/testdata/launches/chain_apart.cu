// Chains in which some threads end while the others go on to barriers.

// More threads leave in each round, and they split warps.
__global__ void apart(unsigned *data, int left)
{
    __shared__ unsigned tile[128];
    const int t = threadIdx.x;
    if (t == 77 && left)
        apart<<<1, 128, 0, cudaStreamTailLaunch>>>(data, left - 1);
    tile[t] = data[t] * 5 + left;
    for (int n = 128 - left % 50; n > 1; n = n * 2 / 3) {
        if (t >= n)
            return;
        __syncthreads();
        const unsigned other = tile[n - 1 - t];
        __syncthreads();
        data[t] = tile[t] += other * 3 + 1;
    }
}

// Whether another thread sees the flag in the trip that sets it is a matter of chance, and changes nothing.
__global__ void found(unsigned *data, int left)
{
    if (data[127] == 7)
        return;
    if (threadIdx.x == 0 && left == 2)
        data[127] = 7;
    __syncthreads();
    if (threadIdx.x == 0)
        data[0]++;
    __syncthreads();
    if (threadIdx.x == 0 && left)
        found<<<1, 128, 0, cudaStreamTailLaunch>>>(data, left - 1);
}
