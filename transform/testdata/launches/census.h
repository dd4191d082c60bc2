// A child thread adds a digest of all that it sees to its parent's element, so a thread that is lost, runs twice or
// has a wrong id changes the sum.
__device__ inline unsigned mix(unsigned h, unsigned x) { return (h ^ x) * 2654435761u + (h >> 15); }

__device__ inline unsigned mix(unsigned h, uint3 v) { return mix(mix(mix(h, v.x), v.y), v.z); }

__device__ inline unsigned digest(unsigned salt) { return mix(mix(mix(mix(mix(7, salt), threadIdx), blockIdx), blockDim), gridDim); }

__device__ inline unsigned flat_thread() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

__device__ inline unsigned flat_size() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline int parent_index() { return (blockIdx.y * gridDim.x + blockIdx.x) * flat_size() + flat_thread(); }
