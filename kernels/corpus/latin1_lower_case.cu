// Converts Latin-1 text to lower case. The accented capitals are 0xc0 to 0xde, but for the
// multiplication sign among them.
extern "C" __global__ void latin1_lower_case(unsigned char* lower, const unsigned char* text, size_t length)
{
    size_t step = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < length; i += step) {
        unsigned char c = text[i];
        bool capital = (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7);
        lower[i] = capital ? c + 32 : c;
    }
}
