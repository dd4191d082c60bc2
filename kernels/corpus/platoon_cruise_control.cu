// Simulates platoons under adaptive cruise control with a constant time headway and a lagging engine.
// A block is a platoon and a thread a vehicle, which records its smallest gap to the one in front.
#define MAX_VEHICLES 128

extern "C" __global__ void platoon_cruise_control(float* smallestGap, const float* initialGap,
                                                  const float* headway, const float* leaderSpeed,
                                                  float dt, int steps, int vehicles)
{
    __shared__ float speeds[MAX_VEHICLES];
    const float gapGain = 0.4f, speedGain = 0.9f, engineLag = 0.3f, standstill = 3.0f;

    int car = threadIdx.x;
    bool present = car < vehicles;
    float gap = present ? initialGap[blockIdx.x * vehicles + car] : 30.0f;
    float timeGap = headway[blockIdx.x];
    float speed = leaderSpeed[0];
    float acceleration = 0.0f;
    float smallest = gap;

    for (int step = 0; step < steps; step++) {
        speeds[car] = speed;
        __syncthreads();
        float ahead = car == 0 ? leaderSpeed[step] : speeds[car - 1];
        __syncthreads();

        float command = gapGain * (gap - standstill - timeGap * speed) + speedGain * (ahead - speed);
        command = fminf(fmaxf(command, -6.0f), 2.5f);
        acceleration += (command - acceleration) * dt / engineLag;
        gap += (ahead - speed) * dt;
        speed = fmaxf(speed + acceleration * dt, 0.0f);
        smallest = fminf(smallest, gap);
    }
    if (present) smallestGap[blockIdx.x * vehicles + car] = smallest;
}
