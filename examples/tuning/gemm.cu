// Single-precision matrix product, c = a b, where a is m x k, b is k x n, and all are stored by rows.
// The macros in capitals are the parameters of gemm.yaml.

constexpr int threads = BLOCK_X * BLOCK_Y;
constexpr int blockRows = BLOCK_Y * TILE_Y;
constexpr int blockColumns = BLOCK_X * TILE_X;
constexpr int floatsPerPass = threads * VECTOR; // what the block loads at once; it must divide each slice
constexpr int unrolling = UNROLL; // a pragma does not expand macros

// Floats that one instruction loads.
struct alignas(VECTOR * sizeof(float)) Vector {
    float lane[VECTOR];
};

// Loads a vector of a matrix whose width is a multiple of VECTOR. Outside the matrix it is zero.
__device__ Vector loadVector(const float* matrix, int height, int width, int row, int column)
{
    if (row < height && column < width) {
        return *reinterpret_cast<const Vector*>(matrix + row * width + column);
    }
    return Vector{};
}

// A block computes blockRows x blockColumns of c, from slices of a and b that are DEPTH deep and pass through
// shared memory. A thread keeps TILE_Y x TILE_X sums in registers: adjacent rows, and columns BLOCK_X apart.
extern "C" __global__ void __launch_bounds__(threads)
gemm(float* __restrict__ c, const float* __restrict__ a, const float* __restrict__ b, int m, int n, int k)
{
    // The slice of a is transposed, so that a thread's rows are adjacent. Padding spreads its stores over the banks.
    __shared__ alignas(16) float aSlice[DEPTH][blockRows + PADDING];
    __shared__ alignas(16) float bSlice[DEPTH][blockColumns];

    const int thread = threadIdx.y * BLOCK_X + threadIdx.x;
    const int top = blockIdx.y * blockRows;
    const int left = blockIdx.x * blockColumns;
    float sum[TILE_Y][TILE_X] = {};

    for (int start = 0; start < k; start += DEPTH) {
#pragma unroll 4
        for (int pass = 0; pass < blockRows * DEPTH / floatsPerPass; pass++) {
            const unsigned i = pass * floatsPerPass + thread * VECTOR;
            const int row = i / DEPTH, step = i % DEPTH;
            const Vector loaded = loadVector(a, m, k, top + row, start + step);
#pragma unroll
            for (int lane = 0; lane < VECTOR; lane++) {
                aSlice[step + lane][row] = loaded.lane[lane];
            }
        }
#pragma unroll 4
        for (int pass = 0; pass < DEPTH * blockColumns / floatsPerPass; pass++) {
            const unsigned i = pass * floatsPerPass + thread * VECTOR;
            const int step = i / blockColumns, column = i % blockColumns;
            *reinterpret_cast<Vector*>(&bSlice[step][column]) = loadVector(b, k, n, start + step, left + column);
        }
        __syncthreads();

#pragma unroll unrolling
        for (int step = 0; step < DEPTH; step++) {
#pragma unroll
            for (int y = 0; y < TILE_Y; y++) {
#pragma unroll
                for (int x = 0; x < TILE_X; x++) {
                    sum[y][x] += aSlice[step][threadIdx.y * TILE_Y + y] * bSlice[step][x * BLOCK_X + threadIdx.x];
                }
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int y = 0; y < TILE_Y; y++) {
        const int row = top + threadIdx.y * TILE_Y + y;
#pragma unroll
        for (int x = 0; x < TILE_X; x++) {
            const int column = left + x * BLOCK_X + threadIdx.x;
            if (row < m && column < n) {
                c[row * n + column] = sum[y][x];
            }
        }
    }
}

// The same product, an element per thread, which every setting of gemm must match.
extern "C" __global__ void gemm_naive(float* c, const float* a, const float* b, int m, int n, int k)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < m && column < n) {
        float sum = 0;
#pragma unroll 1
        for (int step = 0; step < k; step++) {
            sum += a[row * k + step] * b[step * n + column];
        }
        c[row * n + column] = sum;
    }
}
