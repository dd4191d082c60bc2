// Finds each investment's internal rate of return by bisection on its present value. Row t of cashFlows
// holds what every investment pays at the end of period t + 1.
#define HALVINGS 24

extern "C" __global__ void internal_rate_bisection(float* rate, const float* cashFlows, const float* price,
                                                   int periods, int n)
{
    int investment = blockIdx.x * blockDim.x + threadIdx.x;
    if (investment >= n) return;

    float low = 0.0f, high = 2.0f;
    for (int halving = 0; halving < HALVINGS; halving++) {
        float middle = 0.5f * (low + high);
        float discount = 1.0f / (1.0f + middle);
        float presentValue = 0.0f;
        for (int t = periods - 1; t >= 0; t--) {
            presentValue = (presentValue + cashFlows[t * n + investment]) * discount;
        }
        if (presentValue > price[investment]) {
            low = middle;
        } else {
            high = middle;
        }
    }
    rate[investment] = 0.5f * (low + high);
}
