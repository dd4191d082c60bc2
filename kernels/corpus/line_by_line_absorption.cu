// Adds the absorption of one gas to a spectrum, line by line, with a pseudo-Voigt profile: a mixture
// of a Lorentzian and a Gaussian of the same width.
extern "C" __global__ void line_by_line_absorption(float* absorption, const float* wavenumber,
                                                   const float* centre, const float* strength,
                                                   const float* halfWidth, const float* lorentzPart,
                                                   const int* numLines, int numPoints)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= numPoints) return;

    for (int line = 0; line < *numLines; line++) {
        float x = (wavenumber[i] - centre[line]) / halfWidth[line];
        float lorentz = 0.31830989f / (1.0f + x * x);
        float gauss = 0.46971864f * expf(-0.69314718f * x * x);
        float shape = lorentzPart[line] * lorentz + (1.0f - lorentzPart[line]) * gauss;
        absorption[i] += strength[line] * shape / halfWidth[line];
    }
}
