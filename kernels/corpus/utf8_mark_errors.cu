// Marks the bytes that break the structure of UTF-8 text: a byte must be a continuation exactly when
// one of the three before it begins a sequence that reaches it, and some values may never appear.
extern "C" __global__ void utf8_mark_errors(bool* invalid, const unsigned char* text, int length)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= length) return;

    unsigned char byte = text[i];
    unsigned char oneBack = i >= 1 ? text[i - 1] : 0;
    unsigned char twoBack = i >= 2 ? text[i - 2] : 0;
    unsigned char threeBack = i >= 3 ? text[i - 3] : 0;

    bool continues = (byte & 0xc0) == 0x80;
    bool expected = oneBack >= 0xc0 || twoBack >= 0xe0 || threeBack >= 0xf0;
    bool forbidden = byte == 0xc0 || byte == 0xc1 || byte > 0xf4;
    invalid[i] = forbidden || continues != expected;
}
