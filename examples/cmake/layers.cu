#include "layers.h"

template <typename T>
__global__ void dense(T *out, const T *in, const T *weights, int batch, int inputs, int outputs)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= batch || column >= outputs)
        return;
    T sum = 0;
    for (int k = 0; k < inputs; k++)
        sum += in[row * inputs + k] * weights[k * outputs + column];
    out[row * outputs + column] = sum;
}

__global__ void bias_relu(float *values, const float *bias, int count, int columns)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = fmaxf(values[i] + bias[i % columns], 0.0f);
}

void multiply(float *out, const float *in, const float *weights, int batch, int inputs, int outputs)
{
    dim3 block(32, 8), grid((outputs + 31) / 32, (batch + 7) / 8);
    dense<<<grid, block>>>(out, in, weights, batch, inputs, outputs);
}

const void *activation_kernel() { return (const void *)bias_relu; }
