#define KERNEL extern "C" __global__ void

__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL copy(float* out, const float* in, int n) {
  if (index() < n) out[index()] = in[index()];
}

KERNEL image(float* out, const float* in, int width, int height) {
  int x = index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

KERNEL rows(float* out, const float* in, int columns) {
  float sum = 0;
  for (int j = threadIdx.x; j < columns; j += blockDim.x) sum += in[(size_t)blockIdx.x * columns + j];
  out[index()] = sum;
}

KERNEL strided(float* out, int n) {
#pragma unroll 1
  for (int i = index(); i < n; i += gridDim.x * blockDim.x) out[i] = 1;
}

KERNEL tree(float* out) {
  __shared__ float tile[256];
#pragma unroll 1
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = tile[0];
}

KERNEL window(float* out, const float* in, int width, int radius) {
  float sum = 0;
#pragma unroll 1
  for (int dy = -radius; dy <= radius; dy++)
#pragma unroll 1
    for (int dx = -radius; dx <= radius; dx++) sum += in[index() + dy * width + dx];
  out[index()] = sum;
}

KERNEL chase(int* out, const int* next) {
  int at = index();
#pragma unroll 1
  while (at >= 0) at = next[at];
  out[index()] = at;
}

KERNEL rare(float* out, const float* in) {
  if (in[index()] > 1e20f) out[index()] = 0;
}

// An array as libraries pass it, with strides in bytes.
struct Array {
  char* data;
  long long size;
  int shape[4], strides[4];
};

KERNEL elementwise(Array out, Array in) {
#pragma unroll 1
  for (long long i = index(); i < out.size; i += gridDim.x * blockDim.x)
    *(float*)(out.data + i * out.strides[0]) = *(float*)(in.data + i * in.strides[0]);
}

// The index makes local copies of the structs.
KERNEL along(Array out, Array in, int axis) {
  *(float*)(out.data + index() * out.strides[axis]) = *(float*)(in.data + index() * in.strides[axis]);
}

// These are indexed where they are.
KERNEL inplace(const __grid_constant__ Array out, const __grid_constant__ Array in, int axis) {
  *(float*)(out.data + index() * out.strides[axis]) = *(float*)(in.data + index() * in.strides[axis]);
}

// A part of the copy is changed.
KERNEL copied(Array out, Array in, int axis) {
  in.shape[axis] = 1;
  *(float*)(out.data + index() * in.shape[0]) = *(float*)(in.data + index() * in.strides[axis]);
}

KERNEL range(float* begin, float* end, const float* in) {
#pragma unroll 1
  for (float* p = begin + index(); p < end; p += gridDim.x * blockDim.x) *p = in[index()];
}

// A width that is a power of two needs no division.
KERNEL split(Array out) {
  unsigned width = out.shape[1], row = index() >> __popc(width - 1), column = index() & (width - 1);
  *(float*)(out.data + row * out.strides[0] + column * out.strides[1]) = 0;
}

KERNEL stepped(float* out, const float* in, int step, long long bytes, int n) {
  if (index() < n) out[index() * step] = *(const float*)((const char*)in + index() * bytes);
}

KERNEL square(float* out, const float* in, int rows, int columns) {
  if (index() >= rows) return;
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < columns; k++) sum += in[index() * columns + k];
  out[index()] = sum;
}
