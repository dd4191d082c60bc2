// Shifts a matrix cyclically along both axes: what leaves at one edge comes back at the other.
// The shifts are not negative and are less than the shape.
struct Matrix {
    float* data;
    long long shape[2];
    long long strides[2];
};

extern "C" __global__ void array_roll(Matrix out, Matrix in, long long rowShift, long long columnShift)
{
    long long flat = blockIdx.x * (long long)blockDim.x + threadIdx.x;
    if (flat >= out.shape[0] * out.shape[1]) return;

    long long row = flat / out.shape[1];
    long long column = flat - row * out.shape[1];
    long long fromRow = row - rowShift;
    long long fromColumn = column - columnShift;
    if (fromRow < 0) fromRow += in.shape[0];
    if (fromColumn < 0) fromColumn += in.shape[1];

    out.data[row * out.strides[0] + column * out.strides[1]] =
        in.data[fromRow * in.strides[0] + fromColumn * in.strides[1]];
}
