#include "filters.h"

__global__ void to_gray(unsigned char *gray, const unsigned char *rgb, int pixels)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pixels)
        gray[i] = luma(rgb + 3 * i);
}

__global__ void blur(unsigned char *smooth, const unsigned char *gray, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= 2 && x < width - 2 && y >= 2 && y < height - 2)
        smooth[y * width + x] = box_mean(gray + y * width + x, width);
}

__global__ void find_edges(unsigned char *edges, const unsigned char *smooth, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= 1 && x < width - 1 && y >= 1 && y < height - 1)
        edges[y * width + x] = gradient(smooth + y * width + x, width);
}

void detect_edges(const unsigned char *rgb, unsigned char *gray, unsigned char *smooth, unsigned char *edges, int width, int height)
{
    dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
    to_gray<<<(width * height + 255) / 256, 256>>>(gray, rgb, width * height);
    blur<<<grid, block>>>(smooth, gray, width, height);
    find_edges<<<grid, block>>>(edges, smooth, width, height);
}
