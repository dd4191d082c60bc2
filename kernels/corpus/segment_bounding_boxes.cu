// The bounding box of every segment in a labelled image, and the set of classes that its pixels were
// given. Label 0 is the background.
struct Box {
    int left, top, right, bottom;
};

extern "C" __global__ void segment_bounding_boxes(Box* boxes, unsigned long long* classSets,
                                                  const int* labels, const unsigned char* classes,
                                                  int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int label = labels[y * width + x];
    if (label != 0) {
        atomicMin(&boxes[label].left, x);
        atomicMin(&boxes[label].top, y);
        atomicMax(&boxes[label].right, x);
        atomicMax(&boxes[label].bottom, y);
        atomicOr(&classSets[label], 1ull << classes[y * width + x]);
    }
}
