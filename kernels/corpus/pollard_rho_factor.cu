// Looks for a factor of each 32-bit number by Pollard's rho method with Floyd's cycle finding.
// The result is 0 where none turns up within the limit, as for a prime.
__device__ unsigned greatestCommonDivisor(unsigned a, unsigned b)
{
    while (b != 0) {
        unsigned remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

__device__ unsigned advance(unsigned x, unsigned modulus)
{
    return (unsigned)(((unsigned long long)x * x + 1) % modulus);
}

extern "C" __global__ void pollard_rho_factor(unsigned* factors, const unsigned* numbers, int limit, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    unsigned number = numbers[i];
    unsigned tortoise = 2, hare = 2, divisor = 1;
    for (int step = 0; step < limit && divisor == 1; step++) {
        tortoise = advance(tortoise, number);
        hare = advance(advance(hare, number), number);
        divisor = greatestCommonDivisor(number, tortoise > hare ? tortoise - hare : hare - tortoise);
    }
    factors[i] = (divisor == 1 || divisor == number) ? 0 : divisor;
}
