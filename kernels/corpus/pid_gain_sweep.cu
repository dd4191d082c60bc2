// Scores a grid of PID gains by the time-weighted absolute error of the step response of a damped
// mass on a spring. The actuator saturates, and the integrator is held while it does.
#define STIFFNESS 1.0f
#define DAMPING 0.8f
#define FORCE_LIMIT 3.0f

extern "C" __global__ void pid_gain_sweep(float* cost, const float* proportional, const float* integral,
                                          float derivative, float dt, int steps, int nx, int ny)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < nx && row < ny) {
        float kp = proportional[col];
        float ki = integral[row];
        float position = 0.0f, velocity = 0.0f, accumulated = 0.0f, score = 0.0f;

        for (int step = 1; step <= steps; step++) {
            float error = 1.0f - position;
            float demand = kp * error + ki * accumulated - derivative * velocity;
            float force = fminf(fmaxf(demand, -FORCE_LIMIT), FORCE_LIMIT);
            if (force == demand) accumulated += error * dt;

            velocity += (force - DAMPING * velocity - STIFFNESS * position) * dt;
            position += velocity * dt;
            score += step * dt * fabsf(error);
        }
        cost[row * nx + col] = score * dt;
    }
}
