// Builds a vector from the rows of a table of alternatives: out[i] = choices[which[i], i]. A negative
// index counts from the last row. Strides are in bytes.
template <typename T, int Rank>
struct Array {
    T* data;
    size_t size;
    ptrdiff_t shape[Rank];
    ptrdiff_t strides[Rank];

    __device__ T& atByte(ptrdiff_t offset) const { return *(T*)((char*)data + offset); }
};

extern "C" __global__ void array_select_choices(Array<double, 1> out, Array<signed char, 1> which,
                                                Array<double, 2> choices)
{
    size_t stride = (size_t)blockDim.x * gridDim.x;
    for (size_t i = (size_t)blockDim.x * blockIdx.x + threadIdx.x; i < out.size; i += stride) {
        ptrdiff_t row = which.atByte(i * which.strides[0]);
        if (row < 0) row += choices.shape[0];
        out.atByte(i * out.strides[0]) = choices.atByte(row * choices.strides[0] + i * choices.strides[1]);
    }
}
