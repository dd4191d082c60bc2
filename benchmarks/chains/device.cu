// Chains in which one block tail-launches the next. The kernels are model-written.
//
//     coarsen nvcc -arch=sm_90 -rdc=true -o device device.cu && COARSEN_DISABLE=1 ./device && ./device
#include "timing.h"

constexpr int Tile = 512, Tiles = 1000;

// Returns the inclusive scan of one value from each thread, and gives its last element.
template <class T, class Join> __device__ T scan(T value, T &last, Join join)
{
    __shared__ T all[Tile];
    const int t = threadIdx.x;
    all[t] = value;
    for (int distance = 1; distance < Tile; distance *= 2) {
        __syncthreads();
        if (t >= distance)
            value = join(all[t - distance], value);
        __syncthreads();
        all[t] = value;
    }
    __syncthreads();
    last = all[Tile - 1];
    return value;
}

// Marks the points along a ray that no nearer one hides.
__global__ void sight(int *visible, const float *heights, int tile, float horizon)
{
    const int i = tile * Tile + threadIdx.x;
    const float slope = heights[i] / (i + 1);
    visible[i] = slope >= scan(max(slope, horizon), horizon, [](float a, float b) { return max(a, b); });
    if (threadIdx.x == 0 && tile + 1 < Tiles)
        sight<<<1, Tile, 0, cudaStreamTailLaunch>>>(visible, heights, tile + 1, horizon);
}

// Moves the odd numbers of an array to its front, in place.
__global__ void compact(unsigned *numbers, int tile, int kept)
{
    const unsigned number = numbers[tile * Tile + threadIdx.x];
    int count;
    const int place = scan(int(number % 2), count, [](int a, int b) { return a + b; });
    if (number % 2)
        numbers[kept + place - 1] = number;
    if (threadIdx.x == 0 && tile + 1 < Tiles)
        compact<<<1, Tile, 0, cudaStreamTailLaunch>>>(numbers, tile + 1, kept + count);
}

// Adds to each cell of a row the cheapest of the three above it, for the cheapest seam through an image.
__global__ void seam(unsigned *costs, int row)
{
    const unsigned *above = costs + (row - 1) * Tile;
    const int x = threadIdx.x;
    costs[row * Tile + x] += min(above[x], min(above[max(x - 1, 0)], above[min(x + 1, Tile - 1)]));
    if (x == 0 && row + 1 < Tiles)
        seam<<<1, Tile, 0, cudaStreamTailLaunch>>>(costs, row + 1);
}

// The two stages of a string's step: its points speed up towards their neighbours, and then they move.
__global__ void drift(float *places, float *speeds, int steps);

__global__ void kick(float *places, float *speeds, int steps)
{
    const int i = threadIdx.x;
    speeds[i] += 0.1f * (places[(i + 1) % Tile] + places[(i + Tile - 1) % Tile] - 2 * places[i]);
    if (i == 0)
        drift<<<1, Tile, 0, cudaStreamTailLaunch>>>(places, speeds, steps);
}

__global__ void drift(float *places, float *speeds, int steps)
{
    places[threadIdx.x] += speeds[threadIdx.x];
    if (threadIdx.x == 0 && steps > 1)
        kick<<<1, Tile, 0, cudaStreamTailLaunch>>>(places, speeds, steps - 1);
}

int main()
{
    const int n = Tile * Tiles;
    const double seconds = 0.2;
    Array<float> heights(n, [](size_t i) { return float(i) * i * (1 + scattered(i) % 100); });
    Array<int> visible(n, scattered);
    repeat("line of sight", seconds, visible, [&] { sight<<<1, Tile>>>(visible.data, heights.data, 0, 0); });
    Array<unsigned> numbers(n, scattered), costs(n, [](size_t i) { return scattered(i) % 256; });
    repeat("compaction", seconds, numbers, [&] { compact<<<1, Tile>>>(numbers.data, 0, 0); });
    repeat("a seam", seconds, costs, [&] { seam<<<1, Tile>>>(costs.data, 1); });
    Array<float> string(2 * Tile, [](size_t i) { return i < Tile ? scattered(i) / 1e6f : 0; });
    repeat("a string, in two stages", seconds, string, [&] { kick<<<1, Tile>>>(string.data, string.data + Tile, Tiles / 2); });
}
