// The stages that develop a raw frame from a monochrome camera.

// Takes the sensor's dark current off each pixel, and evens out its sensitivity. A gain of 128 is 1.
kernel void calibrate(global uchar *restrict image, global const uchar *restrict raw,
                      global const uchar *restrict dark, global const uchar *restrict gain)
{
    size_t i = get_global_id(0);
    int signal = max(raw[i] - dark[i], 0);
    image[i] = min(signal * gain[i] >> 7, 255);
}

// Sharpens a pixel against its four neighbours. It is launched on the interior, at an offset of (1, 1).
kernel void sharpen(global uchar *restrict sharp, global const uchar *restrict image, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width - 1 || y >= height - 1)
        return;
    int at = y * width + x;
    int around = image[at - 1] + image[at + 1] + image[at - width] + image[at + width];
    sharp[at] = clamp((8 * image[at] - around) >> 2, 0, 255);
}

// Finds the brightest pixel of each work-group's stretch of the image, for metering the exposure.
kernel void meter(global uint *restrict peaks, global const uchar *restrict image, local uint *brightest)
{
    uint lane = get_local_id(0);
    brightest[lane] = image[get_global_id(0)];
    for (uint span = get_local_size(0) / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < span)
            brightest[lane] = max(brightest[lane], brightest[lane + span]);
    }
    if (lane == 0)
        peaks[get_group_id(0)] = brightest[0];
}
