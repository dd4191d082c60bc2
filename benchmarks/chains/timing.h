// Repeats a piece of work, and prints its time and a digest of its results as examples/python/timing.py does.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

inline void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// An array on the GPU, with the values that it starts from.
template <class T> struct Array {
    size_t count;
    T *data, *initial;

    template <class Value> Array(size_t count, Value value) : count(count)
    {
        std::vector<T> host(count);
        for (size_t i = 0; i < count; i++)
            host[i] = value(i);
        check(cudaMalloc(&data, count * sizeof(T)));
        check(cudaMalloc(&initial, count * sizeof(T)));
        check(cudaMemcpy(initial, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
        reset();
    }

    void reset() { check(cudaMemcpy(data, initial, count * sizeof(T), cudaMemcpyDeviceToDevice)); }

    unsigned digest() const
    {
        std::vector<unsigned char> host(count * sizeof(T));
        check(cudaMemcpy(host.data(), data, host.size(), cudaMemcpyDeviceToHost));
        unsigned sum = 2166136261;
        for (unsigned char byte : host)
            sum = (sum ^ byte) * 16777619;
        return sum;
    }
};

// Scatters the bits of an index.
inline unsigned scattered(size_t i) { return unsigned(i * 0x9e3779b97f4a7c15 >> 40); }

// The time is the median of the last quarter of the repeats, by the host's clock.
template <class T, class Work> void repeat(const char *name, double seconds, Array<T> &result, Work work)
{
    using clock = std::chrono::steady_clock;
    std::vector<double> times;
    for (double total = 0; total < seconds || times.size() < 4; total += times.back()) {
        result.reset();
        check(cudaDeviceSynchronize());
        const auto start = clock::now();
        work();
        check(cudaDeviceSynchronize());
        times.push_back(std::chrono::duration<double>(clock::now() - start).count());
    }
    check(cudaGetLastError());
    std::sort(times.end() - times.size() / 4, times.end());
    printf("%s: %.1f us, digest %08x\n", name, 1e6 * times[times.size() - 1 - times.size() / 8], result.digest());
}
