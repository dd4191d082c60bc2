// Builds a quadtree over each of several sets of points. A block walks one tree depth first, and
// splits each node in turn. The numbering of the nodes gives the way back, so it needs no stack.
#include "../quadtree.cuh"

extern "C" __global__ void quadtree(Node* nodes, int2* points, int2* scratch, int trees, int first_node, int depth)
{
    int root = first_node + blockIdx.x;
    int node = root;
    do {
        int first_child = trees + 4 * node;
        if (split(nodes[node], nodes + first_child, points, scratch, depth)) {
            node = first_child;
            depth++;
            continue;
        }
        while (node != root && (node - trees) % 4 == 3) {
            node = (node - trees) / 4;
            depth--;
        }
        if (node != root) node++;
    } while (node != root);
}
