version: 1
source: mie_efficiencies.cu
family: radiative_transfer
variables:
  start: ceil(1.6 * largest) + 12
sizes:
  small: {spheres: 256, largest: 40}
  medium: {spheres: 2048, largest: 400}
  odd: {spheres: 3001, largest: 913}
  large: {spheres: 327680, largest: 80}
tiny_sizes:
  tiny: {spheres: 256, largest: 2}
  tiny_odd: {spheres: 203, largest: 3}
grid: ceil(spheres / 64)
block: 64
arguments:
  - {name: scattering, type: double, count: spheres, output: true}
  - {name: backscatter, type: double, count: spheres, output: true}
  - {name: derivative, type: double, count: (start + 1) * spheres, output: true}
  - {name: size, type: double, count: spheres, pattern: largest * (0.25 + 0.75 * i / spheres)}
  - {name: index, type: double, count: spheres, random: [1.3, 1.55]}
  - {name: terms, type: int, count: spheres,
     pattern: floor(largest * (0.25 + 0.75 * i / spheres) + 4 * largest^(1 / 3) + 2)}
  - {name: start, type: int, value: start}
  - {name: spheres, type: int, value: spheres}
