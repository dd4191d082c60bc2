// Merges new measurements into a map of surfels. A surfel that was matched to a measurement facing the
// same way moves to their weighted mean; one that was not matched loses confidence.
struct Surfel {
    float3 position;
    float3 normal;
    float radius;
    float confidence;
    uchar4 colour;
    int lastSeen;
};

__device__ float3 blend(float3 a, float3 b, float t)
{
    return make_float3(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z));
}

extern "C" __global__ void surfel_fuse(Surfel* map, const Surfel* measured, const int* match,
                                       int numSurfels, int frame, float minAgreement)
{
    int id = blockDim.x * blockIdx.x + threadIdx.x;
    if (id >= numSurfels) return;

    if (match[id] < 0) {
        map[id].confidence *= 0.99f;
        return;
    }

    Surfel old = map[id];
    Surfel seen = measured[match[id]];
    float agreement = old.normal.x * seen.normal.x + old.normal.y * seen.normal.y
                    + old.normal.z * seen.normal.z;
    if (agreement < minAgreement) return;

    Surfel fused;
    fused.confidence = old.confidence + seen.confidence;
    float t = seen.confidence / fused.confidence;
    fused.position = blend(old.position, seen.position, t);
    float3 n = blend(old.normal, seen.normal, t);
    float scale = rnorm3df(n.x, n.y, n.z);
    fused.normal = make_float3(n.x * scale, n.y * scale, n.z * scale);
    fused.radius = fminf(old.radius, seen.radius);
    fused.colour = seen.radius < old.radius ? seen.colour : old.colour;
    fused.lastSeen = frame;
    map[id] = fused;
}
