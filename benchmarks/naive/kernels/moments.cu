// The sum and the sum of squares of each column.
extern "C" __global__ void moments(float* sums, float* squares, const float* a, int rows, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= n) return;
    for (int row = 0; row < rows; row++) {
        sums[column] += a[row * n + column];
        squares[column] += a[row * n + column] * a[row * n + column];
    }
}
