// Finds each asteroid's closest approach to a target whose positions are tabulated, in astronomical
// units. Kepler's equation is solved at every epoch by a fixed number of Newton steps.
constexpr float kGaussConstant = 0.0172021f;
constexpr int kNewtonSteps = 3;

extern "C" __global__ void asteroid_close_approach(float* closest, int* closestEpoch, const float* axis,
                                                   const float* eccentricity, const float* inclination,
                                                   const float* anomalyAtStart, const float4* target,
                                                   float daysPerEpoch, int epochs, int n)
{
    int body = blockIdx.x * blockDim.x + threadIdx.x;
    if (body < n) {
        float a = axis[body];
        float e = eccentricity[body];
        float b = a * sqrtf(1.0f - e * e);
        float motion = kGaussConstant * daysPerEpoch / (a * sqrtf(a));
        float sinTilt, cosTilt;
        sincosf(inclination[body], &sinTilt, &cosTilt);

        float best = 1e30f;
        int when = 0;
        for (int t = 0; t < epochs; t++) {
            float mean = anomalyAtStart[body] + motion * t;
            float anomaly = mean;
            for (int k = 0; k < kNewtonSteps; k++) {
                anomaly -= (anomaly - e * sinf(anomaly) - mean) / (1.0f - e * cosf(anomaly));
            }
            float across = b * sinf(anomaly);
            float dx = a * (cosf(anomaly) - e) - target[t].x;
            float dy = across * cosTilt - target[t].y;
            float dz = across * sinTilt - target[t].z;
            float squared = dx * dx + dy * dy + dz * dz;
            if (squared < best) {
                best = squared;
                when = t;
            }
        }
        closest[body] = sqrtf(best);
        closestEpoch[body] = when;
    }
}
