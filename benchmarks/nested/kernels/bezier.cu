// Tessellates quadratic Bezier curves. Each curve launches a child with a thread for each of its
// points, whose number follows from its curvature.
#include "bezier.cuh"

constexpr int MAX_CHILD_BLOCK = 256;

__global__ void place_points(float2* points, Curve curve, int count)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < count) points[k] = point_on(curve, k, count);
}

extern "C" __global__ void bezier(float2* points, int* counts, const float2* starts, const float2* controls,
                                  const float2* ends, int n, float flatness, int max_points)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    Curve curve = {starts[i], controls[i], ends[i]};
    int count = points_needed(curve, flatness, max_points);
    counts[i] = count;
    if (count > 0) {
        int threads = min(count, MAX_CHILD_BLOCK);
        place_points<<<(count + threads - 1) / threads, threads>>>(points + (size_t)i * max_points, curve, count);
    }
}
