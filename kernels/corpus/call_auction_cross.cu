// Uncrosses a call auction: finds the price level at which the most shares trade and, among equals, the
// fewest are left over. A block takes one instrument, and a thread one of its levels, in rising price.
#define LEVELS 20

struct Level {
    int price;
    int bidSize;
    int askSize;
};

extern "C" __global__ void call_auction_cross(const Level* books, int* clearingPrice, int* tradedVolume)
{
    __shared__ Level book[LEVELS];
    __shared__ int volume[LEVELS];
    __shared__ int surplus[LEVELS];

    int level = threadIdx.x;
    book[level] = books[blockIdx.x * LEVELS + level];
    __syncthreads();

    int demand = 0, supply = 0;
    for (int k = level; k < LEVELS; k++) demand += book[k].bidSize;
    for (int k = 0; k <= level; k++) supply += book[k].askSize;
    volume[level] = min(demand, supply);
    surplus[level] = abs(demand - supply);
    __syncthreads();

    if (level != 0) return;
    int best = 0;
    for (int k = 1; k < LEVELS; k++) {
        if (volume[k] > volume[best] || (volume[k] == volume[best] && surplus[k] < surplus[best])) best = k;
    }
    clearingPrice[blockIdx.x] = book[best].price;
    tradedVolume[blockIdx.x] = volume[best];
}
