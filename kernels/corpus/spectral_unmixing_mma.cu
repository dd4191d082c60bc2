// The abundances of 8 materials in each pixel of a hyperspectral image, on tensor cores: projects the
// half-precision spectrum, clips at zero and normalises. A warp takes 16 pixels, and bands come in 16s.
__device__ void mma(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1)
{
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

extern "C" __global__ void spectral_unmixing_mma(float2* abundance, const unsigned* __restrict__ spectra,
                                                 const unsigned* __restrict__ projector, unsigned bandPairs,
                                                 size_t tiles)
{
    size_t tile = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / 32;
    unsigned group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;

    if (tile < tiles) {
        const unsigned* upper = spectra + (tile * 16 + group) * bandPairs;
        const unsigned* lower = upper + 8 * bandPairs;
        const unsigned* material = projector + group * bandPairs;

        float c[4] = {0.0f, 0.0f, 0.0f, 0.0f};
        for (unsigned first = 0; first < bandPairs; first += 8) {
            unsigned k = first + member;
            unsigned a[4] = {upper[k], lower[k], upper[k + 4], lower[k + 4]};
            mma(c, a, material[k], material[k + 4]);
        }

        for (int half = 0; half < 2; half++) {
            float x = fmaxf(c[2 * half], 0.0f), y = fmaxf(c[2 * half + 1], 0.0f);
            float total = x + y;
            total += __shfl_xor_sync(0xffffffff, total, 1);
            total += __shfl_xor_sync(0xffffffff, total, 2);
            total = fmaxf(total, 1e-6f);
            abundance[(tile * 16 + 8 * half + group) * 4 + member] = make_float2(x / total, y / total);
        }
    }
}
