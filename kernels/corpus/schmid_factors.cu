// The Schmid factor of each of the 12 slip systems of a face-centred cubic grain, under tension along
// the sample's z axis, and the system that slips first. Orientations are Bunge Euler angles.
#define SYSTEMS 12

__constant__ float planeNormal[4][3] = {{1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}};
__constant__ float slipDirection[SYSTEMS][3] = {
    {0, 1, -1}, {1, 0, -1}, {1, -1, 0}, {0, 1, -1}, {1, 0, 1}, {1, 1, 0},
    {0, 1, 1},  {1, 0, -1}, {1, 1, 0},  {0, 1, 1},  {1, 0, 1}, {1, -1, 0}};

extern "C" __global__ void schmid_factors(const float3* euler, float* factors, int* primary)
{
    __shared__ float factor[SYSTEMS];

    unsigned grain = blockIdx.x;
    unsigned s = threadIdx.x;

    float3 angles = euler[grain];
    float loadX = sinf(angles.z) * sinf(angles.y);
    float loadY = cosf(angles.z) * sinf(angles.y);
    float loadZ = cosf(angles.y);

    const float* n = planeNormal[s / 3];
    const float* d = slipDirection[s];
    float cosPhi = n[0] * loadX + n[1] * loadY + n[2] * loadZ;
    float cosLambda = d[0] * loadX + d[1] * loadY + d[2] * loadZ;
    float m = fabsf(cosPhi * cosLambda) / sqrtf(6.0f);
    factors[grain * SYSTEMS + s] = m;
    factor[s] = m;
    __syncthreads();

    bool largest = true;
    for (unsigned other = 0; other < SYSTEMS; other++) {
        if (factor[other] > m || (factor[other] == m && other < s)) largest = false;
    }
    if (largest) primary[grain] = s;
}
