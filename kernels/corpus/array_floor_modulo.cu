// The remainder of floored division, which has the sign of the divisor, for integer arrays of up to
// four dimensions. The result is contiguous; a divisor of zero gives zero.
constexpr int kMaxRank = 4;

struct Extents {
    size_t size;
    size_t shape[kMaxRank];
    int rank;
};

struct Operand {
    const int* data;
    long long strides[kMaxRank];
};

extern "C" __global__ void __launch_bounds__(256)
array_floor_modulo(int* out, Operand dividend, Operand divisor, Extents extents)
{
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < extents.size; i += threads) {
        long long dividendAt = 0, divisorAt = 0;
        size_t rest = i;
#pragma unroll
        for (int axis = kMaxRank - 1; axis > 0; axis--) {
            if (axis < extents.rank) {
                const long long coordinate = rest % extents.shape[axis];
                rest /= extents.shape[axis];
                dividendAt += coordinate * dividend.strides[axis];
                divisorAt += coordinate * divisor.strides[axis];
            }
        }
        const int a = dividend.data[dividendAt + rest * dividend.strides[0]];
        const int b = divisor.data[divisorAt + rest * divisor.strides[0]];

        int remainder = b == 0 ? 0 : a % b;
        if (remainder != 0 && (remainder < 0) != (b < 0)) remainder += b;
        out[i] = remainder;
    }
}
