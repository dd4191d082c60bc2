version: 1
source: satellite_j2_leapfrog.cu
family: orbit_propagation
sizes:
  small: {n: 512, steps: 5760}
  medium: {n: 5120, steps: 1440}
  odd: {n: 38321, steps: 2880}
  wide: {n: 60000, steps: 720}
  large: {n: 524288, steps: 240}
tiny_sizes:
  tiny: {n: 512, steps: 8}
  tiny_odd: {n: 333, steps: 7}
grid: ceil(n / 128)
block: 128
arguments:
  - {name: finalState, type: double, count: 6 * n, output: true}
  - {name: radius, type: double, count: n, random: [6800, 8400]}
  - {name: inclination, type: double, count: n, random: [0, 1.75]}
  - {name: dt, type: double, value: 15}
  - {name: steps, type: int, value: steps}
  - {name: n, type: int, value: n}
