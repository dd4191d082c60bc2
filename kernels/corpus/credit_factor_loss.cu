// The mean and variance of a loan book's loss in each state of the economy, under the one-factor
// Gaussian copula. A loan defaults when its borrower's assets fall below its threshold.
extern "C" __global__ void credit_factor_loss(float* meanLoss, float* lossVariance, const float* economy,
                                              const float* threshold, const float* correlation,
                                              const float* exposure, unsigned loans, unsigned scenarios)
{
    unsigned scenario = blockIdx.x * blockDim.x + threadIdx.x;
    if (scenario >= scenarios) return;

    float factor = economy[scenario];
    float mean = 0.0f, variance = 0.0f;
    for (unsigned loan = 0; loan < loans; loan++) {
        float rho = correlation[loan];
        float distance = (threshold[loan] - sqrtf(rho) * factor) * rsqrtf(1.0f - rho);
        float probability = 0.5f * erfcf(-0.70710678f * distance);
        mean += exposure[loan] * probability;
        variance += exposure[loan] * exposure[loan] * probability * (1.0f - probability);
    }
    meanLoss[scenario] = mean;
    lossVariance[scenario] = variance;
}
