// Writes the opposite strand of each of a batch of equally long DNA reads.
__device__ char complement(char base)
{
    switch (base) {
    case 'A': return 'T';
    case 'C': return 'G';
    case 'G': return 'C';
    case 'T': return 'A';
    default: return 'N';
    }
}

extern "C" __global__ void reads_reverse_complement(char* opposite, const char* reads, unsigned readLength,
                                                    unsigned totalBases)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < totalBases) {
        unsigned position = i % readLength;
        unsigned start = i - position;
        opposite[i] = complement(reads[start + readLength - 1 - position]);
    }
}
