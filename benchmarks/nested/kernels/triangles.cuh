// A graph whose adjacency lists are sorted.
struct Graph {
    const int* begins;
    const int* degrees;
    const int* neighbours;
};

__device__ inline bool contains(const int* list, int length, int value)
{
    int low = 0, high = length;
    while (low < high) {
        int middle = (low + high) / 2;
        if (list[middle] < value) low = middle + 1;
        else high = middle;
    }
    return low < length && list[low] == value;
}

// Counts the triangles u < v < w on the edge from u to v, by searching the longer list for each entry of the shorter.
__device__ inline int triangles_on_edge(Graph graph, int u, int v)
{
    if (v <= u) return 0;

    int shorter = graph.degrees[u] < graph.degrees[v] ? u : v;
    int longer = shorter == u ? v : u;
    const int* entries = graph.neighbours + graph.begins[shorter];
    const int* searched = graph.neighbours + graph.begins[longer];
    int entry_count = graph.degrees[shorter], searched_count = graph.degrees[longer];

    int count = 0;
    for (int k = 0; k < entry_count; k++) {
        int w = entries[k];
        if (w > v && contains(searched, searched_count, w)) count++;
    }
    return count;
}
