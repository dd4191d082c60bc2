// Local linear regression with an Epanechnikov kernel and a bandwidth for each point of evaluation.
// The five weighted sums of each point are kept for the standard errors.
extern "C" __global__ void local_linear_regression(float* fit, float* sums, const float* at,
                                                   const float* bandwidth, const float* x, const float* y,
                                                   int observations, int points)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= points) return;

    float* s0 = sums;
    float* s1 = sums + points;
    float* s2 = sums + 2 * points;
    float* t0 = sums + 3 * points;
    float* t1 = sums + 4 * points;
    s0[p] = s1[p] = s2[p] = t0[p] = t1[p] = 0.0f;

    for (int i = 0; i < observations; i++) {
        float u = (x[i] - at[p]) / bandwidth[p];
        if (fabsf(u) < 1.0f) {
            float w = 0.75f * (1.0f - u * u);
            s0[p] += w;
            s1[p] += w * u;
            s2[p] += w * u * u;
            t0[p] += w * y[i];
            t1[p] += w * u * y[i];
        }
    }

    float determinant = s0[p] * s2[p] - s1[p] * s1[p];
    fit[p] = determinant > 1e-6f ? (s2[p] * t0[p] - s1[p] * t1[p]) / determinant : 0.0f;
}
