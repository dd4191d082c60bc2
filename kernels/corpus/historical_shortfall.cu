// Value at risk and expected shortfall by historical simulation. Each portfolio is revalued on every
// past day's factor returns, and its worst losses are kept in order.
constexpr int kFactors = 12;
constexpr int kMaxTail = 32;

extern "C" __global__ void historical_shortfall(float* valueAtRisk, float* shortfall, const float* exposures,
                                                const float* factorReturns, int tail, int days, int n)
{
    const int portfolio = blockIdx.x * blockDim.x + threadIdx.x;
    if (portfolio >= n) return;

    float exposure[kFactors];
    for (int f = 0; f < kFactors; f++) exposure[f] = exposures[portfolio * kFactors + f];
    float worst[kMaxTail];
    for (int k = 0; k < tail; k++) worst[k] = -1e30f;

    for (int day = 0; day < days; day++) {
        float loss = 0.0f;
        for (int f = 0; f < kFactors; f++) loss -= exposure[f] * factorReturns[day * kFactors + f];

        if (loss > worst[tail - 1]) {
            int slot = tail - 1;
            while (slot > 0 && worst[slot - 1] < loss) {
                worst[slot] = worst[slot - 1];
                slot--;
            }
            worst[slot] = loss;
        }
    }

    float total = 0.0f;
    for (int k = 0; k < tail; k++) total += worst[k];
    valueAtRisk[portfolio] = worst[tail - 1];
    shortfall[portfolio] = total / tail;
}
