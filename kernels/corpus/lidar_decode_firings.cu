// Turns the firings of a spinning lidar with 16 lasers into Cartesian points. A block takes one firing
// and a thread one laser. Echoes that are too near give a point at the origin.
#define LASERS 16

struct Firing {
    unsigned short azimuth;  // hundredths of a degree
    unsigned short status;
    unsigned short range[LASERS];  // units of 2 mm
    unsigned char reflectivity[LASERS];
};

extern "C" __global__ void lidar_decode_firings(const Firing* firings, const float* elevation,
                                                float4* points, float minRange)
{
    const Firing& firing = firings[blockIdx.x];
    int laser = threadIdx.x;

    float4 point = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    float range = 0.002f * firing.range[laser];
    if (range >= minRange) {
        float azimuth = firing.azimuth * (3.14159265f / 18000.0f);
        float ground = range * cosf(elevation[laser]);
        point.x = ground * sinf(azimuth);
        point.y = ground * cosf(azimuth);
        point.z = range * sinf(elevation[laser]);
        point.w = firing.reflectivity[laser] / 255.0f;
    }
    points[blockIdx.x * LASERS + laser] = point;
}
