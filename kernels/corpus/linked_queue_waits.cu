// Replays a trace through single-server queues with Lindley's recursion. The jobs are linked in order of
// arrival; each holds its work (x) and the time until the next one arrives (y).
extern "C" __global__ void linked_queue_waits(float* meanWait, float* longestWait, const int* front,
                                              const int* next, const float2* times, const float* serverSpeed,
                                              int served, int queues)
{
    int queue = blockIdx.x * blockDim.x + threadIdx.x;
    if (queue >= queues) return;

    float timePerWork = 1.0f / serverSpeed[queue];
    float wait = 0.0f, total = 0.0f, longest = 0.0f;
    int job = front[queue];
    for (int k = 0; k < served; k++) {
        float2 timing = times[job];
        wait = fmaxf(wait + timing.x * timePerWork - timing.y, 0.0f);
        total += wait;
        longest = fmaxf(longest, wait);
        job = next[job];
    }
    meanWait[queue] = total / served;
    longestWait[queue] = longest;
}
