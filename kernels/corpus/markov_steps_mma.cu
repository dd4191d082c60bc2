// Advances distributions over the 8 states of a Markov chain by many steps, on tensor cores in tf32.
// A warp takes 16 of them, and shared memory turns each step's result into the next step's operand.
#define WARPS 4

__device__ void mma(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1)
{
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

__device__ unsigned toTf32(float x)
{
    return (__float_as_uint(x) + 0x1000) & 0xffffe000;
}

extern "C" __global__ void markov_steps_mma(float* after, const float* before, const float* transitions,
                                            int steps, int tiles)
{
    __shared__ float state[WARPS][16][12];

    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int tile = blockIdx.x * WARPS + warp;
    if (tile >= tiles) return;
    int group = lane / 4, member = lane % 4;

    for (int i = lane; i < 128; i += 32) state[warp][i / 8][i % 8] = before[tile * 128 + i];
    __syncwarp();

    for (int step = 0; step < steps; step++) {
        const float* p = transitions + step * 64;
        unsigned a[4];
        for (int k = 0; k < 4; k++) a[k] = toTf32(state[warp][group + k % 2 * 8][member + k / 2 * 4]);
        float c[4] = {0.0f, 0.0f, 0.0f, 0.0f};
        mma(c, a, toTf32(p[member * 8 + group]), toTf32(p[(member + 4) * 8 + group]));
        __syncwarp();
        for (int k = 0; k < 4; k++) state[warp][group + k / 2 * 8][2 * member + k % 2] = c[k];
        __syncwarp();
    }

    for (int i = lane; i < 128; i += 32) after[tile * 128 + i] = state[warp][i / 8][i % 8];
}
