// Runs a daily snow, soil and groundwater bucket model of one catchment with many sets of parameters,
// one to a block, and gives each set's squared error against the gauged flow.
struct Parameters {
    float meltFactor;
    float soilCapacity;
    float shape;
    float recession;
};

extern "C" __global__ void bucket_runoff_fit(const Parameters* sets, const float* precipitation,
                                             const float* temperature, const float* gauged,
                                             float* squaredError, int days)
{
    Parameters p = sets[blockIdx.x];
    float snow = 0.0f;
    float soil = 0.5f * p.soilCapacity;
    float groundwater = 10.0f;
    float error = 0.0f;

    for (int day = 0; day < days; day++) {
        float t = temperature[day];
        if (t < 0.0f) {
            snow += precipitation[day];
        } else {
            float melt = fminf(snow, p.meltFactor * t);
            snow -= melt;
            float water = precipitation[day] + melt;
            float wetness = fminf(soil / p.soilCapacity, 1.0f);
            float recharge = water * powf(wetness, p.shape);
            soil += water - recharge - 0.15f * t * wetness;
            groundwater += recharge;
        }
        float flow = p.recession * groundwater;
        groundwater -= flow;
        error += (flow - gauged[day]) * (flow - gauged[day]);
    }
    squaredError[blockIdx.x] = error;
}
