// Withdraws the resting orders that have expired or lie outside their instrument's price band, and
// notes the margin that each order sets free.
enum Status : unsigned char { OPEN, EXPIRED, OUT_OF_BAND };

struct Order {
    unsigned long long id;
    long long expiry;
    long long price;  // in ticks
    int quantity;
    int filled;
    unsigned int account;
    unsigned short instrument;
    bool isBuy;
    Status status;
};

extern "C" __global__ void order_expiry_sweep(Order* orders, const long long* referencePrice,
                                              long long* released, long long now, int bandPercent,
                                              size_t count)
{
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
        Order& order = orders[i];
        long long reference = referencePrice[order.instrument];
        long long through = order.isBuy ? order.price - reference : reference - order.price;

        Status status = OPEN;
        if (order.expiry <= now) {
            status = EXPIRED;
        } else if (100 * through > bandPercent * reference) {
            status = OUT_OF_BAND;
        }
        order.status = status;
        released[i] = status == OPEN ? 0 : order.price * (order.quantity - order.filled);
    }
}
