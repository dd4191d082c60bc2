// Builds a quadtree over each of several sets of points. A block splits one node, and its first
// thread launches four blocks for the node's children.
#include "quadtree.cuh"

extern "C" __global__ void quadtree(Node* nodes, int2* points, int2* scratch, int trees, int first_node, int depth)
{
    int node = first_node + blockIdx.x;
    int first_child = trees + 4 * node;
    if (split(nodes[node], nodes + first_child, points, scratch, depth) && threadIdx.x == 0) {
        quadtree<<<4, NODE_BLOCK>>>(nodes, points, scratch, trees, first_child, depth + 1);
    }
}
