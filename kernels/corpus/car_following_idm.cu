// One step of the intelligent driver model. Each vehicle accelerates towards its desired speed and
// brakes for the one ahead, which is the next in the array; the lanes are rings.
struct Vehicle {
    double position;
    float speed;
    float desiredSpeed;
    float headway;
    float length;
    int route;
    bool braking;
};

extern "C" __global__ void car_following_idm(const Vehicle* current, Vehicle* next, int vehicles,
                                             int perLane, double ringLength, float dt)
{
    const float maxAcceleration = 1.2f, comfortableBraking = 2.0f, jamGap = 2.0f;

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= vehicles) return;

    Vehicle car = current[i];
    bool last = i % perLane == perLane - 1;
    const Vehicle* leader = &current[last ? i + 1 - perLane : i + 1];

    double spacing = leader->position - car.position + (last ? ringLength : 0.0);
    float gap = fmaxf((float)spacing - leader->length, 0.1f);
    float closing = car.speed * (car.speed - leader->speed);
    float dynamicGap = car.speed * car.headway + closing / (2 * sqrtf(maxAcceleration * comfortableBraking));
    float crowding = (jamGap + fmaxf(dynamicGap, 0.0f)) / gap;
    float ratio = car.speed / car.desiredSpeed;
    float acceleration = maxAcceleration * (1.0f - ratio * ratio * ratio * ratio - crowding * crowding);

    car.speed = fmaxf(car.speed + acceleration * dt, 0.0f);
    car.position += car.speed * dt;
    car.braking = acceleration < -0.5f;
    next[i] = car;
}
