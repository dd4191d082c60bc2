// The longest stable time step of a gas dynamics solver, and the highest Mach number in the mesh.
// Positive doubles order as their bits do, so integer atomics find both.
extern "C" __global__ void courant_time_step(double* timeStep, double* peakMach,
                                             const double* __restrict__ density,
                                             const double* __restrict__ pressure,
                                             const double2* __restrict__ velocity,
                                             const double* __restrict__ cellSize, double gamma,
                                             double courant, size_t cells)
{
    size_t c = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (c < cells) {
        double sound = sqrt(gamma * pressure[c] / density[c]);
        double speed = sqrt(velocity[c].x * velocity[c].x + velocity[c].y * velocity[c].y);
        double limit = courant * cellSize[c] / (speed + sound);

        atomicMin((unsigned long long*)timeStep, (unsigned long long)__double_as_longlong(limit));
        if (speed > sound) atomicMax((long long*)peakMach, __double_as_longlong(speed / sound));
    }
}
