// The Darcy friction factor f of turbulent flow in each pipe, from the Colebrook equation. Newton's
// method is applied to x = 1 / sqrt(f). The roughness is relative to the diameter.
extern "C" __global__ void colebrook_friction(float* friction, const float* reynolds, const float* roughness,
                                              size_t n)
{
    const size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t pipe = blockIdx.x * blockDim.x + threadIdx.x; pipe < n; pipe += stride) {
        const float wall = roughness[pipe] / 3.7f;
        const float viscous = 2.51f / reynolds[pipe];

        float x = 7.0f;
        for (int iteration = 0; iteration < 12; iteration++) {
            const float inner = wall + viscous * x;
            const float step = (x + 2.0f * log10f(inner)) / (1.0f + 0.868589f * viscous / inner);
            x -= step;
            if (fabsf(step) < 1e-5f * x) break;
        }
        friction[pipe] = 1.0f / (x * x);
    }
}
