#include <cuda_bf16.h>

// Renders a bfloat16 waveform into one channel of 16-bit PCM, with a gain, linear fades at both ends
// and triangular dither.
struct RenderSettings {
    const __nv_bfloat16* waveform;
    short* pcm;
    long long frames;
    long long waveformStride;
    long long channels;
    long long channel;
    float gain;
    float fadeInRate;
    float fadeOutRate;
    float ditherLevel;
    float ceiling;
    unsigned seed;
};

// The difference of two uniform numbers, both taken from one hash of the position.
__device__ float triangularNoise(unsigned position, unsigned seed)
{
    unsigned bits = (position + seed) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits ^= bits >> 13;
    return ((int)(bits >> 16) - (int)(bits & 0xffff)) / 65536.0f;
}

extern "C" __global__ void pcm_fade_dither(RenderSettings s)
{
    long long frame = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (frame < s.frames) {
        float fade = fminf(1.0f, fminf(frame * s.fadeInRate, (s.frames - 1 - frame) * s.fadeOutRate));
        float sample = __bfloat162float(s.waveform[frame * s.waveformStride]);
        float level = fmaf(sample, s.gain * fade, s.ditherLevel * triangularNoise(frame, s.seed));
        level = fminf(fmaxf(level, -s.ceiling), s.ceiling);
        s.pcm[frame * s.channels + s.channel] = (short)__float2int_rn(level);
    }
}
