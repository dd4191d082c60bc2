// The edit distance from a query to every entry of a dictionary. A thread keeps one row of the table,
// as long as its entry, and updates it for each letter of the query.
#define MAX_ENTRY 64

extern "C" __global__ void levenshtein_to_query(int* distances, const char* entries, const int* lengths,
                                                const char* query, int queryLength, int pitch, int n)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= n) return;

    const char* entry = entries + id * pitch;
    int length = lengths[id];
    int row[MAX_ENTRY + 1];
    for (int j = 0; j <= length; j++) row[j] = j;

    for (int i = 1; i <= queryLength; i++) {
        char letter = query[i - 1];
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int substitute = diagonal + (entry[j - 1] != letter);
            diagonal = row[j];
            row[j] = min(substitute, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[id] = row[length];
}
