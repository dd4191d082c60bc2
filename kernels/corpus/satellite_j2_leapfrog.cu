// Propagates satellites around an oblate Earth (the J2 term) with a drift-kick-drift leapfrog. Each
// starts on the equator at circular speed. Lengths are in kilometres and times in seconds.
#define MU 398600.4418
#define EARTH_RADIUS 6378.137
#define J2 1.08262668e-3

extern "C" __global__ void satellite_j2_leapfrog(double* finalState, const double* radius,
                                                 const double* inclination, double dt, int steps, int n)
{
    int sat = blockIdx.x * blockDim.x + threadIdx.x;
    if (sat >= n) return;

    double x = radius[sat], y = 0.0, z = 0.0;
    double speed = sqrt(MU / x);
    double vx = 0.0, vy = speed * cos(inclination[sat]), vz = speed * sin(inclination[sat]);

    for (int step = 0; step < steps; step++) {
        x += 0.5 * dt * vx;
        y += 0.5 * dt * vy;
        z += 0.5 * dt * vz;

        double r2 = x * x + y * y + z * z;
        double central = -MU / (r2 * sqrt(r2));
        double oblate = 1.5 * J2 * EARTH_RADIUS * EARTH_RADIUS / r2;
        double polar = 5.0 * z * z / r2;
        vx += dt * central * x * (1.0 + oblate * (1.0 - polar));
        vy += dt * central * y * (1.0 + oblate * (1.0 - polar));
        vz += dt * central * z * (1.0 + oblate * (3.0 - polar));

        x += 0.5 * dt * vx;
        y += 0.5 * dt * vy;
        z += 0.5 * dt * vz;
    }

    double* state = finalState + 6 * sat;
    state[0] = x;
    state[1] = y;
    state[2] = z;
    state[3] = vx;
    state[4] = vy;
    state[5] = vz;
}
