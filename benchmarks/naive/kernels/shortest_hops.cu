// The shortest way between each two places by one more stop: a product in which a minimum takes the place of the sum.
extern "C" __global__ void shortest_hops(float* best, const float* first, const float* second, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    for (int stop = 0; stop < n; stop++)
        best[row * n + column] = fminf(best[row * n + column], first[row * n + stop] + second[stop * n + column]);
}
