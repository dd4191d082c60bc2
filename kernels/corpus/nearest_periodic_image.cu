// The distance between two atoms in a triclinic cell, where wrapping alone does not find the nearest
// image. A block takes one pair and tries the 27 cells around it.
struct Cell {
    double a[3], b[3], c[3];
};

extern "C" __global__ void nearest_periodic_image(Cell cell, const double* fractional, const int2* pairs,
                                                  double* distance, int* image)
{
    __shared__ double squared[27];

    int2 pair = pairs[blockIdx.x];
    double u = fractional[3 * pair.y] - fractional[3 * pair.x];
    double v = fractional[3 * pair.y + 1] - fractional[3 * pair.x + 1];
    double w = fractional[3 * pair.y + 2] - fractional[3 * pair.x + 2];
    u += (int)threadIdx.x - 1;
    v += (int)threadIdx.y - 1;
    w += (int)threadIdx.z - 1;

    double sum = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        double d = u * cell.a[axis] + v * cell.b[axis] + w * cell.c[axis];
        sum += d * d;
    }
    int shift = 9 * threadIdx.x + 3 * threadIdx.y + threadIdx.z;
    squared[shift] = sum;
    __syncthreads();

    if (shift == 0) {
        int best = 0;
        for (int k = 1; k < 27; k++) {
            if (squared[k] < squared[best]) best = k;
        }
        distance[blockIdx.x] = sqrt(squared[best]);
        image[blockIdx.x] = best;
    }
}
