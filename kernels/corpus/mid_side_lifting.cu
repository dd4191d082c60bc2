// Splits interleaved stereo into mid and side channels for lossless coding. The lifting steps wrap
// around in 16 bits, so they can be undone exactly.
extern "C" __global__ void mid_side_lifting(short* __restrict__ mid, short* __restrict__ side,
                                            const short* __restrict__ stereo, size_t frames)
{
    size_t frame = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (frame >= frames) return;

    short left = stereo[2 * frame];
    short right = stereo[2 * frame + 1];
    short difference = (short)(left - right);
    side[frame] = difference;
    mid[frame] = (short)(right + (difference >> 1));
}
