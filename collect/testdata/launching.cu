// Kernels that launch kernels. Only the table's initialiser names the child.
static __device__ int children;

static __global__ void child(int* out) {
    *out += 1;
    atomicAdd(&children, 1);
}

__device__ void (*table[1])(int*) = {child};

__device__ __noinline__ void spawn(int* out) { table[0]<<<1, 1, 0, cudaStreamFireAndForget>>>(out); }

extern "C" __global__ void parent(int* out) { spawn(out + blockIdx.x * blockDim.x + threadIdx.x); }

// parent_inline gives the results of parent, if that loses no launch.
extern "C" __global__ void parent_inline(int* out, unsigned, unsigned, unsigned) {
    out[blockIdx.x * blockDim.x + threadIdx.x] += 1;
    atomicAdd(&children, 1);
}

// parent_uncounted forgets the static variable.
extern "C" __global__ void parent_uncounted(int* out, unsigned, unsigned, unsigned) { out[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

extern "C" __global__ void bystander(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
