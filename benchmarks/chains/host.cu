// Programs whose time goes to chains of short launches from the host. The kernels are model-written.
//
//     nvcc -arch=sm_90 -o host host.cu && ./host NAME [SECONDS]
#include <map>
#include <string>

#include "timing.h"

constexpr int Block = 256;

static int blocks(int threads) { return (threads + Block - 1) / Block; }

static float noise(size_t i) { return scattered(i) / float(1 << 24); }

// One explicit step of heat along a rod whose ends are held.
__global__ void conduct(float *next, const float *now, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = i == 0 || i == n - 1 ? now[i] : now[i] + 0.25f * (now[i - 1] - 2 * now[i] + now[i + 1]);
}

static void heat(double seconds)
{
    const int n = 1 << 20;
    Array<float> a(n, noise), b(n, noise);
    repeat("heat along a rod", seconds, a, [&] {
        for (int step = 0; step < 500; step++) {
            conduct<<<blocks(n), Block>>>(b.data, a.data, n);
            conduct<<<blocks(n), Block>>>(a.data, b.data, n);
        }
    });
}

// One leapfrog step of a membrane. The heights of two steps ago become those of the next.
__global__ void vibrate(float *other, const float *now, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * side + x;
    if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
        other[i] = 2 * now[i] - other[i] + 0.2f * (now[i - 1] + now[i + 1] + now[i - side] + now[i + side] - 4 * now[i]);
}

static void wave(double seconds)
{
    const int side = 1024;
    Array<float> heights(2 * side * side, noise);
    float *a = heights.data, *b = a + side * side;
    const dim3 block(32, 8), grid(side / block.x, side / block.y);
    repeat("a membrane", seconds, heights, [&] {
        for (int step = 0; step < 500; step++) {
            vibrate<<<grid, block>>>(b, a, side);
            vibrate<<<grid, block>>>(a, b, side);
        }
    });
}

// Turns the column below a pivot into the multipliers of its rows.
__global__ void scale_column(float *matrix, int n, int pivot)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row > pivot && row < n)
        matrix[row * n + pivot] /= matrix[pivot * n + pivot];
}

// Takes the pivot's row from those below it.
__global__ void eliminate(float *matrix, int n, int pivot)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row > pivot && column > pivot && row < n && column < n)
        matrix[row * n + column] -= matrix[row * n + pivot] * matrix[pivot * n + column];
}

static void elimination(double seconds)
{
    const int n = 1024;
    Array<float> matrix(n * n, [=](size_t i) { return noise(i) + (i % (n + 1) ? 0 : n); });
    const dim3 block(32, 8), grid(n / block.x, n / block.y);
    repeat("elimination", seconds, matrix, [&] {
        for (int pivot = 0; pivot < n - 1; pivot++) {
            scale_column<<<blocks(n), Block>>>(matrix.data, n, pivot);
            eliminate<<<grid, block>>>(matrix.data, n, pivot);
        }
    });
}

// What is left of b once a sparse matrix, with the same number of entries in each row, is applied to x.
__global__ void residual(float *r, const float *b, const float *x, const float *values, const int *columns, int n, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    float sum = b[row];
    for (int k = 0; k < width; k++)
        sum -= values[k * n + row] * x[columns[k * n + row]];
    r[row] = sum;
}

// A step of the heavy ball: x moves by a mix of the residual and its last move.
__global__ void advance(float *x, float *move, const float *r, float keep, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] += move[i] = keep * move[i] + 0.15f * r[i];
}

static void solver(double seconds)
{
    const int side = 512, n = side * side, width = 5, offsets[width] = {0, -1, 1, -side, side};
    Array<float> x(n, noise), b(n, noise), r(n, noise), move(n, noise), values(width * n, [=](size_t i) { return i < n ? 4.5f : -1.0f; });
    Array<int> columns(width * n, [&](size_t i) { return (i % n + n + offsets[i / n]) % n; });
    repeat("a sparse solver", seconds, x, [&] {
        for (int step = 0; step < 500; step++) {
            residual<<<blocks(n), Block>>>(r.data, b.data, x.data, values.data, columns.data, n, width);
            advance<<<blocks(n), Block>>>(x.data, move.data, r.data, step ? 0.4f : 0, n);
        }
    });
}

// One pass of a bitonic sort, over pairs that lie some distance apart within runs of some length.
__global__ void exchange(unsigned *keys, int run, int distance)
{
    int pair = blockIdx.x * blockDim.x + threadIdx.x, i = 2 * pair - (pair & (distance - 1));
    unsigned low = keys[i], high = keys[i + distance];
    if ((low > high) == !(i & run))
        keys[i] = high, keys[i + distance] = low;
}

static void sort(double seconds)
{
    const int n = 1 << 20;
    Array<unsigned> keys(n, scattered);
    repeat("a bitonic sort", seconds, keys, [&] {
        for (int run = 2; run <= n; run *= 2)
            for (int distance = run / 2; distance > 0; distance /= 2)
                exchange<<<blocks(n / 2), Block>>>(keys.data, run, distance);
    });
}

// One row of the knapsack's table: the best value for each capacity, with or without one more item.
__global__ void consider(int *next, const int *best, int capacities, int weight, int value)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c < capacities)
        next[c] = c < weight ? best[c] : max(best[c], best[c - weight] + value);
}

static void knapsack(double seconds)
{
    const int n = 1 << 19;
    Array<int> a(n, [](size_t) { return 0; }), b(n, scattered);
    repeat("a knapsack", seconds, a, [&] {
        for (int item = 0; item < 1000; item++)
            consider<<<blocks(n), Block>>>(item % 2 ? a.data : b.data, item % 2 ? b.data : a.data, n, 1 + scattered(item) % 4000, scattered(item + n) % 999);
    });
}

int main(int argc, char **argv)
{
    const std::map<std::string, void (*)(double)> programs = {
        {"heat", heat}, {"wave", wave}, {"elimination", elimination}, {"solver", solver}, {"sort", sort}, {"knapsack", knapsack},
    };
    if (argc < 2 || !programs.count(argv[1])) {
        fputs("usage: host heat|wave|elimination|solver|sort|knapsack [SECONDS]\n", stderr);
        return 2;
    }
    programs.at(argv[1])(argc > 2 ? atof(argv[2]) : 1);
}
