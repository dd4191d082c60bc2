// Counts the triangles of a graph, each at its lowest vertex. Each vertex launches a child over its
// edges, in a stream of its own.
#include "triangles.cuh"

constexpr int CHILD_BLOCK = 64;

__global__ void intersect_lists(int* counts, Graph graph, int u)
{
    int edge = blockIdx.x * blockDim.x + threadIdx.x;
    if (edge >= graph.degrees[u]) return;

    int count = triangles_on_edge(graph, u, graph.neighbours[graph.begins[u] + edge]);
    if (count > 0) atomicAdd(&counts[u], count);
}

extern "C" __global__ void triangles(int* counts, Graph graph, int n)
{
    int u = blockIdx.x * blockDim.x + threadIdx.x;
    if (u >= n) return;

    int degree = graph.degrees[u];
    if (degree == 0) return;

    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    intersect_lists<<<(degree + CHILD_BLOCK - 1) / CHILD_BLOCK, CHILD_BLOCK, 0, stream>>>(counts, graph, u);
    cudaStreamDestroy(stream);
}
