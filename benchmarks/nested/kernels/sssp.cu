// One round of Bellman-Ford's shortest paths. Each vertex that has been reached launches a child
// over its edges, which lowers the new distances of its neighbours.
constexpr int UNREACHED = 0x7fffffff;
constexpr int CHILD_BLOCK = 64;

__global__ void relax_edges(int* new_distances, const int* neighbours, const int* weights, int begin, int end, int distance)
{
    int edge = begin + blockIdx.x * blockDim.x + threadIdx.x;
    if (edge < end) atomicMin(&new_distances[neighbours[edge]], distance + weights[edge]);
}

extern "C" __global__ void sssp(int* new_distances, const int* distances, const int* offsets, const int* neighbours,
                                const int* weights, int n)
{
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= n) return;

    int distance = distances[vertex];
    int begin = offsets[vertex], end = offsets[vertex + 1];
    if (distance == UNREACHED || begin == end) return;

    int blocks = (end - begin + CHILD_BLOCK - 1) / CHILD_BLOCK;
    relax_edges<<<blocks, CHILD_BLOCK, 0, cudaStreamFireAndForget>>>(new_distances, neighbours, weights, begin, end, distance);
}
