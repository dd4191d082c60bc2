// The excitation profile of a shaped NMR pulse: steps the Bloch equations from equilibrium, for a grid
// of resonance offsets and field strengths. Each step is a nutation, a precession and relaxation.
extern "C" __global__ void bloch_pulse_profile(float* mx, float* my, float* mz, const float* pulse,
                                               const float* offset, const float* fieldScale,
                                               const float* decay, float dt, unsigned steps,
                                               unsigned offsets, unsigned scales)
{
    unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= offsets || row >= scales) return;

    unsigned spin = row * offsets + col;
    mx[spin] = 0.0f;
    my[spin] = 0.0f;
    mz[spin] = 1.0f;

    for (unsigned t = 0; t < steps; t++) {
        float s, c;
        __sincosf(pulse[t] * fieldScale[row] * dt, &s, &c);
        float y = c * my[spin] + s * mz[spin];
        mz[spin] = c * mz[spin] - s * my[spin];

        __sincosf(offset[col] * dt, &s, &c);
        my[spin] = (c * y - s * mx[spin]) * decay[1];
        mx[spin] = (c * mx[spin] + s * y) * decay[1];
        mz[spin] = 1.0f + (mz[spin] - 1.0f) * decay[0];
    }
}
