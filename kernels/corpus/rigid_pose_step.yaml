version: 1
source: rigid_pose_step.cu
family: rigid_bodies
variables:
  bit: 2^(-149) # the float k * bit has the bits of the integer k
sizes:
  small: {n: 1536}
  medium: {n: 204800}
  odd: {n: 900007}
  large: {n: 3145728}
tiny_sizes:
  tiny: {n: 1024}
  tiny_odd: {n: 651}
grid: ceil(n / 256)
block: 256
arguments:
  - name: bodies
    type: float
    count: 16 * n
    pattern: >-
      i % 16 == 11 ? (i % 13 == 0 ? bit : 0) :
      (i % 16 == 15 ? i % 9 * bit : 2 * ((i * 7919 % 65521)^2 % 65521 / 65521) - 1)
    output: true
  - {name: count, type: int, value: n}
  - {name: gravity, type: float, value: 9.81}
  - {name: damping, type: float, value: 0.999}
  - {name: dt, type: float, value: 0.004}
