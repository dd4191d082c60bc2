#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) ((call) == cudaSuccess ? (void)0 : (fprintf(stderr, "%s failed\n", #call), exit(3)))

enum { N = 1 << 24 };

// Returns n numbers on the GPU, each its own index.
static inline int *numbers(int n)
{
    int *host = (int *)malloc(n * sizeof(int)), *device;
    for (int i = 0; i < n; i++)
        host[i] = i;
    CHECK(cudaMalloc((void **)&device, n * sizeof(int)));
    CHECK(cudaMemcpy(device, host, n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaDeviceSynchronize());
    free(host);
    return device;
}

static inline void print_digest(const int *device, int n)
{
    unsigned *host = (unsigned *)malloc(n * sizeof(int)), digest = 0;
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(host, device, n * sizeof(int), cudaMemcpyDeviceToHost));
    for (int i = 0; i < n; i++)
        digest = digest * 31 + host[i];
    printf("%08x\n", digest);
    free(host);
}
