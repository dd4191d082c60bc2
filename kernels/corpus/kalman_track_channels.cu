// Runs a constant-velocity Kalman filter along each channel of a recording. Sample t of channel c is
// at t * channels + c.
extern "C" __global__ void kalman_track_channels(float* filtered, const float* measured,
                                                 const float* sensorVariance, float processVariance,
                                                 float dt, size_t samples, size_t channels)
{
    size_t channel = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (channel >= channels) return;

    float noise = sensorVariance[channel];
    float position = 0.0f, velocity = 0.0f;
    float p00 = 10.0f, p01 = 0.0f, p11 = 10.0f;

    for (size_t t = 0; t < samples; t++) {
        // Predict.
        position += dt * velocity;
        p00 += dt * (2.0f * p01 + dt * p11);
        p01 += dt * p11;
        p11 += dt * processVariance;

        // Correct.
        float innovation = measured[t * channels + channel] - position;
        float positionGain = p00 / (p00 + noise);
        float velocityGain = p01 / (p00 + noise);
        position += positionGain * innovation;
        velocity += velocityGain * innovation;
        p11 -= velocityGain * p01;
        p01 -= positionGain * p01;
        p00 -= positionGain * p00;

        filtered[t * channels + channel] = position;
    }
}
