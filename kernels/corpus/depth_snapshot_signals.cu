// Trading signals from snapshots of the five best levels of an order book: the microprice, the
// imbalance of the depth, and the average price that a market order to buy would pay.
constexpr int kDepth = 5;

struct Quote {
    float price;
    int size;
};

struct Snapshot {
    unsigned int sequence;
    Quote bids[kDepth];
    Quote asks[kDepth];
    unsigned short venue;
    unsigned short flags;
};

struct Signals {
    unsigned int sequence;
    float microprice;
    float imbalance;
    float sweepPrice;
    int unfilled;
};

extern "C" __global__ void depth_snapshot_signals(const Snapshot* __restrict__ snapshots,
                                                  Signals* __restrict__ signals, int orderSize, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const Snapshot book = snapshots[i];

    int bidDepth = 0, askDepth = 0, remaining = orderSize;
    float paid = 0.0f;
    for (int level = 0; level < kDepth; level++) {
        bidDepth += book.bids[level].size;
        askDepth += book.asks[level].size;
        const int taken = min(remaining, book.asks[level].size);
        paid += taken * book.asks[level].price;
        remaining -= taken;
    }

    const Quote bid = book.bids[0], ask = book.asks[0];
    Signals out;
    out.sequence = book.sequence;
    out.microprice = (bid.price * ask.size + ask.price * bid.size) / (bid.size + ask.size);
    out.imbalance = float(bidDepth - askDepth) / (bidDepth + askDepth);
    out.sweepPrice = paid / (orderSize - remaining);
    out.unfilled = remaining;
    signals[i] = out;
}
