version: 1
source: overlap_kinetic_integrals.cu
family: quantum_chemistry
variables:
  primitives: n * depth + 2
sizes:
  small: {n: 48, depth: 6}
  deep: {n: 112, depth: 14}
  medium: {n: 512, depth: 3}
  odd: {n: 1115, depth: 4}
  large: {n: 2048, depth: 6}
tiny_sizes:
  tiny: {n: 32, depth: 2}
  tiny_odd: {n: 27, depth: 2}
grid: [ceil(n / 16), ceil(n / 16)]
block: [16, 16]
arguments:
  - {name: overlap, type: double, count: n * n, output: true}
  - {name: kinetic, type: double, count: n * n, output: true}
  - {name: centre, type: double, count: 3 * n, random: [0, 8]}
  - {name: exponent, type: double, count: primitives, random: [0.1, 4]}
  - {name: coefficient, type: double, count: primitives, random: [0.1, 0.7]}
  - {name: first, type: int, count: n + 1, pattern: i * depth + i % 2}
  - {name: n, type: int, value: n}
