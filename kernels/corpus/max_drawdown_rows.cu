// Compounds each fund's row of daily returns, and reports its deepest fall from a peak and its longest
// spell below one.
extern "C" __global__ void max_drawdown_rows(double* drawdown, int* longestSpell, const double* returns,
                                             int funds, int days)
{
    int fund = blockIdx.x * blockDim.x + threadIdx.x;
    if (fund < funds) {
        double wealth = 1.0, peak = 1.0, deepest = 0.0;
        int peakDay = -1, longest = 0;
        for (int day = 0; day < days; day++) {
            wealth *= 1.0 + returns[(size_t)fund * days + day];
            if (wealth >= peak) {
                peak = wealth;
                peakDay = day;
            } else {
                deepest = fmax(deepest, 1.0 - wealth / peak);
                longest = max(longest, day - peakDay);
            }
        }
        drawdown[fund] = deepest;
        longestSpell[fund] = longest;
    }
}
