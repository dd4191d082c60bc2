// The opposite-spin and same-spin MP2 energies of each pair of occupied orbitals. The integrals (ia|jb)
// are stored in Fortran order as eri(i, j, a, b); the virtual orbitals' energies follow the occupied.
#define ERI(i, j, a, b) eri[(i) + nocc * ((j) + nocc * ((a) + (size_t)nvir * (b)))]

extern "C" __global__ void mp2_pair_energies(double* oppositeSpin, double* sameSpin, const double* eri,
                                             const double* energy, int nocc, int nvir)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int j = blockIdx.y * blockDim.y + threadIdx.y;

    if (i < nocc && j < nocc) {
        int pair = i + nocc * j;
        oppositeSpin[pair] = 0.0;
        sameSpin[pair] = 0.0;
        for (int b = 0; b < nvir; b++) {
            for (int a = 0; a < nvir; a++) {
                double gap = energy[i] + energy[j] - energy[nocc + a] - energy[nocc + b];
                double amplitude = ERI(i, j, a, b) / gap;
                oppositeSpin[pair] += amplitude * ERI(i, j, a, b);
                sameSpin[pair] += amplitude * (ERI(i, j, a, b) - ERI(i, j, b, a));
            }
        }
    }
}
