// A lower bound on the moves that solve a 24-puzzle: the tiles' Manhattan distances, plus two for
// each row or column that holds two of its own tiles in the wrong order. Tile t belongs in cell t.
#define SIDE 5
#define BLANK 0

extern "C" __global__ void sliding_puzzle_bound(const char* states, const int* depth, int* cost)
{
    __shared__ int tiles[SIDE][SIDE];
    __shared__ int distance;
    __shared__ unsigned conflicts;

    const int x = threadIdx.x, y = threadIdx.y;
    const size_t node = blockIdx.x;
    const int tile = states[node * SIDE * SIDE + y * SIDE + x];
    tiles[y][x] = tile;
    if (x == 0 && y == 0) {
        distance = 0;
        conflicts = 0;
    }
    __syncthreads();

    if (tile != BLANK) {
        const int homeX = tile % SIDE, homeY = tile / SIDE;
        atomicAdd(&distance, abs(homeX - x) + abs(homeY - y));
        if (homeY == y) {
            for (int k = x + 1; k < SIDE; k++) {
                int other = tiles[y][k];
                if (other != BLANK && other / SIDE == y && other < tile) atomicOr(&conflicts, 1u << y);
            }
        }
        if (homeX == x) {
            for (int k = y + 1; k < SIDE; k++) {
                int other = tiles[k][x];
                if (other != BLANK && other % SIDE == x && other < tile) atomicOr(&conflicts, 32u << x);
            }
        }
    }
    __syncthreads();

    if (x == 0 && y == 0) cost[node] = depth[node] + distance + 2 * __popc(conflicts);
}
