// Market shares under a random-coefficients logit model of demand, and their derivatives in the
// product's own price, by simulation. Each simulated consumer's inclusive value is already known.
extern "C" __global__ void mixed_logit_shares(float* share, float* slope, const float* meanUtility,
                                              const float* price, const float* sensitivity,
                                              const float* inclusiveValue, const float* weight,
                                              const int* firstConsumer, int products, int markets)
{
    int product = blockIdx.x * blockDim.x + threadIdx.x;
    int market = blockIdx.y * blockDim.y + threadIdx.y;

    if (product < products && market < markets) {
        int j = market * products + product;
        share[j] = 0.0f;
        slope[j] = 0.0f;
        for (int c = firstConsumer[market]; c < firstConsumer[market + 1]; c++) {
            float probability = expf(meanUtility[j] - sensitivity[c] * price[j] - inclusiveValue[c]);
            share[j] += weight[c] * probability;
            slope[j] -= weight[c] * sensitivity[c] * probability * (1.0f - probability);
        }
    }
}
