// Encodes each group of three bytes as four Base64 characters. The host pads the last group.
__device__ unsigned char digit(unsigned value)
{
    if (value < 26) return 'A' + value;
    if (value < 52) return 'a' + (value - 26);
    if (value < 62) return '0' + (value - 52);
    return value == 62 ? '+' : '/';
}

extern "C" __global__ void base64_encode(uchar4* text, const uchar3* data, int groups)
{
    int group = blockIdx.x * blockDim.x + threadIdx.x;
    if (group < groups) {
        uchar3 bytes = data[group];
        unsigned bits = bytes.x << 16 | bytes.y << 8 | bytes.z;
        text[group] = make_uchar4(digit(bits >> 18), digit(bits >> 12 & 63), digit(bits >> 6 & 63),
                                  digit(bits & 63));
    }
}
