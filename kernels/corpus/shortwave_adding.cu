// Diffuse solar fluxes in columns of the atmosphere by the adding method, summed over spectral bands.
// Level 0 is the top. The albedo of all that lies below a level is built upwards, then light goes down.
extern "C" __global__ void shortwave_adding(float* fluxDown, float* fluxUp, float* albedo,
                                            const float* reflectance, const float* transmittance,
                                            const float* surfaceAlbedo, const float* incoming,
                                            int ncol, int nlay, int nband)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col >= ncol) return;

    for (int lev = 0; lev <= nlay; lev++) {
        fluxDown[col + ncol * lev] = 0.0f;
        fluxUp[col + ncol * lev] = 0.0f;
    }

    for (int band = 0; band < nband; band++) {
        const float* r = reflectance + (size_t)band * nlay * ncol;
        const float* t = transmittance + (size_t)band * nlay * ncol;

        albedo[col + ncol * nlay] = surfaceAlbedo[col];
        for (int lay = nlay - 1; lay >= 0; lay--) {
            int k = col + ncol * lay;
            albedo[k] = r[k] + t[k] * t[k] * albedo[k + ncol] / (1.0f - r[k] * albedo[k + ncol]);
        }

        float down = incoming[band];
        for (int lev = 0; lev <= nlay; lev++) {
            int k = col + ncol * lev;
            fluxDown[k] += down;
            fluxUp[k] += down * albedo[k];
            if (lev < nlay) down *= t[k] / (1.0f - r[k] * albedo[k + ncol]);
        }
    }
}
