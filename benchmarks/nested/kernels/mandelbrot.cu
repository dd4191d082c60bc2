// Draws the Mandelbrot set into a cleared image by tracing the borders of tiles. A tile whose border has
// one dwell launches a child that fills it, and any other launches one that computes each pixel.
#include "mandelbrot.cuh"

__global__ void fill_tile(int* image, int image_width, Tile tile, int dwell)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < tile.width && y < tile.height) image[(tile.y + y) * image_width + tile.x + x] = dwell;
}

__global__ void refine_tile(int* image, View view, Tile tile)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < tile.width && y < tile.height) image[(tile.y + y) * view.width + tile.x + x] = dwell_at(view, tile.x + x, tile.y + y);
}

extern "C" __global__ void mandelbrot(int* image, View view, int side)
{
    Tile tile = tile_at(view, side, blockIdx.x * blockDim.x + threadIdx.x);
    if (tile.height <= 0) return;

    dim3 block(16, 8);
    dim3 grid((tile.width + block.x - 1) / block.x, (tile.height + block.y - 1) / block.y);
    int dwell = border_dwell(view, tile);
    if (dwell == MIXED) {
        refine_tile<<<grid, block, 0, cudaStreamFireAndForget>>>(image, view, tile);
    } else if (dwell != INSIDE) {
        fill_tile<<<grid, block, 0, cudaStreamFireAndForget>>>(image, view.width, tile, dwell);
    }
}
