// Widens an axis-aligned box to hold the points of a lidar scan that lie within range of the sensor.
// Floats that are not negative order as signed integers do, and negative ones in reverse as unsigned.
__device__ void atomicMinFloat(float* address, float value)
{
    if (__float_as_int(value) >= 0) atomicMin((int*)address, __float_as_int(value));
    else atomicMax((unsigned*)address, __float_as_uint(value));
}

__device__ void atomicMaxFloat(float* address, float value)
{
    if (__float_as_int(value) >= 0) atomicMax((int*)address, __float_as_int(value));
    else atomicMin((unsigned*)address, __float_as_uint(value));
}

extern "C" __global__ void point_cloud_bounds(float* lower, float* upper, const float3* __restrict__ points,
                                              float range, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;

    float3 p = points[i];
    if (p.x * p.x + p.y * p.y + p.z * p.z > range * range) return;

    atomicMinFloat(&lower[0], p.x);
    atomicMinFloat(&lower[1], p.y);
    atomicMinFloat(&lower[2], p.z);
    atomicMaxFloat(&upper[0], p.x);
    atomicMaxFloat(&upper[1], p.y);
    atomicMaxFloat(&upper[2], p.z);
}
