// Adds the product of a sparse matrix, stored by rows (CSR), and a vector to y. Each row loops over its entries.
extern "C" __global__ void spmv(float* y, const int* offsets, const int* columns, const float* values, const float* x, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;

    float sum = 0;
    for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) sum += values[entry] * x[columns[entry]];
    y[row] += sum;
}
