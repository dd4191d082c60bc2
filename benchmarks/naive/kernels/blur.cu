// A weighted mean of 5 by 5 pixels. The compiler writes out both loops.
extern "C" __global__ void blur(float* out, const float* image, const float* weights, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    out[row * n + column] = 0;
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 5; x++) out[row * n + column] += image[(row + y) * (n + 4) + column + x] * weights[y * 5 + x];
}
