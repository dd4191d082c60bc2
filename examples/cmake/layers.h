#pragma once

// Queues out = in x weights, for a batch of rows.
void multiply(float *out, const float *in, const float *weights, int batch, int inputs, int outputs);

// The kernel that adds a bias to each column and cuts off negative values. Its parameters are
// (float *values, const float *bias, int count, int columns), and it takes a thread for each value.
const void *activation_kernel();
