// Counts the triangles of a graph, each at its lowest vertex. Each vertex loops over its edges.
#include "../triangles.cuh"

extern "C" __global__ void triangles(int* counts, Graph graph, int n)
{
    int u = blockIdx.x * blockDim.x + threadIdx.x;
    if (u >= n) return;

    const int* neighbours = graph.neighbours + graph.begins[u];
    int count = 0;
    for (int edge = 0; edge < graph.degrees[u]; edge++) count += triangles_on_edge(graph, u, neighbours[edge]);
    counts[u] = count;
}
