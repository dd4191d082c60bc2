version: 1
source: asteroid_close_approach.cu
family: orbit_propagation
sizes:
  small: {n: 1024, epochs: 1825}
  medium: {n: 12288, epochs: 730}
  odd: {n: 70001, epochs: 1095}
  large: {n: 614400, epochs: 120}
tiny_sizes:
  tiny: {n: 768, epochs: 3}
  tiny_odd: {n: 601, epochs: 2}
grid: ceil(n / 256)
block: 256
arguments:
  - {name: closest, type: float, count: n, output: true}
  - {name: closestEpoch, type: int, count: n, output: true}
  - {name: axis, type: float, count: n, random: [0.8, 2.6]}
  - {name: eccentricity, type: float, count: n, random: [0.02, 0.6]}
  - {name: inclination, type: float, count: n, random: [0, 0.5]}
  - {name: anomalyAtStart, type: float, count: n, random: [0, 6.28]}
  - {name: target, type: float4, count: epochs, random: [-1, 1]}
  - {name: daysPerEpoch, type: float, value: 2}
  - {name: epochs, type: int, value: epochs}
  - {name: n, type: int, value: n}
