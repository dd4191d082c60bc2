// Exact mean value analysis of closed queueing networks, adding one customer at a time. A warp takes a
// network and a lane one of its stations.
extern "C" __global__ void __launch_bounds__(256)
mean_value_analysis(float* queueLength, float* throughput, const float* demand, float thinkTime,
                    int customers, int stations, int networks)
{
    const int station = threadIdx.x;
    const int network = blockIdx.x * blockDim.y + threadIdx.y;
    if (network >= networks) return;

    const float service = station < stations ? demand[network * stations + station] : 0.0f;
    float waiting = 0.0f, rate = 0.0f;
    for (int population = 1; population <= customers; population++) {
        const float residence = service * (1.0f + waiting);
        float response = residence;
        for (int mask = 16; mask > 0; mask >>= 1) {
            response += __shfl_xor_sync(0xffffffff, response, mask);
        }
        rate = population / (thinkTime + response);
        waiting = rate * residence;
    }

    if (station < stations) queueLength[network * stations + station] = waiting;
    if (station == 0) throughput[network] = rate;
}
