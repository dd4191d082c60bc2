// Advances the position and the orientation of every rigid body that is awake, under gravity and
// damping, and counts the steps for which it has hardly moved.
#define ASLEEP 1u

struct __align__(16) Body {
    float4 orientation;
    float3 position;
    float gravityScale;
    float3 velocity;
    unsigned flags;
    float3 spin;
    int quietSteps;
};

extern "C" __global__ void rigid_pose_step(Body* bodies, int count, float gravity, float damping, float dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;

    Body body = bodies[i];
    if (body.flags & ASLEEP) return;

    float3 v = body.velocity;
    v = make_float3(damping * v.x, damping * v.y, damping * v.z - gravity * body.gravityScale * dt);
    float3 w = make_float3(damping * body.spin.x, damping * body.spin.y, damping * body.spin.z);
    body.position.x += v.x * dt;
    body.position.y += v.y * dt;
    body.position.z += v.z * dt;

    float4 q = body.orientation;
    float h = 0.5f * dt;
    float x = q.x + h * (w.x * q.w + w.y * q.z - w.z * q.y);
    float y = q.y + h * (w.y * q.w + w.z * q.x - w.x * q.z);
    float z = q.z + h * (w.z * q.w + w.x * q.y - w.y * q.x);
    float s = q.w - h * (w.x * q.x + w.y * q.y + w.z * q.z);
    float scale = rsqrtf(x * x + y * y + z * z + s * s);
    body.orientation = make_float4(x * scale, y * scale, z * scale, s * scale);

    float motion = v.x * v.x + v.y * v.y + v.z * v.z + w.x * w.x + w.y * w.y + w.z * w.z;
    body.quietSteps = motion < 0.5f ? body.quietSteps + 1 : 0;
    body.velocity = v;
    body.spin = w;
    bodies[i] = body;
}
