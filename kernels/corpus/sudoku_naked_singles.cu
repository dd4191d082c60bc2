// Fills in every sudoku cell that has only one candidate left, for a fixed number of rounds. A block
// takes one puzzle and a thread one cell; 0 is an empty cell.
#define ALL_DIGITS 0x3fe

extern "C" __global__ void sudoku_naked_singles(unsigned char* puzzles, unsigned short* candidates,
                                                int rounds)
{
    __shared__ int board[9][9];

    int cell = blockIdx.x * 81 + threadIdx.x;
    int row = threadIdx.x / 9;
    int column = threadIdx.x % 9;
    int boxRow = row - row % 3;
    int boxColumn = column - column % 3;

    int digit = puzzles[cell];
    int allowed = 0;
    for (int round = 0; round < rounds; round++) {
        board[row][column] = digit;
        __syncthreads();

        if (digit == 0) {
            int seen = 0;
            for (int k = 0; k < 9; k++) {
                seen |= 1 << board[row][k];
                seen |= 1 << board[k][column];
                seen |= 1 << board[boxRow + k / 3][boxColumn + k % 3];
            }
            allowed = ALL_DIGITS & ~seen;
            if (__popc(allowed) == 1) digit = __ffs(allowed) - 1;
        }
        __syncthreads();
    }
    puzzles[cell] = digit;
    candidates[cell] = digit ? 1 << digit : allowed;
}
