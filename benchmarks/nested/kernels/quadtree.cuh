// A forest of quadtrees over points with 16-bit coordinates. The roots are the first nodes, and the children
// of node k are the four from trees + 4k.
constexpr int COORDINATE_BITS = 16;
constexpr int MAX_DEPTH = 7;
constexpr int LEAF_POINTS = 16;
// A warp for each quadrant.
constexpr int NODE_BLOCK = 4 * 32;

// The points of a node are those from begin up to end.
struct Node {
    int begin, end;
};

__device__ inline int quadrant_of(int2 point, int depth)
{
    int bit = COORDINATE_BITS - 1 - depth;
    return (point.x >> bit & 1) + 2 * (point.y >> bit & 1);
}

// A whole block sorts a node's points by quadrant, keeping their order, and describes the node's children.
// It returns false for a leaf. Levels alternate between the two buffers, and leaves end up in `points`.
__device__ inline bool split(Node node, Node* children, int2* points, int2* scratch, int depth)
{
    __shared__ int counts[4];

    const int2* from = depth % 2 == 0 ? points : scratch;
    int2* to = depth % 2 == 0 ? scratch : points;
    if (node.end - node.begin <= LEAF_POINTS || depth == MAX_DEPTH) {
        if (depth % 2 == 1) {
            for (int i = node.begin + threadIdx.x; i < node.end; i += blockDim.x) to[i] = from[i];
        }
        return false;
    }

    if (threadIdx.x < 4) counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = node.begin + threadIdx.x; i < node.end; i += blockDim.x) atomicAdd(&counts[quadrant_of(from[i], depth)], 1);
    __syncthreads();

    int quadrant = threadIdx.x / 32, lane = threadIdx.x % 32;
    int next = node.begin;
    for (int q = 0; q < quadrant; q++) next += counts[q];
    if (lane == 0) children[quadrant] = {next, next + counts[quadrant]};

    for (int first = node.begin; first < node.end; first += 32) {
        int i = first + lane;
        bool mine = i < node.end && quadrant_of(from[i], depth) == quadrant;
        unsigned takers = __ballot_sync(0xffffffff, mine);
        if (mine) to[next + __popc(takers & ((1u << lane) - 1))] = from[i];
        next += __popc(takers);
    }
    __syncthreads();
    return true;
}
