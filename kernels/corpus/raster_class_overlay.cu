// Tints an aerial photograph in place with the legend colour of each pixel's land-cover class.
// Class 0 is unclassified and stays as it is. The opacity is out of 256.
struct Plane {
    unsigned char* bytes;
    long long rowBytes;
    long long pixelBytes;
};

__device__ unsigned char blend(int below, int above, int opacity)
{
    return (below * (256 - opacity) + above * opacity + 128) >> 8;
}

extern "C" __global__ void raster_class_overlay(Plane photo, Plane classes, const uchar3* legend, int width,
                                                int opacity)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y;
    if (x >= width) return;

    unsigned char cover = classes.bytes[y * classes.rowBytes + x * classes.pixelBytes];
    if (cover == 0) return;

    uchar3* pixel = (uchar3*)(photo.bytes + y * photo.rowBytes + x * photo.pixelBytes);
    uchar3 ground = *pixel;
    uchar3 tint = legend[cover];
    *pixel = make_uchar3(blend(ground.x, tint.x, opacity), blend(ground.y, tint.y, opacity),
                         blend(ground.z, tint.z, opacity));
}
