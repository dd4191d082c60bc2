// Searches a range of starting values for the longest Collatz chain. Each block reports its record,
// with the number of steps in the high word and the offset into the range in the low word.
#define THREADS 256

extern "C" __global__ void collatz_longest_chain(unsigned long long* records, unsigned long long first,
                                                 unsigned count)
{
    __shared__ unsigned long long best[THREADS];

    unsigned long long record = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        unsigned long long value = first + i;
        unsigned steps = 0;
        while (value > 1) {
            value = (value & 1) ? 3 * value + 1 : value / 2;
            steps++;
        }
        record = max(record, ((unsigned long long)steps << 32) | i);
    }

    best[threadIdx.x] = record;
    __syncthreads();
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) best[threadIdx.x] = max(best[threadIdx.x], best[threadIdx.x + half]);
        __syncthreads();
    }
    if (threadIdx.x == 0) records[blockIdx.x] = best[0];
}
