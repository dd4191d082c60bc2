// Draws the Mandelbrot set into a cleared image by tracing the borders of tiles. Each tile loops over its
// pixels, and computes them only if its border has more than one dwell.
#include "../mandelbrot.cuh"

extern "C" __global__ void mandelbrot(int* image, View view, int side)
{
    Tile tile = tile_at(view, side, blockIdx.x * blockDim.x + threadIdx.x);
    if (tile.height <= 0) return;

    int dwell = border_dwell(view, tile);
    if (dwell == INSIDE) return;

    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            image[y * view.width + x] = dwell == MIXED ? dwell_at(view, x, y) : dwell;
        }
    }
}
