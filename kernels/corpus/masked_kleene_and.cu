// The three-valued AND of two boolean columns with missing entries: false if either is known to be
// false, true if both are known to be true, and otherwise unknown.
struct Column {
    bool* value;
    bool* known;
    long long offset;
    long long stride;
};

extern "C" __global__ void masked_kleene_and(Column result, Column left, Column right, long long rows)
{
    const long long first = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    const long long threads = (long long)gridDim.x * blockDim.x;
    for (long long row = first; row < rows; row += threads) {
        const long long l = left.offset + row * left.stride;
        const long long r = right.offset + row * right.stride;
        const bool leftValue = left.value[l], leftKnown = left.known[l];
        const bool rightValue = right.value[r], rightKnown = right.known[r];

        const bool isTrue = leftKnown && leftValue && rightKnown && rightValue;
        const bool isFalse = (leftKnown && !leftValue) || (rightKnown && !rightValue);
        const long long to = result.offset + row * result.stride;
        result.value[to] = isTrue;
        result.known[to] = isTrue || isFalse;
    }
}
