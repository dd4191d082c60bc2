// Compands 16-bit samples to the 8-bit mu-law of telephony: a sign, a three-bit segment and four bits
// within the segment, all inverted.
#define BIAS 132
#define LOUDEST 32635

extern "C" __global__ void mu_law_encode(unsigned char* codes, const short* samples, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        int sample = samples[i];
        int sign = sample < 0 ? 0x80 : 0;
        int magnitude = min(abs(sample), LOUDEST) + BIAS;
        int segment = 24 - __clz(magnitude);
        int step = (magnitude >> (segment + 3)) & 0x0f;
        codes[i] = ~(sign | segment << 4 | step);
    }
}
