// One output plane of a convolution layer, whose window is of any size.
extern "C" __global__ void convolution_layer(float* out, const float* planes, const float* weights, int channels, int window, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    const int side = n + window - 1;
    for (int channel = 0; channel < channels; channel++)
        for (int y = 0; y < window; y++)
            for (int x = 0; x < window; x++)
                out[row * n + column] += planes[(channel * side + row + y) * side + column + x] * weights[(channel * window + y) * window + x];
}
