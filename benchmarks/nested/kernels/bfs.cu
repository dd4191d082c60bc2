// One level of breadth-first search. Each vertex of the frontier launches a child over its edges,
// which gives the unvisited neighbours their level and marks them as the next frontier.
constexpr int UNVISITED = -1;
constexpr int CHILD_BLOCK = 128;

__global__ void visit_neighbours(int* levels, int* in_next, const int* neighbours, int degree, int level)
{
    int edge = blockIdx.x * blockDim.x + threadIdx.x;
    if (edge >= degree) return;

    int neighbour = neighbours[edge];
    if (atomicCAS(&levels[neighbour], UNVISITED, level) == UNVISITED) in_next[neighbour] = 1;
}

extern "C" __global__ void bfs(int* levels, int* in_next, const int* offsets, const int* neighbours,
                               const int* frontier, int frontier_size, int level)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= frontier_size) return;

    int vertex = frontier[i];
    int begin = offsets[vertex];
    int degree = offsets[vertex + 1] - begin;
    if (degree > 0) {
        int blocks = (degree + CHILD_BLOCK - 1) / CHILD_BLOCK;
        visit_neighbours<<<blocks, CHILD_BLOCK>>>(levels, in_next, neighbours + begin, degree, level + 1);
    }
}
