// Moves every person of an epidemic simulation on by a day. The susceptible may catch the disease from
// their district's force of infection; the others pass through its stages.
enum Stage : unsigned char { SUSCEPTIBLE, EXPOSED, INFECTIOUS, RECOVERED };

struct Person {
    unsigned int rng;
    int district;
    unsigned short daysInStage;
    Stage stage;
    unsigned char age;
};

__device__ float uniform(unsigned int& state)
{
    state = state * 747796405u + 2891336453u;
    return (state >> 8) * (1.0f / 16777216.0f);
}

extern "C" __global__ void seir_daily_update(Person* people, const float* forceOfInfection,
                                             int* newCases, int population)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < population) {
        Person& person = people[i];
        float draw = uniform(person.rng);
        Stage next = person.stage;

        switch (person.stage) {
        case SUSCEPTIBLE:
            if (draw < 1.0f - expf(-forceOfInfection[person.district] * (person.age < 18 ? 0.6f : 1.0f))) {
                next = EXPOSED;
                atomicAdd(&newCases[person.district], 1);
            }
            break;
        case EXPOSED:
            if (person.daysInStage >= 2 && draw < 0.3f) next = INFECTIOUS;
            break;
        case INFECTIOUS:
            if (draw < (person.age > 65 ? 0.08f : 0.15f)) next = RECOVERED;
            break;
        case RECOVERED:
            if (draw < 0.005f) next = SUSCEPTIBLE;
            break;
        }

        person.daysInStage = next == person.stage ? person.daysInStage + 1 : 0;
        person.stage = next;
    }
}
