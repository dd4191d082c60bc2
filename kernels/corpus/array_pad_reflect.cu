#include <cuda_fp16.h>

// Pads the last two axes of a half-precision tensor by mirroring it about its edge elements.
struct Tensor {
    __half* data;
    long long sizes[3];
    long long strides[3];
};

__device__ long long reflect(long long position, long long size)
{
    if (position < 0) return -position;
    return position < size ? position : 2 * (size - 1) - position;
}

extern "C" __global__ void array_pad_reflect(Tensor padded, Tensor source, int top, int left)
{
    const long long total = padded.sizes[0] * padded.sizes[1] * padded.sizes[2];
    for (long long index = blockIdx.x * blockDim.x + threadIdx.x; index < total;
         index += blockDim.x * gridDim.x) {
        const long long x = index % padded.sizes[2];
        const long long y = index / padded.sizes[2] % padded.sizes[1];
        const long long plane = index / padded.sizes[2] / padded.sizes[1];

        const long long from = plane * source.strides[0]
                             + reflect(y - top, source.sizes[1]) * source.strides[1]
                             + reflect(x - left, source.sizes[2]) * source.strides[2];
        const long long to = plane * padded.strides[0] + y * padded.strides[1] + x * padded.strides[2];
        padded.data[to] = source.data[from];
    }
}
