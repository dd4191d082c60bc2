// A filter with a finite response, on a long signal.
extern "C" __global__ void fir(float* out, const float* signal, const float* weights, int taps, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = 0;
    for (int tap = 0; tap < taps; tap++) out[i] += weights[tap] * signal[i + tap];
}
