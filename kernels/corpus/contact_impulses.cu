// One Jacobi iteration of a contact solver for spheres: updates each contact's accumulated normal
// impulse from the velocities of its two bodies. Another pass applies the changes to the bodies.
struct Sphere {
    float3 centre;
    float3 velocity;
    float inverseMass;
    float restitution;
    float radius;
};

struct Contact {
    int first, second;
    float3 normal;
    float penetration;
    float impulse;
};

extern "C" __global__ void __launch_bounds__(192)
contact_impulses(Contact* contacts, const Sphere* spheres, float* change, unsigned numContacts,
                 float stiffness, float slop)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= numContacts) return;

    Contact* contact = contacts + index;
    const Sphere& a = spheres[contact->first];
    const Sphere& b = spheres[contact->second];

    float separating = (b.velocity.x - a.velocity.x) * contact->normal.x
                     + (b.velocity.y - a.velocity.y) * contact->normal.y
                     + (b.velocity.z - a.velocity.z) * contact->normal.z;
    float target = stiffness * fmaxf(contact->penetration - slop, 0.0f);
    if (separating < -0.1f) target -= fminf(a.restitution, b.restitution) * separating;

    float previous = contact->impulse;
    float total = fmaxf(previous + (target - separating) / (a.inverseMass + b.inverseMass), 0.0f);
    contact->impulse = total;
    change[index] = total - previous;
}
