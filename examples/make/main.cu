// Finds the edges in an 8K frame, checks them on the CPU, and prints the kernels' time.
#include <stdio.h>
#include <stdlib.h>

#include <vector>

#include "filters.h"

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "edges: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static unsigned char *allocate(size_t bytes)
{
    unsigned char *p;
    check(cudaMalloc(&p, bytes));
    check(cudaMemset(p, 0, bytes));
    return p;
}

int main()
{
    const int width = 7680, height = 4320, pixels = width * height, frames = 20;
    std::vector<unsigned char> rgb(3 * pixels), gray(pixels), smooth(pixels), edges(pixels);
    for (unsigned i = 0; i < rgb.size(); i++)
        rgb[i] = (i / 97 % 5) * 40 + (i * 2654435761u >> 26);

    unsigned char *d_rgb = allocate(rgb.size()), *d_gray = allocate(pixels), *d_smooth = allocate(pixels), *d_edges = allocate(pixels);
    check(cudaMemcpy(d_rgb, rgb.data(), rgb.size(), cudaMemcpyHostToDevice));
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    detect_edges(d_rgb, d_gray, d_smooth, d_edges, width, height);
    check(cudaEventRecord(start));
    for (int frame = 0; frame < frames; frame++)
        detect_edges(d_rgb, d_gray, d_smooth, d_edges, width, height);
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaMemcpy(edges.data(), d_edges, pixels, cudaMemcpyDeviceToHost));
    float ms;
    check(cudaEventElapsedTime(&ms, start, stop));

    for (int i = 0; i < pixels; i++)
        gray[i] = luma(&rgb[3 * i]);
    for (int y = 2; y < height - 2; y++)
        for (int x = 2; x < width - 2; x++)
            smooth[y * width + x] = box_mean(&gray[y * width + x], width);
    int wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            bool inside = x >= 1 && x < width - 1 && y >= 1 && y < height - 1;
            wrong += edges[y * width + x] != (inside ? gradient(&smooth[y * width + x], width) : 0);
        }
    printf("%d pixels are wrong\nkernels: %.1f us a frame\n", wrong, 1000 * ms / frames);
    return wrong != 0;
}
