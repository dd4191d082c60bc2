// Counts the points of curves y^2 = x^3 + a x + b over the field of a prime p below 65536, by summing
// Legendre symbols from Euler's criterion. A warp takes one curve.
__device__ unsigned powerMod(unsigned base, unsigned exponent, unsigned p)
{
    unsigned result = 1;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1) result = result * base % p;
        base = base * base % p;
    }
    return result;
}

extern "C" __global__ void elliptic_point_count(int* points, const unsigned* a, const unsigned* b,
                                                unsigned p, int curves)
{
    int curve = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (curve >= curves) return;

    int sum = 0;
    for (unsigned x = lane; x < p; x += 32) {
        unsigned right = ((x * x + a[curve]) % p * x + b[curve]) % p;
        if (right != 0) sum += powerMod(right, (p - 1) / 2, p) == 1 ? 1 : -1;
    }
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    }
    if (lane == 0) points[curve] = (int)p + 1 + sum;
}
