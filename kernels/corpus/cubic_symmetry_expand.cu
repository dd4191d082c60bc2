// Applies the 48 operations of the full cubic point group to each site of the asymmetric unit, and
// wraps the images into the unit cell. A block takes one site, and a thread one operation.
struct Site {
    float position[3];
    float occupancy;
    short element;
    short operation;
};

__constant__ int axisOrder[6][3] = {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {1, 0, 2}, {0, 2, 1}, {2, 1, 0}};

extern "C" __global__ void cubic_symmetry_expand(const Site* unique, Site* expanded)
{
    const Site* site = &unique[blockIdx.x];
    int operation = threadIdx.x;

    Site image;
    for (int axis = 0; axis < 3; axis++) {
        float x = site->position[axisOrder[operation / 8][axis]];
        if (operation & (1 << axis)) x = -x;
        image.position[axis] = x - floorf(x);
    }
    image.occupancy = site->occupancy;
    image.element = site->element;
    image.operation = operation;
    expanded[blockIdx.x * blockDim.x + operation] = image;
}
