// Shades a terrain model by the cosine between the sun and the surface normal, which comes from central
// differences of the elevation. Strides are in elements.
struct HillshadeJob {
    const short* elevation;
    unsigned char* shade;
    long long elevationStride;
    long long shadeStride;
    int width, height;
    float cellWidth, cellHeight;
    float exaggeration;
    float sunEast, sunNorth, sunUp;
    float ambient;
};

extern "C" __global__ void raster_hillshade(const HillshadeJob job)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < job.width && y < job.height) {
        const short* row = job.elevation + y * job.elevationStride;
        const short* north = y > 0 ? row - job.elevationStride : row;
        const short* south = y < job.height - 1 ? row + job.elevationStride : row;
        const int fallEast = row[max(x - 1, 0)] - row[min(x + 1, job.width - 1)];
        const int fallNorth = south[x] - north[x];

        const float nx = fallEast * job.exaggeration / (2.0f * job.cellWidth);
        const float ny = fallNorth * job.exaggeration / (2.0f * job.cellHeight);
        const float facing = fmaf(nx, job.sunEast, fmaf(ny, job.sunNorth, job.sunUp));
        const float cosine = fmaxf(facing * rsqrtf(fmaf(nx, nx, fmaf(ny, ny, 1.0f))), 0.0f);
        const float light = fmaf(cosine, 1.0f - job.ambient, job.ambient);
        job.shade[y * job.shadeStride + x] = (unsigned char)(255.0f * light);
    }
}
