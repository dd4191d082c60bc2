// One level of breadth-first search. Each vertex of the frontier loops over its edges.
constexpr int UNVISITED = -1;

extern "C" __global__ void bfs(int* levels, int* in_next, const int* offsets, const int* neighbours,
                               const int* frontier, int frontier_size, int level)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= frontier_size) return;

    int vertex = frontier[i];
    int end = offsets[vertex + 1];
    for (int edge = offsets[vertex]; edge < end; edge++) {
        int neighbour = neighbours[edge];
        if (atomicCAS(&levels[neighbour], UNVISITED, level + 1) == UNVISITED) in_next[neighbour] = 1;
    }
}
