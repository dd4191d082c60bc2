// The cut flow of a search for muon pairs: counts the collisions that survive each successive cut, and
// notes which triggers fired in any of those that pass them all.
enum Cut { Seen, OppositeCharge, Momentum, Acceptance, MassWindow };

extern "C" __global__ void selection_cut_flow(unsigned* survivors, unsigned* triggersSeen, const float2* pt,
                                              const float2* eta, const float* mass, const char2* charge,
                                              const unsigned* triggers, unsigned events)
{
    unsigned e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= events) return;
    atomicAdd(&survivors[Seen], 1u);

    if (charge[e].x == charge[e].y) return;
    atomicAdd(&survivors[OppositeCharge], 1u);

    if (fmaxf(pt[e].x, pt[e].y) < 27.0f || fminf(pt[e].x, pt[e].y) < 15.0f) return;
    atomicAdd(&survivors[Momentum], 1u);

    if (fabsf(eta[e].x) > 2.4f || fabsf(eta[e].y) > 2.4f) return;
    atomicAdd(&survivors[Acceptance], 1u);

    if (fabsf(mass[e] - 91.2f) > 10.0f) return;
    atomicAdd(&survivors[MassWindow], 1u);
    atomicOr(triggersSeen, triggers[e]);
}
