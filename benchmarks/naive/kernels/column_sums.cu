// A weighted sum of each column.
extern "C" __global__ void column_sums(float* out, const float* a, const float* weights, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= n) return;
    for (int row = 0; row < n; row++) out[column] += a[row * n + column] * weights[row];
}
