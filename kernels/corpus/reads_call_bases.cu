#include <cuda_bf16.h>

// Calls a base from four planes of log-odds, one for each nucleotide, and packs it into a byte with the
// Phred quality of its softmax probability: two bits of base under six of quality.
extern "C" __global__ void __launch_bounds__(128)
reads_call_bases(unsigned char* calls, const __nv_bfloat16* logOdds, size_t positions)
{
    size_t position = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (position >= positions) return;

    float score[4];
    float highest = -1e30f;
    int best = 0;
    for (int base = 0; base < 4; base++) {
        score[base] = __bfloat162float(logOdds[base * positions + position]);
        if (score[base] > highest) {
            highest = score[base];
            best = base;
        }
    }

    float others = 0.0f;
    for (int base = 0; base < 4; base++) {
        others += base == best ? 0.0f : __expf(score[base] - highest);
    }
    float error = fmaxf(others / (1.0f + others), 1e-6f);
    int quality = __float2int_rn(-10.0f * __log10f(error));
    calls[position] = quality << 2 | best;
}
