#include <cuda_fp16.h>

// The normalised difference vegetation index, (nir - red) / (nir + red), of two pitched bands of
// reflectance. A pixel that is dark in both gets the no-data value.
template <typename T>
struct Band {
    T* pixels;
    size_t pitch;
    size_t width;
    size_t height;

    __device__ T* row(size_t y) const { return (T*)((char*)pixels + y * pitch); }
};

extern "C" __global__ void raster_vegetation_index(Band<__half> index, Band<unsigned short> red,
                                                   Band<unsigned short> nearInfrared, int darkest,
                                                   float noData)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= index.width || y >= index.height) return;

    int r = red.row(y)[x];
    int nir = nearInfrared.row(y)[x];
    float value = nir + r > darkest ? (float)(nir - r) / (float)(nir + r) : noData;
    index.row(y)[x] = __float2half(value);
}
