// The refractive index of each sample from its extinction spectrum, by the Kramers-Kronig relation.
// Maclaurin's rule avoids the pole: it sums over the points whose index has the other parity.
extern "C" __global__ void kramers_kronig(double* refraction, const double* extinction,
                                          const double* frequency, const double* background,
                                          double step, int points, int samples)
{
    const double pi = 3.141592653589793;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int s = blockIdx.y * blockDim.y + threadIdx.y;

    if (i < points && s < samples) {
        refraction[s * points + i] = background[s];
        for (int j = 1 - i % 2; j < points; j += 2) {
            double gap = (frequency[j] - frequency[i]) * (frequency[j] + frequency[i]);
            refraction[s * points + i] += 4.0 * step / pi * frequency[j] * extinction[s * points + j] / gap;
        }
    }
}
