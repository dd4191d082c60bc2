// A recursive filter down each column, which reads back what it has just stored.
extern "C" __global__ void smooth(float* out, const float* a, const float* b, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= n) return;
    out[column] = a[column];
    for (int row = 1; row < n; row++) out[row * n + column] = b[0] * out[(row - 1) * n + column] + b[1] * a[row * n + column];
}
