// All complex roots of monic real polynomials by the Durand-Kerner iteration, one polynomial to a
// thread. Coefficients run from the highest power down, without the leading 1.
#define MAX_DEGREE 24

__device__ double2 multiply(double2 a, double2 b)
{
    return make_double2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

extern "C" __global__ void durand_kerner_roots(double2* roots, const double* coefficients, int degree,
                                               int sweeps, int n)
{
    int polynomial = blockIdx.x * blockDim.x + threadIdx.x;
    if (polynomial >= n) return;
    const double* coefficient = coefficients + polynomial * degree;

    // The guesses spiral outwards by the golden angle.
    double2 z[MAX_DEGREE];
    z[0] = make_double2(0.6, 0.8);
    for (int i = 1; i < degree; i++) z[i] = multiply(z[i - 1], make_double2(-0.7447, 0.6822));

    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int i = 0; i < degree; i++) {
            double2 root = z[i];
            double2 value = make_double2(1.0, 0.0);
            double2 product = make_double2(1.0, 0.0);
            for (int j = 0; j < degree; j++) {
                value = multiply(value, root);
                value.x += coefficient[j];
                if (j != i) product = multiply(product, make_double2(root.x - z[j].x, root.y - z[j].y));
            }
            double scale = 1.0 / fmax(product.x * product.x + product.y * product.y, 1e-100);
            z[i].x -= (value.x * product.x + value.y * product.y) * scale;
            z[i].y -= (value.y * product.x - value.x * product.y) * scale;
        }
    }
    for (int i = 0; i < degree; i++) roots[polynomial * degree + i] = z[i];
}
