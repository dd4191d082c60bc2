// Tessellates quadratic Bezier curves. Each curve loops over its points.
#include "../bezier.cuh"

extern "C" __global__ void bezier(float2* points, int* counts, const float2* starts, const float2* controls,
                                  const float2* ends, int n, float flatness, int max_points)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    Curve curve = {starts[i], controls[i], ends[i]};
    int count = points_needed(curve, flatness, max_points);
    counts[i] = count;
    for (int k = 0; k < count; k++) points[(size_t)i * max_points + k] = point_on(curve, k, count);
}
