version: 1
source: contact_impulses.cu
family: rigid_bodies
variables:
  bit: 2^(-149) # the float k * bit has the bits of the integer k
  bodies: floor(n / 3) + 100
sizes:
  small: {n: 1152}
  medium: {n: 384000}
  odd: {n: 1500007}
  large: {n: 5760000}
tiny_sizes:
  tiny: {n: 768}
  tiny_odd: {n: 517}
grid: ceil(n / 192)
block: 192
arguments:
  - name: contacts # sorted by the first body; the second is one of the next 97
    type: float
    count: 7 * n
    pattern: >-
      i % 7 < 2 ? (floor(i / 21) + i % 7 * (1 + i * 31 % 97)) * bit :
      (i % 7 < 5 ? 2 * ((i * 7919 % 65521)^2 % 65521 / 65521) - 1 : i * 37 % 101 / 5000)
    output: true
  - {name: spheres, type: float, count: 9 * bodies, random: [0.1, 0.9]}
  - {name: change, type: float, count: n, output: true}
  - {name: numContacts, type: uint32, value: n}
  - {name: stiffness, type: float, value: 12}
  - {name: slop, type: float, value: 0.005}
