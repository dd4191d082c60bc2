// The thermal radiance that a limb sounder sees in each channel along each line of sight. A ray enters
// the spherical shells from space, descends to its tangent shell, and leaves on the far side.
extern "C" __global__ void __launch_bounds__(256)
limb_radiance(float* radiance, float* transmission, const float* absorption, const float* planck,
              const float* altitude, const int* tangentShell, int shells, int channels, int rays)
{
    const float earthDiameter = 12742.0f;
    const int channel = blockIdx.x * blockDim.x + threadIdx.x;
    const int ray = blockIdx.y * blockDim.y + threadIdx.y;
    if (channel >= channels || ray >= rays) return;

    const int out = ray * channels + channel;
    radiance[out] = 0.0f;
    transmission[out] = 1.0f;

    for (int step = 0; step < 2 * (shells - tangentShell[ray]); step++) {
        int shell = shells - 1 - step;
        if (shell < tangentShell[ray]) shell = 2 * tangentShell[ray] - 1 - shell;

        float tangent = altitude[tangentShell[ray]];
        float top = altitude[shell + 1], bottom = altitude[shell];
        float path = sqrtf((top - tangent) * (earthDiameter + top + tangent))
                     - sqrtf((bottom - tangent) * (earthDiameter + bottom + tangent));
        float passed = expf(-absorption[shell * channels + channel] * path);
        radiance[out] += transmission[out] * planck[shell * channels + channel] * (1.0f - passed);
        transmission[out] *= passed;
    }
}
