// The fewest agents for which the chance that a caller must wait (Erlang C) is below a target, for each
// offered load in erlangs. It adds one agent at a time with the recurrence for Erlang B.
extern "C" __global__ void erlang_staffing(int* agents, double* delayProbability, const double* offeredLoad,
                                           double target, int n)
{
    int period = blockIdx.x * blockDim.x + threadIdx.x;
    if (period < n) {
        double load = offeredLoad[period];
        double blocking = 1.0, delay = 1.0;
        int servers = 0;
        do {
            servers++;
            blocking = load * blocking / (servers + load * blocking);
            if (servers > load) delay = servers * blocking / (servers - load * (1.0 - blocking));
        } while (delay > target);

        agents[period] = servers;
        delayProbability[period] = delay;
    }
}
