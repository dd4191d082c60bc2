// Kernels whose features are known by reasoning. kernels.ptx is made from this file by
//   nvcc -arch=sm_90 -ptx kernels.cu
#define KERNEL(name) extern "C" __global__ void name(float *out, const float *a, const float *b, int n)
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

KERNEL(add) {
    int i = X;
    if (i < n) out[i] = a[i] + b[i];
}

KERNEL(gather) {
    int i = X;
    if (i < n) out[i] = a[((const int *)b)[i]];
}

KERNEL(rows) {
    int i = X;
    out[i] = a[((const int *)b)[i / 256] * 256 + i % 256];
}

KERNEL(strided) {
    for (int i = X; i < n; i += gridDim.x * blockDim.x) out[i] = a[i];
}

KERNEL(transpose) {
    int x = X, y = Y;
    if (x < n && y < n) out[x * n + y] = a[y * n + x];
}

KERNEL(product) {
    int x = X, y = Y;
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < 512; k++) sum += a[y * n + k] * b[k * n + x];
    out[y * n + x] = sum;
}

KERNEL(box) {
    int x = X, y = Y;
    float sum = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) sum += a[(y + row) * n + x + column];
    out[y * n + x] = sum;
}

KERNEL(halve) {
    int i = X, steps = 0;
#pragma unroll 1
    for (float value = a[i]; value > 1; value *= b[steps]) steps++;
    out[i] = steps;
}

KERNEL(flip) {
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = a[Y * n + X];
    __syncthreads();
    out[Y * n + X] = tile[threadIdx.x][threadIdx.y];
}

KERNEL(where) {
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    out[X] = sm;
}

KERNEL(sum) {
#pragma unroll 1
    for (int k = 0; k < n; k++) out[X] += a[k] * b[X];
}

KERNEL(record) {
    const float* fields = a + 4 * (size_t)X;
    out[X] = fields[0] + fields[1] + fields[2] + fields[3];
}

KERNEL(tally) { atomicAdd(out + blockIdx.y, a[X]); }
