// The discrete Fourier transform of a real signal, by its definition.
extern "C" __global__ void fourier(float* real, float* imaginary, const float* signal, int n) {
    const int frequency = blockIdx.x * blockDim.x + threadIdx.x;
    if (frequency >= n) return;
    const float turn = -6.2831853f / n;
    for (int time = 0; time < n; time++) {
        const float angle = turn * (frequency * time & (n - 1));
        real[frequency] += signal[time] * __cosf(angle);
        imaginary[frequency] += signal[time] * __sinf(angle);
    }
}
