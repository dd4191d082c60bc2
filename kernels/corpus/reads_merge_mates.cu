// Merges the aligned overlaps of paired reads. Where the mates agree their Phred qualities add up;
// where they differ the surer base wins, with the difference as its quality.
constexpr int kLowestQuality = 2;

extern "C" __global__ void reads_merge_mates(unsigned char* base, signed char* quality,
                                             const unsigned char* firstBase, const signed char* firstQuality,
                                             const unsigned char* secondBase,
                                             const signed char* secondQuality, int highestQuality, int n)
{
    const int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i >= n) return;

    const unsigned char a = firstBase[i], b = secondBase[i];
    const int qa = firstQuality[i], qb = secondQuality[i];
    if (a == b) {
        base[i] = a;
        quality[i] = min(qa + qb, highestQuality);
    } else {
        base[i] = qa >= qb ? a : b;
        quality[i] = max(abs(qa - qb), kLowestQuality);
    }
}
