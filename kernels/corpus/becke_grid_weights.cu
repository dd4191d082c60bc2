// Becke's partition of a molecular integration grid into fuzzy cells: each point's quadrature weight is
// scaled by its own atom's share of all the atoms' cell functions.
__device__ float distanceTo(const float* point, const float* atom)
{
    float dx = point[0] - atom[0], dy = point[1] - atom[1], dz = point[2] - atom[2];
    return sqrtf(dx * dx + dy * dy + dz * dz);
}

extern "C" __global__ void becke_grid_weights(float* weight, float* cell, float* total, const float* grid,
                                              const float* quadrature, const unsigned* owner,
                                              const float* nuclei, unsigned atoms, unsigned points)
{
    unsigned p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < points) {
        total[p] = 0.0f;
        for (unsigned a = 0; a < atoms; a++) {
            cell[a * points + p] = 1.0f;
            for (unsigned b = 0; b < atoms; b++) {
                if (b == a) continue;
                float toA = distanceTo(&grid[3 * p], &nuclei[3 * a]);
                float toB = distanceTo(&grid[3 * p], &nuclei[3 * b]);
                float mu = (toA - toB) / distanceTo(&nuclei[3 * a], &nuclei[3 * b]);
                for (int k = 0; k < 3; k++) {
                    mu = mu * (1.5f - 0.5f * mu * mu);
                }
                cell[a * points + p] *= 0.5f * (1.0f - mu);
            }
            total[p] += cell[a * points + p];
        }
        weight[p] = quadrature[p] * cell[owner[p] * points + p] / total[p];
    }
}
