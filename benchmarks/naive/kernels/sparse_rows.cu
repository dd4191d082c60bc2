// A sparse matrix times a vector. Each row has as many entries, which lie a column apart.
extern "C" __global__ void sparse_rows(float* out, const float* values, const int* columns, const float* vector, int entries, int n) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    for (int entry = 0; entry < entries; entry++) out[row] += values[entry * n + row] * vector[columns[entry * n + row]];
}
