// A polynomial at many points.
extern "C" __global__ void horner(float* out, const float* points, const float* coefficients, int degree, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = coefficients[degree];
    for (int power = degree - 1; power >= 0; power--) out[i] = out[i] * points[i] + coefficients[power];
}
