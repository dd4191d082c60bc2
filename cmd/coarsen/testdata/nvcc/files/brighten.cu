// A kernel that any model coarsens at a large grid.
#include "check.h"

template <int Step> __global__ void brighten(unsigned char *pixels, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        pixels[i] += Step;
}

void launch(int *data) { brighten<3><<<4 * N / 256, 256>>>((unsigned char *)data, 4 * N - 5); }
const void *kernel() { return (const void *)brighten<3>; }
