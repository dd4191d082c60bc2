// Computes y = a x + y. A thread takes ELEMENTS of them, BLOCK_SIZE apart, so that a warp's accesses coalesce.
extern "C" __global__ void saxpy(float* __restrict__ y, const float* __restrict__ x, float a, int n)
{
    const int first = blockIdx.x * BLOCK_SIZE * ELEMENTS + threadIdx.x;
#pragma unroll
    for (int element = 0; element < ELEMENTS; element++) {
        const int i = first + element * BLOCK_SIZE;
        if (i < n) {
            y[i] = a * x[i] + y[i];
        }
    }
}
