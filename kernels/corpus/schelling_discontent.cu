// Marks the households of Schelling's segregation model that want to move, because too few of their
// neighbours within a radius belong to their own group. The town wraps round; group 0 is a vacant plot.
struct Household {
    int group;
    float threshold;
    int yearsResident;
};

extern "C" __global__ void schelling_discontent(const Household* town, bool* wantsToMove,
                                                float* similarity, int size, int radius)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < size && j < size) {
        Household self = town[i * size + j];
        int alike = 0, neighbours = 0;
        if (self.group != 0) {
            for (int di = -radius; di <= radius; di++) {
                for (int dj = -radius; dj <= radius; dj++) {
                    if (di == 0 && dj == 0) continue;
                    int group = town[(i + di + size) % size * size + (j + dj + size) % size].group;
                    if (group != 0) neighbours++;
                    if (group == self.group) alike++;
                }
            }
        }
        float share = neighbours > 0 ? (float)alike / neighbours : 1.0f;
        similarity[i * size + j] = share;
        wantsToMove[i * size + j] = share < self.threshold && self.yearsResident < 20;
    }
}
