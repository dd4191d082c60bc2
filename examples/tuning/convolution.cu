// Slides a 15 x 15 filter over an image. The input is larger than the output by a border of 14 columns and rows.

constexpr int filterSize = 15;
constexpr int border = filterSize - 1;

__constant__ float filter[filterSize][filterSize];

template <bool ReadOnly>
__device__ float load(const float* pixel)
{
    return ReadOnly ? __ldg(pixel) : *pixel;
}

// A thread computes TileY x TileX pixels. Its columns are BlockX apart, so that a warp's loads coalesce, and its rows
// are adjacent, so that one load serves several of them. The height must be a multiple of TileY.
// If Staged, a block first copies its part of the input to shared memory, with Padding floats after each row.
template <int BlockX, int BlockY, int TileX, int TileY, bool Staged, int Padding, bool ReadOnly>
__global__ void __launch_bounds__(BlockX * BlockY) convolution(float* output, const float* input, int width, int height)
{
    constexpr int blockColumns = BlockX * TileX;
    constexpr int blockRows = BlockY * TileY;
    __shared__ float patch[Staged ? blockRows + border : 1][blockColumns + border + Padding];

    const int pitch = width + border;
    const int left = blockIdx.x * blockColumns;
    const int top = blockIdx.y * blockRows;

    if (Staged) {
        const int rows = min(blockRows, height - top) + border;
        const int columns = min(blockColumns, width - left) + border;
#pragma unroll 1
        for (int row = threadIdx.y; row < rows; row += BlockY) {
#pragma unroll 1
            for (int column = threadIdx.x; column < columns; column += BlockX) {
                patch[row][column] = load<ReadOnly>(input + (top + row) * pitch + left + column);
            }
        }
        __syncthreads();
    }

    const int firstRow = threadIdx.y * TileY;
    if (top + firstRow >= height) {
        return;
    }

    float sum[TileY][TileX] = {};
#pragma unroll 1
    for (int j = 0; j < filterSize; j++) {
#pragma unroll
        for (int x = 0; x < TileX; x++) {
            // Past the right edge, a thread repeats the last column, and stores nothing.
            const int column = min(x * BlockX + int(threadIdx.x), width - 1 - left) + j;
            const float* source = input + (top + firstRow) * pitch + left + column;
            float strip[TileY + border];
#pragma unroll
            for (int i = 0; i < TileY + border; i++) {
                strip[i] = Staged ? patch[firstRow + i][column] : load<ReadOnly>(source + i * pitch);
            }
#pragma unroll
            for (int i = 0; i < filterSize; i++) {
#pragma unroll
                for (int y = 0; y < TileY; y++) {
                    sum[y][x] += filter[i][j] * strip[y + i];
                }
            }
        }
    }

#pragma unroll
    for (int x = 0; x < TileX; x++) {
        const int column = left + x * BlockX + threadIdx.x;
        if (column < width) {
#pragma unroll
            for (int y = 0; y < TileY; y++) {
                output[(top + firstRow + y) * width + column] = sum[y][x];
            }
        }
    }
}
