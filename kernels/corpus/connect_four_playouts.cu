// Scores Connect Four openings by 100 random games each. A board has 7 bits to a column, of which the
// top one stays clear. The tally counts wins of the first player, wins of the second, and draws.
typedef unsigned long long Board;

__device__ bool hasLine(Board stones, int step)
{
    Board pairs = stones & (stones >> step);
    return (pairs & (pairs >> (2 * step))) != 0;
}

extern "C" __global__ void connect_four_playouts(const unsigned char* openings, int openingLength,
                                                 unsigned int seed, int* tally)
{
    unsigned int position = blockIdx.x;
    unsigned int state = (position * blockDim.x + threadIdx.x) * 2654435761u + seed;

    Board mover = 0, occupied = 0;
    int result = 2;
    for (int ply = 0; ply < 42; ply++) {
        int column;
        if (ply < openingLength) {
            column = openings[position * openingLength + ply];
        } else {
            state = state * 1664525u + 1013904223u;
            column = __umulhi(state, 7);
        }
        while ((occupied >> (7 * column + 5)) & 1) {
            column = column == 6 ? 0 : column + 1;
        }

        Board stone = (occupied + (1ull << (7 * column))) & ~occupied;
        mover |= stone;
        occupied |= stone;
        if (hasLine(mover, 1) || hasLine(mover, 6) || hasLine(mover, 7) || hasLine(mover, 8)) {
            result = ply & 1;
            break;
        }
        mover ^= occupied;
    }
    atomicAdd(&tally[3 * position + result], 1);
}
