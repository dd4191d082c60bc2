// Divides two masked vectors. A quotient is masked, and holds the fill value, where either operand
// is masked or the denominator is too close to zero.
struct MaskedVector {
    float* values;
    bool* mask;
    long long length;
    long long stride;
    float fill;
};

extern "C" __global__ void masked_divide(MaskedVector quotient, MaskedVector numerator,
                                         MaskedVector denominator, float smallest)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < quotient.length) {
        size_t above = i * numerator.stride;
        size_t below = i * denominator.stride;
        float divisor = denominator.values[below];
        bool masked = numerator.mask[above] || denominator.mask[below] || fabsf(divisor) < smallest;

        quotient.values[i * quotient.stride] = masked ? quotient.fill : numerator.values[above] / divisor;
        quotient.mask[i * quotient.stride] = masked;
    }
}
