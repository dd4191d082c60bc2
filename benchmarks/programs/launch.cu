// Prints the host's time for one launch. With launch.jsonl as the record, the first kernel has a variant and the second none.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

extern "C" __global__ void coarsened(float *x, int n)
{
    if (threadIdx.x < n)
        x[threadIdx.x] += 1;
}

extern "C" __global__ void untouched(float *x, int n)
{
    if (threadIdx.x < n)
        x[threadIdx.x] -= 1;
}

// Batches are short enough never to fill the driver's queue.
template <void (*Kernel)(float *, int)> static double nanoseconds(float *x)
{
    const int batches = 301, launches = 200;
    std::vector<double> times;
    for (int batch = 0; batch < batches; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++)
            Kernel<<<1, 256>>>(x, 256);
        times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / launches);
        cudaDeviceSynchronize();
    }
    std::sort(times.begin(), times.end());
    return times[batches / 2];
}

int main()
{
    float *x;
    cudaMalloc(&x, 256 * sizeof(float));
    double first = nanoseconds<coarsened>(x), second = nanoseconds<untouched>(x);
    if (cudaError_t error = cudaGetLastError()) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    std::printf("coarsened %.0f ns, untouched %.0f ns\n", first, second);
}
