// The product of two square matrices.
extern "C" __global__ void product(float* out, const float* a, const float* b, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    out[row * n + column] = 0;
    for (int k = 0; k < n; k++) out[row * n + column] += a[row * n + k] * b[k * n + column];
}
