// Adds the product of a sparse matrix, stored by rows (CSR), and a vector to y. Each row launches a
// child over its entries, whose blocks sum their products in shared memory.
constexpr int CHILD_BLOCK = 128;

__global__ void multiply_row(float* sum, const int* columns, const float* values, const float* x, int length)
{
    __shared__ float partial[CHILD_BLOCK];

    int entry = blockIdx.x * blockDim.x + threadIdx.x;
    partial[threadIdx.x] = entry < length ? values[entry] * x[columns[entry]] : 0.0f;
    __syncthreads();

    for (int half = CHILD_BLOCK / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(sum, partial[0]);
}

extern "C" __global__ void spmv(float* y, const int* offsets, const int* columns, const float* values, const float* x, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;

    int begin = offsets[row];
    int length = offsets[row + 1] - begin;
    if (length > 0) {
        int blocks = (length + CHILD_BLOCK - 1) / CHILD_BLOCK;
        multiply_row<<<blocks, CHILD_BLOCK, 0, cudaStreamFireAndForget>>>(y + row, columns + begin, values + begin, x, length);
    }
}
