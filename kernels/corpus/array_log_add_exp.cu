// out = log(exp(a) + exp(b)) without overflow, over three-dimensional views whose strides are in bytes.
struct View3 {
    char* data;
    long long shape[3];
    long long strides[3];

    __device__ float& at(long long i, long long j, long long k) const
    {
        return *reinterpret_cast<float*>(data + i * strides[0] + j * strides[1] + k * strides[2]);
    }
};

extern "C" __global__ void array_log_add_exp(View3 out, View3 a, View3 b, long long size)
{
    long long step = (long long)gridDim.x * blockDim.x;
    for (long long flat = (long long)blockIdx.x * blockDim.x + threadIdx.x; flat < size; flat += step) {
        long long k = flat % out.shape[2];
        long long row = flat / out.shape[2];
        long long j = row % out.shape[1];
        long long i = row / out.shape[1];

        float x = a.at(i, j, k);
        float y = b.at(i, j, k);
        out.at(i, j, k) = fmaxf(x, y) + log1pf(expf(-fabsf(x - y)));
    }
}
