// Assigns each read of 32 signed bytes to the barcode that it correlates with best, on tensor cores.
// A warp takes 16 reads, and the barcodes 8 at a time; there are at most 1,024, a multiple of 8.
__device__ void mma(int (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1)
{
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

extern "C" __global__ void best_barcode_mma(int* assigned, const unsigned* reads, const unsigned* barcodes,
                                            int numBarcodes, int tiles)
{
    int tile = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (tile >= tiles) return;
    int group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;

    const unsigned* read = reads + (tile * 16 + group) * 8 + member;
    unsigned a[4] = {read[0], read[64], read[4], read[68]};

    // A key holds the score above the barcode's number.
    int best[2] = {-2147483647, -2147483647};
    for (int first = 0; first < numBarcodes; first += 8) {
        const unsigned* barcode = barcodes + (first + group) * 8 + member;
        int score[4] = {0, 0, 0, 0};
        mma(score, a, barcode[0], barcode[4]);
        for (int k = 0; k < 4; k++) {
            best[k / 2] = max(best[k / 2], score[k] * 1024 + first + 2 * member + k % 2);
        }
    }

    for (int half = 0; half < 2; half++) {
        best[half] = max(best[half], __shfl_xor_sync(0xffffffff, best[half], 1));
        best[half] = max(best[half], __shfl_xor_sync(0xffffffff, best[half], 2));
        if (member == 0) assigned[tile * 16 + 8 * half + group] = best[half] & 1023;
    }
}
