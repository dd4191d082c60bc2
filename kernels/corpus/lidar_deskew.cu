// Removes the distortion of a lidar sweep taken from a moving vehicle: each point is carried into the
// frame at the start of the sweep, at a constant velocity and rate of yaw. Its other fields are kept.
struct alignas(16) Point {
    float x, y, z;
    float time;
    float intensity;
    float ambient;
    unsigned short ring;
    unsigned char returnIndex;
    unsigned char label;
    unsigned int sweep;
};

extern "C" __global__ void lidar_deskew(Point* corrected, const Point* raw, unsigned int numPoints,
                                        float3 velocity, float yawRate)
{
    unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < numPoints) {
        Point point = raw[i];
        float sine, cosine;
        sincosf(yawRate * point.time, &sine, &cosine);

        float x = cosine * point.x - sine * point.y;
        float y = sine * point.x + cosine * point.y;
        point.x = x + velocity.x * point.time;
        point.y = y + velocity.y * point.time;
        point.z += velocity.z * point.time;
        corrected[i] = point;
    }
}
