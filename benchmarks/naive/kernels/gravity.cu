// The pull of all bodies on each, summed where it is kept.
extern "C" __global__ void gravity(float3* pull, const float4* bodies, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int j = 0; j < n; j++) {
        const float x = bodies[j].x - bodies[i].x, y = bodies[j].y - bodies[i].y, z = bodies[j].z - bodies[i].z;
        const float near = rsqrtf(x * x + y * y + z * z + 0.01f), strength = bodies[j].w * near * near * near;
        pull[i].x += x * strength;
        pull[i].y += y * strength;
        pull[i].z += z * strength;
    }
}
