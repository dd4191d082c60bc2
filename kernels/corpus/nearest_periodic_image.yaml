version: 1
source: nearest_periodic_image.cu
family: crystal_lattice
sizes:
  small: {n: 28, atoms: 8}
  medium: {n: 20000, atoms: 512}
  odd: {n: 111113, atoms: 1777}
  large: {n: 500000, atoms: 8000}
tiny_sizes:
  tiny: {n: 16, atoms: 12}
  tiny_odd: {n: 13, atoms: 9}
grid: n
block: [3, 3, 3]
arguments:
  - {name: cell, fields: [{type: double, value: [8.2, 0, 0, -3.1, 12.5, 0, -3.2, -1.4, 6.3]}]}
  - {name: fractional, type: double, count: 3 * atoms, random: [0, 1]}
  - {name: pairs, type: int2, count: n, random: [0, atoms]}
  - {name: distance, type: double, count: n, output: true}
  - {name: image, type: int, count: n, output: true}
