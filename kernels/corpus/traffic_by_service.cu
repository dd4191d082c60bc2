// Counts the packets and bytes of each network service, of which a few carry most of the traffic, and
// the packets that are too long for the link.
extern "C" __global__ void traffic_by_service(unsigned long long* bytes, unsigned* packets,
                                              unsigned long long* oversized, const unsigned short* port,
                                              const unsigned short* length, const int* serviceOfPort,
                                              int mtu, size_t count)
{
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
        int service = serviceOfPort[port[i]];
        atomicAdd(&packets[service], 1u);
        atomicAdd(&bytes[service], (unsigned long long)length[i]);
        if (length[i] > mtu) atomicAdd(oversized, 1ull);
    }
}
