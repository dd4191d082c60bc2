// For each position of a text, finds its longest match in a reference by walking the reference's hash
// chains, as a compression distance needs. Both strings are padded by MAX_MATCH bytes.
#define MAX_MATCH 32
#define HASH_BITS 12

extern "C" __global__ void chained_longest_match(int* matchLength, int* matchStart,
                                                 const unsigned char* text, const unsigned char* reference,
                                                 const int* head, const int* previous, int maxChain, int n)
{
    int position = blockIdx.x * blockDim.x + threadIdx.x;
    if (position < n) {
        const unsigned char* here = text + position;
        unsigned key = here[0] | here[1] << 8 | here[2] << 16 | (unsigned)here[3] << 24;
        int candidate = head[key * 2654435761u >> (32 - HASH_BITS)];

        int longest = 0, start = -1;
        for (int tries = 0; tries < maxChain && candidate >= 0; tries++) {
            int length = 0;
            while (length < MAX_MATCH && reference[candidate + length] == here[length]) length++;
            if (length > longest) {
                longest = length;
                start = candidate;
            }
            candidate = previous[candidate];
        }
        matchLength[position] = longest;
        matchStart[position] = start;
    }
}
