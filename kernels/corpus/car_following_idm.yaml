version: 1
source: car_following_idm.cu
family: agent_models
variables:
  n: lanes * cars
sizes:
  small: {lanes: 10, cars: 128}
  medium: {lanes: 1000, cars: 256}
  odd: {lanes: 4001, cars: 333}
  large: {lanes: 10240, cars: 512}
tiny_sizes:
  tiny: {lanes: 16, cars: 64}
  tiny_odd: {lanes: 13, cars: 47}
grid: ceil(n / 256)
block: 256
arguments:
  - name: current # the bits of doubles from 65536 up, 32 apart, and of floats from 16, 1 and 4 up
    type: uint32
    count: 8 * n
    pattern: >-
      i % 8 == 1 ? 1089470464 + 512 * (floor(i / 8) % cars) + i % 101 : (i % 8 == 7 ? 0 :
      (i % 8 == 0 or i % 8 == 6 ? i % 997 :
      (i % 8 < 4 ? 1098907648 : (i % 8 == 4 ? 1065353216 : 1082130432)) + 128 * (i * 7919 % 65521)))
  - {name: next, type: uint32, count: 8 * n, output: true}
  - {name: vehicles, type: int, value: n}
  - {name: perLane, type: int, value: cars}
  - {name: ringLength, type: double, value: 32 * cars}
  - {name: dt, type: float, value: 0.25}
