// The conditional variances and the Gaussian log-likelihood of a GARCH(1, 1) model, for one asset to a
// thread. Day t of asset a is at t * assets + a.
extern "C" __global__ void garch_likelihood(double* logLikelihood, double* variance, const double* returns,
                                            const double* omega, const double* alpha, const double* beta,
                                            size_t days, size_t assets)
{
    size_t a = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (a >= assets) return;

    variance[a] = omega[a] / (1.0 - alpha[a] - beta[a]);
    logLikelihood[a] = 0.0;
    for (size_t t = 1; t < days; t++) {
        size_t today = t * assets + a;
        size_t yesterday = today - assets;
        variance[today] = omega[a] + alpha[a] * returns[yesterday] * returns[yesterday]
                          + beta[a] * variance[yesterday];
        logLikelihood[a] -= 0.5 * (log(6.283185307179586 * variance[today])
                                   + returns[today] * returns[today] / variance[today]);
    }
}
