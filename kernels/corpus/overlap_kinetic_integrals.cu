// The overlap and kinetic energy matrices of a basis of contracted s-type Gaussians. The primitives of
// function i are first[i] to first[i + 1] - 1, and their coefficients include the normalisation.
extern "C" __global__ void overlap_kinetic_integrals(double* overlap, double* kinetic, const double* centre,
                                                     const double* exponent, const double* coefficient,
                                                     const int* first, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= n || j >= n) return;

    double r2 = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        double d = centre[3 * i + axis] - centre[3 * j + axis];
        r2 += d * d;
    }

    overlap[i + n * j] = 0.0;
    kinetic[i + n * j] = 0.0;
    for (int a = first[i]; a < first[i + 1]; a++) {
        for (int b = first[j]; b < first[j + 1]; b++) {
            double inverse = 1.0 / (exponent[a] + exponent[b]);
            double reduced = exponent[a] * exponent[b] * inverse;
            double volume = 3.141592653589793 * inverse;
            double s = coefficient[a] * coefficient[b] * volume * sqrt(volume) * exp(-reduced * r2);
            overlap[i + n * j] += s;
            kinetic[i + n * j] += reduced * (3.0 - 2.0 * reduced * r2) * s;
        }
    }
}
