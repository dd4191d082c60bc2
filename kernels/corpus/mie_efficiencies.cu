// Mie scattering by transparent spheres: the efficiencies of scattering and of radar backscatter. The
// logarithmic derivative is found by downward recurrence, the Riccati-Bessel functions by upward.
__device__ double2 mieCoefficient(double factor, double psi, double psiBefore, double chi, double chiBefore)
{
    double p = factor * psi - psiBefore;
    double q = factor * chi - chiBefore;
    double scale = p / (p * p + q * q);
    return make_double2(p * scale, q * scale);
}

extern "C" __global__ void mie_efficiencies(double* scattering, double* backscatter, double* derivative,
                                            const double* size, const double* index, const int* terms,
                                            int start, int spheres)
{
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= spheres) return;

    derivative[start * spheres + s] = 0.0;
    for (int n = start; n > 0; n--) {
        double ratio = n / (index[s] * size[s]);
        derivative[(n - 1) * spheres + s] = ratio - 1.0 / (derivative[n * spheres + s] + ratio);
    }

    double psiBefore = cos(size[s]), psi = sin(size[s]);
    double chiBefore = -psi, chi = psiBefore;
    double backReal = 0.0, backImaginary = 0.0;
    scattering[s] = 0.0;
    for (int n = 1; n <= terms[s]; n++) {
        double psiNext = (2 * n - 1) / size[s] * psi - psiBefore;
        double chiNext = (2 * n - 1) / size[s] * chi - chiBefore;
        psiBefore = psi;
        chiBefore = chi;
        psi = psiNext;
        chi = chiNext;

        double d = derivative[n * spheres + s];
        double2 a = mieCoefficient(d / index[s] + n / size[s], psi, psiBefore, chi, chiBefore);
        double2 b = mieCoefficient(d * index[s] + n / size[s], psi, psiBefore, chi, chiBefore);
        scattering[s] += (4 * n + 2) * (a.x + b.x) / (size[s] * size[s]);

        double weight = n % 2 ? -(2 * n + 1) : 2 * n + 1;
        backReal += weight * (a.x - b.x);
        backImaginary += weight * (a.y - b.y);
    }
    backscatter[s] = (backReal * backReal + backImaginary * backImaginary) / (size[s] * size[s]);
}
