// One time step of Green-Ampt infiltration over a raster. The implicit equation for the cumulative
// depth is solved by Newton's method; rain that cannot soak in stays ponded.
extern "C" __global__ void green_ampt_infiltration(float* __restrict__ infiltrated,
                                                   float* __restrict__ ponded,
                                                   const unsigned char* __restrict__ soilClass,
                                                   const float* __restrict__ conductivity,
                                                   const float* __restrict__ suctionDeficit,
                                                   float rain, float dt, size_t width, size_t height)
{
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        size_t cell = y * width + x;
        float gravity = conductivity[soilClass[cell]] * dt;
        float suction = suctionDeficit[soilClass[cell]];
        float before = infiltrated[cell];

        float depth = gravity * (1.0f + suction / before);
        for (int iteration = 0; iteration < 10; iteration++) {
            float residual = depth - suction * log1pf(depth / (before + suction)) - gravity;
            float change = residual * (before + depth + suction) / (before + depth);
            depth -= change;
            if (fabsf(change) < 1e-3f) break;
        }

        float available = ponded[cell] + rain * dt;
        depth = fminf(depth, available);
        infiltrated[cell] = before + depth;
        ponded[cell] = available - depth;
    }
}
