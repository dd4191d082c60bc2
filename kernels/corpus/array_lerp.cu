// Interpolates linearly between two vectors, with a weight for each element. Strides are in elements,
// and a stride of zero repeats one value.
template <typename T>
struct Vector {
    T* data;
    long long length;
    long long stride;

    __device__ T& operator[](long long i) const { return data[i * stride]; }
};

extern "C" __global__ void array_lerp(Vector<float> out, Vector<const float> from, Vector<const float> to,
                                      Vector<const float> weight)
{
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < out.length;
         i += (long long)blockDim.x * gridDim.x) {
        float start = from[i];
        out[i] = fmaf(weight[i], to[i] - start, start);
    }
}
