// Runs a batch through one layer of a perceptron, checks some rows on the CPU, and prints the kernels' time.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "layers.h"

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "perceptron: %s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

// Random numbers, with a copy on the GPU.
struct Array {
    std::vector<float> host;
    float *device;

    explicit Array(size_t count) : host(count)
    {
        std::minstd_rand random(count);
        for (float &x : host)
            x = random() % 2001 / 1000.0f - 1;
        check(cudaMalloc((void **)&device, count * sizeof(float)));
        check(cudaMemcpy(device, host.data(), count * sizeof(float), cudaMemcpyHostToDevice));
    }
};

int main()
{
    int batch = 8192, inputs = 512, outputs = 2048, count = batch * outputs, passes = 10;
    Array in(batch * inputs), weights(inputs * outputs), bias(outputs), out(count);
    auto forward = [&] {
        multiply(out.device, in.device, weights.device, batch, inputs, outputs);
        void *arguments[] = {&out.device, &bias.device, &count, &outputs};
        check(cudaLaunchKernel(activation_kernel(), dim3((count + 255) / 256), dim3(256), arguments, 0, nullptr));
    };

    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    forward();
    check(cudaEventRecord(start));
    for (int pass = 0; pass < passes; pass++)
        forward();
    check(cudaEventRecord(stop));
    check(cudaMemcpy(out.host.data(), out.device, count * sizeof(float), cudaMemcpyDeviceToHost));
    float ms;
    check(cudaEventElapsedTime(&ms, start, stop));

    int wrong = 0;
    for (int row = batch - 1; row >= 0; row -= 211)
        for (int column = 0; column < outputs; column++) {
            double sum = bias.host[column];
            for (int k = 0; k < inputs; k++)
                sum += double(in.host[row * inputs + k]) * weights.host[k * outputs + column];
            wrong += !(std::fabs(out.host[row * outputs + column] - std::max(sum, 0.0)) < 1e-3);
        }
    std::printf("%d values are wrong\nkernels: %.1f us a pass\n", wrong, 1000 * ms / passes);
    return wrong != 0;
}
