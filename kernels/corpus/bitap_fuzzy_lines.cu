// Counts, in each line of a text, the places where a pattern of up to 32 bytes ends with at most 0, 1
// and 2 edits, by the bit-parallel shift-and method.
extern "C" __global__ void bitap_fuzzy_lines(unsigned* __restrict__ matches,
                                             const unsigned char* __restrict__ text,
                                             const unsigned char* __restrict__ pattern, int patternLength,
                                             size_t width, unsigned lines)
{
    __shared__ unsigned letterMask[256];
    for (unsigned letter = threadIdx.x; letter < 256; letter += blockDim.x) {
        unsigned mask = 0;
        for (int k = 0; k < patternLength; k++) {
            if (pattern[k] == letter) mask |= 1u << k;
        }
        letterMask[letter] = mask;
    }
    __syncthreads();

    unsigned line = blockIdx.x * blockDim.x + threadIdx.x;
    if (line >= lines) return;

    const int last = patternLength - 1;
    unsigned exact = 0, oneEdit = 1, twoEdits = 3;
    unsigned exactCount = 0, oneCount = 0, twoCount = 0;
    for (size_t at = 0; at < width; at++) {
        unsigned mask = letterMask[text[line * width + at]];
        unsigned nextExact = (exact << 1 | 1) & mask;
        unsigned nextOne = (oneEdit << 1 & mask) | exact | (exact | nextExact) << 1 | 1;
        twoEdits = (twoEdits << 1 & mask) | oneEdit | (oneEdit | nextOne) << 1 | 1;
        oneEdit = nextOne;
        exact = nextExact;

        exactCount += exact >> last & 1;
        oneCount += oneEdit >> last & 1;
        twoCount += twoEdits >> last & 1;
    }
    matches[line] = exactCount;
    matches[lines + line] = oneCount;
    matches[2 * lines + line] = twoCount;
}
