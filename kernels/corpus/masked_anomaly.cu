#include <cuda_fp16.h>

// Turns half-precision observations into anomalies in place, by subtracting the long-term mean of each
// cell. Missing observations are left as they are.
extern "C" __global__ void masked_anomaly(__half* observed, const bool* missing, const __half* climatology,
                                          unsigned count)
{
    unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= count || missing[cell]) return;

    observed[cell] = __hsub(observed[cell], climatology[cell]);
}
