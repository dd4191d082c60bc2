// Rotates each link's principal moments of inertia into the world frame: I = R diag(moments) R^T.
struct Link {
    double rotation[3][3];
    double moments[3];
    double mass;
    double inertia[6];  // xx, xy, xz, yy, yz, zz
    int parent;
    int joint;
};

extern "C" __global__ void world_inertia_tensor(Link* links, size_t numLinks)
{
    size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (index < numLinks) {
        Link& link = links[index];
        int entry = 0;
        for (int i = 0; i < 3; i++) {
            for (int j = i; j < 3; j++) {
                double sum = 0.0;
                for (int k = 0; k < 3; k++) {
                    sum += link.rotation[i][k] * link.moments[k] * link.rotation[j][k];
                }
                link.inertia[entry++] = sum;
            }
        }
    }
}
