// Lowers circular orbits day by day under atmospheric drag, until the object re-enters or the forecast
// of solar flux runs out. The atmosphere is exponential, with a scale height that follows the flux.
#define REENTRY_KM 180.0f
#define DRAG_COEFFICIENT 2.2f

__device__ float airDensity(float heightKm, float flux)
{
    float temperature = 900.0f + 2.5f * (flux - 70.0f);
    float molecularMass = 27.0f - 0.012f * (heightKm - 200.0f);
    return 6e-10f * expf(-(heightKm - 175.0f) * molecularMass / temperature);
}

extern "C" __global__ void debris_decay_lifetime(unsigned* lifetime, float* finalAltitude,
                                                 const float* altitude, const float* areaToMass,
                                                 const float* solarFlux, unsigned days, unsigned n)
{
    unsigned object = blockIdx.x * blockDim.x + threadIdx.x;
    if (object >= n) return;

    float height = altitude[object];
    float ballistic = DRAG_COEFFICIENT * areaToMass[object];
    unsigned day = 0;
    while (day < days && height > REENTRY_KM) {
        float radiusMetres = (6378.137f + height) * 1000.0f;
        float sinkRate = ballistic * airDensity(height, solarFlux[day]) * sqrtf(3.986e14f * radiusMetres);
        height -= sinkRate * 86.4f;
        day++;
    }
    lifetime[object] = day;
    finalAltitude[object] = fmaxf(height, 0.0f);
}
