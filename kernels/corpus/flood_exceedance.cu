// Counts the flooded cells of a terrain map, and totals the volume of water above ground and the damage,
// which grows with the depth until all of a cell's value is lost.
extern "C" __global__ void flood_exceedance(int* flooded, double* volume, float* damage, const float* water,
                                            const float* ground, const float* value, float cellArea,
                                            float ruinDepth, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;

    if (x < width && y < height) {
        int cell = y * width + x;
        float depth = water[cell] - ground[cell];
        if (depth > 0.0f) {
            atomicAdd(flooded, 1);
            atomicAdd(volume, (double)depth * cellArea);
            if (value[cell] > 0.0f) atomicAdd(damage, value[cell] * fminf(depth / ruinDepth, 1.0f));
        }
    }
}
