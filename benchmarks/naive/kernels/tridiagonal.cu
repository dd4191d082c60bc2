// Elimination in many tridiagonal systems, one in each column.
extern "C" __global__ void tridiagonal(float* diagonal, float* right, const float* below, const float* above, int rows, int n) {
    const int system = blockIdx.x * blockDim.x + threadIdx.x;
    if (system >= n) return;
    for (int row = 1; row < rows; row++) {
        const int at = row * n + system;
        const float ratio = __fdividef(below[at], diagonal[at - n]);
        diagonal[at] -= ratio * above[at - n];
        right[at] -= ratio * right[at - n];
    }
}
