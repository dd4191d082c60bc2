// The stages of an edge detector, a pixel at a time, so that the CPU can check the GPU.
#pragma once

__host__ __device__ inline unsigned char luma(const unsigned char *rgb)
{
    return (54 * rgb[0] + 183 * rgb[1] + 19 * rgb[2]) >> 8;
}

// The mean of the 5 x 5 pixels around p.
__host__ __device__ inline unsigned char box_mean(const unsigned char *p, int width)
{
    int sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += p[dy * width + dx];
    return sum / 25;
}

// The strength of the Prewitt gradient at p.
__host__ __device__ inline unsigned char gradient(const unsigned char *p, int width)
{
    int across = 0, down = 0;
    for (int d = -1; d <= 1; d++) {
        across += p[d * width + 1] - p[d * width - 1];
        down += p[width + d] - p[d - width];
    }
    int strength = abs(across) + abs(down);
    return strength < 255 ? strength : 255;
}

// Queues the three stages. The borders of smooth and edges are left as they are.
void detect_edges(const unsigned char *rgb, unsigned char *gray, unsigned char *smooth, unsigned char *edges, int width, int height);
