// Sends each cell of an elevation model to the neighbour of steepest descent. The direction is a power
// of two, clockwise from east, or 0 in a pit.
extern "C" __global__ void d8_flow_direction(const float* elevation, unsigned char* direction,
                                             float* slope, int rows, int columns, float cellSize)
{
    const int rowStep[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    const int columnStep[8] = {1, 1, 0, -1, -1, -1, 0, 1};

    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || column >= columns) return;

    float here = elevation[row * columns + column];
    float steepest = 0.0f;
    int code = 0;
    for (int k = 0; k < 8; k++) {
        int r = row + rowStep[k];
        int c = column + columnStep[k];
        if (r < 0 || r >= rows || c < 0 || c >= columns) continue;

        float run = k % 2 ? 1.41421356f * cellSize : cellSize;
        float descent = (here - elevation[r * columns + c]) / run;
        if (descent > steepest) {
            steepest = descent;
            code = 1 << k;
        }
    }
    direction[row * columns + column] = code;
    slope[row * columns + column] = steepest;
}
