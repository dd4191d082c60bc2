// Prints what coarsen run adds to the host's time for a launch once it has settled. Processes differ by more than that,
// so this one alternates between the launch function that it is given and the driver's own.
//
//     nvcc -O2 -arch=sm_90 benchmarks/live/settled.cu -o settled && coarsen run -- ./settled
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cuda.h>
#include <dlfcn.h>
#include <vector>

using Clock = std::chrono::steady_clock;
using Launcher = decltype(&cuLaunchKernel);

// A variant of this wins on a large array, and on a small one its launches are too short to time.
__global__ void increment(unsigned char *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] += 1;
}

// A batch is short enough never to fill the driver's queue.
static double nanoseconds(Launcher launch, cudaStream_t stream, unsigned char *x, int n)
{
    const int launches = 100, threads = 256;
    cudaKernel_t kernel;
    cudaGetKernel(&kernel, increment);
    void *arguments[] = {&x, &n};
    const auto start = Clock::now();
    for (int i = 0; i < launches; i++)
        launch((CUfunction)kernel, n / threads, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
    const std::chrono::duration<double, std::nano> taken = Clock::now() - start;
    cudaDeviceSynchronize();
    return taken.count() / launches;
}

static double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

int main()
{
    const int small = 256, large = 1 << 23;
    unsigned char *x;
    cudaStream_t own;
    cudaMalloc(&x, large);
    cudaStreamCreate(&own);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto plain_dlsym = (decltype(&dlsym))dlvsym(dlopen("libc.so.6", RTLD_LAZY), "dlsym", "GLIBC_2.34");
    const auto given = (Launcher)dlsym(driver, "cuLaunchKernel"), direct = (Launcher)plain_dlsym(driver, "cuLaunchKernel");

    for (const int n : {large, small}) {
        for (const auto settled = Clock::now() + std::chrono::seconds(2); Clock::now() < settled;)
            nanoseconds(given, nullptr, x, n);
        for (const cudaStream_t stream : {cudaStream_t{}, own}) {
            std::vector<double> plain, added;
            for (int pair = 0; pair < 201; pair++) {
                plain.push_back(nanoseconds(direct, stream, x, n));
                added.push_back(nanoseconds(given, stream, x, n) - plain.back());
            }
            std::printf("%d threads, %s stream: %.0f ns, and %.0f more\n", n, stream ? "own" : "default", median(plain), median(added));
        }
    }
    if (cudaError_t error = cudaGetLastError()) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
}
