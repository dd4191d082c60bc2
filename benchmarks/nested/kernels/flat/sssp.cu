// One round of Bellman-Ford's shortest paths. Each vertex that has been reached loops over its edges.
constexpr int UNREACHED = 0x7fffffff;

extern "C" __global__ void sssp(int* new_distances, const int* distances, const int* offsets, const int* neighbours,
                                const int* weights, int n)
{
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= n) return;

    int distance = distances[vertex];
    if (distance == UNREACHED) return;

    int end = offsets[vertex + 1];
    for (int edge = offsets[vertex]; edge < end; edge++) {
        atomicMin(&new_distances[neighbours[edge]], distance + weights[edge]);
    }
}
