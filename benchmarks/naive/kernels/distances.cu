// Squared distances between the rows of a and those of b.
extern "C" __global__ void distances(float* out, const float* a, const float* b, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    for (int k = 0; k < n; k++) {
        const float d = a[row * n + k] - b[column * n + k];
        out[row * n + column] += d * d;
    }
}
